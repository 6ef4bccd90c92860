// Writes records, and before each the strings and the thread that it refers to.
#pragma once

#include <span>
#include <string>

#include "formats/traces/fxt/argument.h"
#include "io/output.h"

namespace flamekit::fxt {

inline constexpr size_t kMostArguments = event_bits::kArguments.most();

struct Event {
  EventType type = EventType::instant;
  uint64_t time = 0;
  std::string_view category;
  std::string_view name;
  std::span<const Argument> arguments;
  std::optional<uint64_t> id;  // of a counter, an asynchronous span or a flow
};

// A record takes at most `kMostArguments`.
class RecordWriter {
 public:
  // Starts the file.
  RecordWriter(Output& output, Diagnostics& diagnostics);

  // For the events that follow.
  void set_thread(int64_t pid, int64_t tid);

  void write(const Event& event);
  void write_object(ObjectType type, int64_t id, std::string_view name,
                    std::span<const Argument> arguments);

 private:
  void start_record();
  StringRef string_ref(std::string_view text);
  void append(const Argument& argument);
  void append(uint64_t word) { append_little_endian(body_, word); }
  void emit(RecordType type, uint64_t fields, std::string_view body);

  Output& output_;
  Diagnostics& diagnostics_;
  HashMap<std::string, StringRef> strings_;
  std::string body_;
  std::string record_;
  std::pair<int64_t, int64_t> thread_{kUnknownTaskId, kUnknownTaskId};
};

}  // namespace flamekit::fxt
