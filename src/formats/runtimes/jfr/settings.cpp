#include "formats/runtimes/jfr/settings.h"

#include "base/text.h"

namespace flamekit::jfr {
namespace {

constexpr Weight kDefaultCpuInterval{10'000'000};
constexpr Weight kDefaultWallInterval{50'000'000};

// `20 ms`, or bare nanoseconds. Zero for anything else, such as `everyChunk`.
Weight parse_interval(std::string_view text) {
  const std::string_view number = take_word(text);
  const std::optional<int> shift = text.empty() ? 0 : nanosecond_shift(trim(text));
  const Weight interval = shift ? Weight::parse(number, *shift).value_or(Weight()) : Weight();
  return interval.is_negative() ? Weight() : interval;
}

Weight unless_zero(Weight value, Weight otherwise) { return value.is_zero() ? otherwise : value; }

}  // namespace

void Settings::update(const Chunk& chunk) {
  chunk.for_each_event([&](const Type& type, const Value& event) {
    if (type.name == "jdk.ActiveSetting") {
      read_setting(chunk, event);
    } else if (type.name == "jdk.JVMInformation") {
      if (const int64_t pid = event["pid"].integer(); pid > 0) pid_ = pid;
    } else if (type.name == "jdk.ObjectAllocationSample") {
      has_allocation_samples_ = true;
    }
  });
}

void Settings::read_setting(const Chunk& chunk, const Value& setting) {
  const Type* const owner = chunk.type(static_cast<uint64_t>(setting["id"].integer()));
  if (owner == nullptr) return;
  const std::string name = setting["name"].text();
  const std::string value = setting["value"].text();
  // async-profiler states its event first and the JDK a period, which ends any earlier options.
  if (owner->name == "jdk.ActiveRecording" && name == "event") {
    event_ = value;
    wall_.reset();
  }
  if (owner->name != "jdk.ExecutionSample") return;
  if (name == "period") {
    period_ = unless_zero(parse_interval(value), period_);
    event_.clear();
    wall_.reset();
  }
  if (name == "interval") interval_ = parse_interval(value);
  if (name == "wall") wall_ = parse_interval(value);
}

Weight Settings::cpu_interval() const {
  if (event_.empty()) return period_;
  // The interval of any other event, such as cache misses, is a count of those.
  const bool is_time =
      event_ == "cpu" || event_ == "cpu-clock" || event_ == "itimer" || event_ == "ctimer";
  return is_time ? unless_zero(interval_, kDefaultCpuInterval) : Weight();
}

Weight Settings::wall_interval() const {
  if (!wall_ && !samples_only_wall_time()) return {};
  const Weight general = samples_only_wall_time() ? interval_ : Weight();
  return unless_zero(wall_.value_or(Weight()), unless_zero(general, kDefaultWallInterval));
}

}  // namespace flamekit::jfr
