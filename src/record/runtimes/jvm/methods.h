// The names, files and lines of a JVM's methods, each read once.
#pragma once

#include "record/runtimes/cache_meter.h"
#include "record/runtimes/jvm/layout.h"

namespace flamekit::runtimes::jvm {

// The memory of a JVM during one sample.
struct Glance {
  ProcessMemory& memory;

  // The JVM reuses the memory of code and classes that no thread runs any more. That takes it a
  // while, so what was seen in use is believed until this number changes.
  uint64_t epoch;
};

struct Method {
  struct Line {
    uint32_t first_bytecode;
    uint32_t number;
    FrameId location = kNo<FrameId>;  // made when it is first needed
  };

  // Where its parts lie. Another method at the same address differs in these.
  struct Identity {
    uint64_t bytecodes;
    uint64_t bytecode_count;
    uint64_t class_name;
    uint64_t name;
    uint64_t signature;

    bool operator==(const Identity&) const = default;
  };

  Identity identity{};
  uint64_t epoch = 0;
  std::string symbol;
  std::string file;
  uint32_t first_line = 0;
  std::vector<Line> lines;  // in order of bytecodes, from 0

  bool has_bytecode_at(uint64_t address) const {
    return address - identity.bytecodes < identity.bytecode_count;
  }
};

class Methods {
 public:
  Methods(const Layout& layout, sampling::Session& session) : layout_(layout), session_(session) {}

  // Null if no method lies there. It is valid until the next call.
  Method* at(const Glance& glance, uint64_t address);

  // A method's location is the same whether it is interpreted, compiled or inlined.
  FrameId locate(Method& method, uint64_t bytecode_index);
  FrameId locate_without_line(const Method& method) { return locate_line(method, 0); }

  // For code of the JVM's that is no method.
  FrameId locate_label(std::string_view label);

 private:
  FrameId locate_line(const Method& method, uint32_t line);
  uint64_t symbol_in_pool(ProcessMemory& memory, uint64_t pool, uint64_t index) const;
  std::string text_of_symbol(ProcessMemory& memory, uint64_t symbol) const;
  Method::Identity identify(ProcessMemory& memory, uint64_t constant_part) const;
  std::optional<Method> read(ProcessMemory& memory, uint64_t constant_part) const;
  void read_lines(ProcessMemory& memory, Method& method) const;

  const Layout& layout_;
  sampling::Session& session_;
  HashMap<uint64_t, Method> known_;
  CacheMeter meter_;
};

}  // namespace flamekit::runtimes::jvm
