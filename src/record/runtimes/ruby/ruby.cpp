#include "record/runtimes/ruby/ruby.h"

#include <fmt/format.h>

#include <bit>
#include <filesystem>
#include <map>

#include "base/text.h"
#include "record/runtimes/ruby/globals.h"
#include "record/runtimes/ruby/stacks.h"

namespace flamekit::runtimes::ruby {
namespace {

constexpr Reason kUnknownRuby{Severity::note, "ruby-version",
                              "only native frames are shown for a Ruby that flamekit cannot read",
                              "use a release of Ruby 3.1 to 3.4"};

// A variable that programs have no use for. One that they use moves to their own binary.
constexpr std::string_view kExported = "rb_cUnboundMethod";

// What is learnt about one interpreter's binary, for all the processes that run it.
struct Build {
  std::optional<Globals> globals;
  bool is_unreadable = false;
};

// Where a process has it.
struct Mapped {
  sampling::ImageId image{};
  uint64_t code = 0;
  uint64_t version = 0;
  uint64_t patch_level = 0;
  uint64_t variable = 0;  // `kExported`
};

bool is_embedded(pid_t pid) {
  std::error_code ignored;
  const auto program = std::filesystem::read_symlink(fmt::format("/proc/{}/exe", pid), ignored);
  return !program.empty() && !contains(program.filename().native(), "ruby");
}

// It is made when the binary is mapped, and waits until Ruby has started.
class Reader final : public FrameReader {
 public:
  Reader(const RuntimeContext& context, Build& build, const Mapped& mapped)
      : context_(context), build_(build), mapped_(mapped) {}

  void add_frames(const StillThread& thread, std::vector<sampling::WalkedFrame>& frames) override {
    if (!stacks_ && !build_.is_unreadable) start(thread);
    if (stacks_) stacks_->add_frames(thread, frames);
  }

 private:
  void start(const StillThread& thread) {
    ProcessMemory& memory = thread.memory;
    const std::string padded = memory.bytes(mapped_.version, 16).value_or("");
    const std::string version = padded.substr(0, padded.find('\0'));
    const auto patch_level = memory.read<int32_t>(mapped_.patch_level);
    // The loader may not have put that part of the file in place yet.
    if (!patch_level || !is_version(version)) return;
    const Layout* layout = layout_of(version);
    if (layout == nullptr) return give_up(version);
    // Between releases, the layout changes from day to day.
    if (*patch_level < 0) return give_up(version + ", not yet released");

    if (!build_.globals && !search(*layout, memory)) {
      if (tries_ > kMostTries) give_up(version + ", built with another layout");
      return;
    }
    const Vm vm{layout, word_at(memory, mapped_.variable + build_.globals->vm_pointer),
                mapped_.variable + build_.globals->symbols};
    if (!is_vm(memory, vm.address)) return;
    sampling::Session& session = context_.session;
    stacks_.emplace(vm, session,
                    Weaver(session.locations(), mapped_.image, is_embedded(thread.task.pid)));
  }

  static bool is_version(std::string_view text) {
    return contains(text, ".") && consists_of(text, [](char c) { return is_digit(c) || c == '.'; });
  }

  // Ruby sets the exported variable soon after what is searched for.
  bool search(const Layout& layout, ProcessMemory& memory) {
    if (word_at(memory, mapped_.variable) == 0 || !std::has_single_bit(++tries_)) return false;
    build_.globals = find_globals(layout, memory, mapped_.code, mapped_.variable);
    return build_.globals.has_value();
  }

  void give_up(const std::string& version) {
    build_.is_unreadable = true;
    context_.diagnostics.report(kUnknownRuby, {}, version);
  }

  static constexpr unsigned kMostTries = 64;

  RuntimeContext context_;
  Build& build_;
  Mapped mapped_;
  unsigned tries_ = 0;
  std::optional<Stacks> stacks_;
};

class Ruby final : public Runtime {
 public:
  explicit Ruby(const RuntimeContext& context) : context_(context) {}

  std::unique_ptr<FrameReader> meet(const MappedCode& code) override {
    sampling::Session& session = context_.session;
    const auto address_of = [&](std::string_view name) {
      return session.find_symbol(code.map, name).value_or(SymbolRange{}).address;
    };
    if (address_of("ruby_init") == 0) return nullptr;
    const Mapped mapped{session.locations()[session.locate_middle(code.map)].image, code.map.start,
                        address_of("ruby_version"), address_of("ruby_patchlevel"),
                        address_of(kExported)};
    Build& build = builds_[mapped.image];
    if (mapped.version == 0 || mapped.variable == 0 || build.is_unreadable) return nullptr;
    return std::make_unique<Reader>(context_, build, mapped);
  }

 private:
  RuntimeContext context_;
  std::map<sampling::ImageId, Build> builds_;
};

}  // namespace
}  // namespace flamekit::runtimes::ruby

namespace flamekit::runtimes {

std::unique_ptr<Runtime> make_ruby(const RuntimeContext& context) {
  return std::make_unique<ruby::Ruby>(context);
}

}  // namespace flamekit::runtimes
