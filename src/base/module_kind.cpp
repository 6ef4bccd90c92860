#include "base/module_kind.h"

#include <algorithm>

#include "base/text.h"

namespace flamekit {
namespace {

// perf brackets loadable kernel modules, and also the special mappings of a process.
bool is_bracketed_kernel_module(std::string_view path) {
  if (!take_prefix(path, "[") || !take_suffix(path, "]")) return false;
  if (path.starts_with("kernel") || path.starts_with("guest.kernel")) return true;
  if (starts_with_any(path, {"unknown", "vdso", "vsyscall", "vvar", "vectors", "sigpage", "heap",
                             "stack", "anon", "uprobes"})) {
    return false;
  }
  return consists_of(path, [](char c) { return is_lower(c) || is_digit(c) || c == '_'; });
}

}  // namespace

bool is_kernel_module(std::string_view path) {
  const std::string_view file = base_name(path);
  return is_bracketed_kernel_module(path) || file.starts_with("vmlinux") || file.ends_with(".ko") ||
         contains(file, ".ko.") || file.starts_with("bpf_prog_");
}

bool is_jit_module(std::string_view path) {
  const std::string_view file = base_name(path);
  return (file.starts_with("perf-") && file.ends_with(".map")) || file.starts_with("jitted-") ||
         path.starts_with("[JIT");
}

bool is_script_file(std::string_view path) {
  constexpr std::string_view kExtensions[] = {".py", ".pyc", ".pyw", ".rb", ".erb", ".rake", ".ru"};
  return (path.ends_with('>') &&
          starts_with_any(path, {"<string", "<stdin", "<frozen ", "<ipython-", "<attrs ",
                                 "<decorator-", "<internal:"})) ||
         std::ranges::any_of(kExtensions,
                             [&](std::string_view end) { return path.ends_with(end); });
}

bool is_script_module(std::string_view path) { return path == "ruby" || is_script_file(path); }

bool is_anonymous_memory(std::string_view path) {
  return path.empty() || starts_with_any(path, {"//anon", "/anon_hugepage", "/dev/zero",
                                                "/memfd:", "/SYSV", "[anon", "[heap]", "[stack"});
}

bool is_unknown_module(std::string_view path) { return path.empty() || path == "[unknown]"; }

bool is_packaged(std::string_view path) {
  return starts_with_any(
      path, {"/usr/bin/", "/usr/sbin/", "/usr/lib", "/bin/", "/sbin/", "/lib", "/nix/", "/snap/"});
}

bool is_system_runtime(std::string_view path) {
  return starts_with_any(base_name(path), {"libc.so", "libc-", "ld-", "libpthread", "libstdc++",
                                           "libc++", "libgomp", "libsystem_pthread", "libdyld"});
}

}  // namespace flamekit
