// Mends the unwind rules of OCaml's code for x86-64, where its compiler or runtime has them wrong.
#pragma once

#include <functional>
#include <string_view>

#include "symbols/unwind_rule.h"

namespace flamekit {

struct DescribedCode {
  std::function<std::string_view(uint64_t address)> bytes_from;
  std::function<std::optional<UnwindRule>(uint64_t address)> rule_at;  // as the binary has it
};

std::optional<UnwindRule> ocaml_rule(const DescribedCode& code, uint64_t address);

}  // namespace flamekit
