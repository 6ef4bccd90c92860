// What a module's path says about the code in it.
#pragma once

#include <string_view>

namespace flamekit {

// `[kernel.kallsyms]`, `vmlinux`, `ext4.ko`, `[nf_tables]` and the like.
bool is_kernel_module(std::string_view path);

// `/tmp/perf-PID.map`, and the files that `perf inject --jit` makes.
bool is_jit_module(std::string_view path);

// Python's and Ruby's source: `job.py`, `app.rb`, and `<string>` for code that has no file.
bool is_script_file(std::string_view path);

// An interpreted frame's module is its file, or else `ruby`.
bool is_script_module(std::string_view path);

// Memory that no file is behind, as /proc and perf name it.
bool is_anonymous_memory(std::string_view path);

// Empty, or `[unknown]`.
bool is_unknown_module(std::string_view path);

// A file that a package manager puts there. It is replaced and never overwritten, and other
// machines have other builds of it at the same path.
bool is_packaged(std::string_view path);

// The C and C++ libraries and the loader, whose code starts every thread.
bool is_system_runtime(std::string_view path);

// Spans of this category, and all inside them, are waits. It survives conversion like any other.
inline constexpr std::string_view kWaitCategory = "eio.suspend";

}  // namespace flamekit
