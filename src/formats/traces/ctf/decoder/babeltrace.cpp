#include "formats/traces/ctf/decoder/babeltrace.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace flamekit::ctf::bt {
namespace {

#ifdef __APPLE__
constexpr const char* kLibraryFile = "libbabeltrace2.0.dylib";
constexpr std::string_view kHowToInstall = "install it in /usr/local, from babeltrace.org";
#else
constexpr const char* kLibraryFile = "libbabeltrace2.so.0";
constexpr std::string_view kHowToInstall =
    "install babeltrace2, as with: apt-get install babeltrace2";
#endif

[[noreturn]] void report_missing(std::string_view cause) {
  throw Error(fmt::format("reading CTF needs libbabeltrace2, which cannot be loaded ({}); {}",
                          cause, kHowToInstall));
}

}  // namespace

void* open_library() {
  void* library = dlopen(kLibraryFile, RTLD_NOW);
  if (library == nullptr) report_missing(dlerror());
  return library;
}

void* find_newer_function(void* library, const char* name) { return dlsym(library, name); }

void* find_function(void* library, const char* name) {
  void* function = dlsym(library, name);
  if (function == nullptr) report_missing(fmt::format("it has no {}", name));
  return function;
}

const bt_plugin* Library::load_ctf_plugin() const {
  // It looks wherever the babeltrace2 command does, and passes over plugins that fail to load.
  const bt_plugin* plugin = nullptr;
  const bt_plugin_find_status status =
      plugin_find("ctf", BT_TRUE, BT_TRUE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin);
  if (status != BT_PLUGIN_FIND_STATUS_OK ||
      plugin_borrow_source_component_class_by_name_const(plugin, "fs") == nullptr) {
    take_failure();
    throw Error(
        fmt::format("reading CTF needs libbabeltrace2's ctf plugin, which is missing; set "
                    "BABELTRACE_PLUGIN_PATH to its folder, or {}",
                    kHowToInstall));
  }
  return plugin;
}

const bt_component_class_source* Library::ctf_source() const {
  return plugin_borrow_source_component_class_by_name_const(ctf_plugin_, "fs");
}

std::string Library::take_failure() const {
  const Owned<const bt_error> failure(current_thread_take_error(), error_release);
  if (!failure || error_get_cause_count(failure.get()) == 0) return "libbabeltrace2 gives no cause";
  // What follows the first sentence is the library's state, with addresses that differ each run.
  std::string_view message = error_cause_get_message(error_borrow_cause_by_index(failure.get(), 0));
  message = message.substr(0, std::min(message.find(": "), message.find('\n')));
  take_suffix(message, ".");
  return std::string(message);
}

}  // namespace flamekit::ctf::bt
