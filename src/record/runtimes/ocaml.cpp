#include "record/runtimes/ocaml.h"

namespace flamekit::runtimes {
namespace {

class Ocaml final : public Runtime {
 public:
  explicit Ocaml(sampling::Session& session) : session_(session) {}

  // Only native code of OCaml 5 has this function, which starts a fiber.
  std::unique_ptr<FrameReader> meet(const MappedCode& code) override {
    if (!session_.find_symbol(code.map, "caml_runstack")) return nullptr;
    return std::make_unique<FrameReader>();
  }

 private:
  sampling::Session& session_;
};

}  // namespace

std::unique_ptr<Runtime> make_ocaml(const RuntimeContext& context) {
  return std::make_unique<Ocaml>(context.session);
}

}  // namespace flamekit::runtimes
