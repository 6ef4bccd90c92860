#include "base/text.h"
#include "base/unicode.h"
#include "io/sink.h"

namespace flamekit {
namespace {

class TerminalSink final : public Sink {
 public:
  explicit TerminalSink(std::unique_ptr<Sink> sink) : sink_(std::move(sink)) {}

  // Only whole lines are shown, since a character may be split between two writes.
  void write(std::string_view bytes) override {
    const size_t whole = bytes.rfind('\n') + 1;
    held_ += bytes.substr(0, whole);
    if (whole > 0) show_held();
    held_ += bytes.substr(whole);
  }

  void finish() override {
    show_held();
    sink_->finish();
  }

 private:
  void show_held() {
    std::string shown;
    for (std::string_view rest = held_; !rest.empty();) {
      const size_t stop = std::min(rest.find_first_of("\n\t"), rest.size());
      shown.append(printable(rest.substr(0, stop))).append(rest.substr(stop, 1));
      rest.remove_prefix(std::min(stop + 1, rest.size()));
    }
    held_.clear();
    sink_->write(shown);
  }

  std::unique_ptr<Sink> sink_;
  std::string held_;
};

}  // namespace

std::unique_ptr<Sink> terminal_sink(std::unique_ptr<Sink> sink) {
  return std::make_unique<TerminalSink>(std::move(sink));
}

}  // namespace flamekit
