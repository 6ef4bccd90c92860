// The kernel's names, from kallsyms. Its addresses change with each boot, and its modules' with
// each load, so a name is given only where the recording shows that it is right.
#pragma once

#include <memory>
#include <string>

#include "symbols/options.h"
#include "symbols/symbol_table.h"

namespace flamekit {

// The kernel that a recording was made on.
struct KernelName {
  std::string build_id;
  bool is_from_this_machine = false;

  // One symbol, such as `_text`, and where it lay then.
  std::string anchor;
  uint64_t anchor_address = 0;

  bool operator==(const KernelName&) const = default;
};

enum class KernelMatch : uint8_t {
  same_boot,
  other_boot,  // the same kernel at another address: its modules cannot be named
  other_kernel,
  hidden,  // kallsyms gives no addresses to this user
};

class KernelSymbols {
 public:
  KernelSymbols(const KernelName& kernel, const SymbolOptions& options);

  KernelMatch match() const { return match_; }

  // `module` is the path or `[name]` of the module that held the address, or else empty.
  std::string_view name_at(uint64_t address, std::string_view module) const;

 private:
  KernelMatch load(const std::string& path, const KernelName& kernel, bool is_same_build);

  std::unique_ptr<const std::string> text_;  // the table points into it
  SymbolTable table_;
  uint64_t slide_ = 0;
  KernelMatch match_ = KernelMatch::other_kernel;
};

}  // namespace flamekit
