// Reads the objects that names are made of: strings, arrays, symbols and classes.
#pragma once

#include <string>

#include "record/runtimes/ruby/layout.h"

namespace flamekit::runtimes::ruby {

// The addresses of one process's VM and of its table of symbols.
struct Vm {
  const Layout* layout = nullptr;
  uint64_t address = 0;
  uint64_t symbols = 0;
};

// The kinds of Ruby's internal objects.
enum class Memo : uint8_t { special_variables = 2, method_entry = 6, instructions = 7 };

// Any value may be passed. If it is not what was asked for, the answer is empty or zero.
class Objects {
 public:
  Objects(const Vm& vm, ProcessMemory& memory) : vm_(vm), layout_(*vm.layout), memory_(memory) {}

  bool is(uint64_t object, Memo kind) const;
  std::string text(uint64_t string) const;
  uint64_t element(uint64_t array, uint64_t index) const;
  std::string name_of_id(uint64_t id) const;

  // What comes before the name of a method of this class or module: `Shop::Cart#` or `File.`.
  std::string method_prefix(uint64_t owner) const;

 private:
  uint64_t word(uint64_t address) const { return word_at(memory_, address); }
  uint64_t flags_of(uint64_t object) const { return object % kWord == 0 ? word(object) : 0; }
  bool is_module(uint64_t object) const;
  uint64_t class_field(uint64_t module, std::string_view variable, uint64_t member) const;
  uint64_t variable_in_table(uint64_t module, std::string_view name) const;
  uint64_t variable_by_shape(uint64_t module, std::string_view name) const;
  uint64_t find_shapes() const;

  const Vm& vm_;
  const Layout& layout_;
  ProcessMemory& memory_;
};

}  // namespace flamekit::runtimes::ruby
