// A jitdump file: each piece of code that a JIT made, with its time and its lines.
//
// A JIT reuses addresses, so pieces are told apart by their place: where they would lie if all of
// them were laid end to end.
#pragma once

#include <functional>

#include "base/bytes.h"
#include "base/hash.h"
#include "base/range_map.h"
#include "base/string_table.h"
#include "io/file.h"
#include "symbols/source_frame.h"
#include "symbols/unwind_rule.h"

namespace flamekit {

struct JitLoad {
  uint64_t address = 0;
  uint64_t size = 0;
  uint64_t place = 0;

  // .NET also lists the methods that were compiled ahead of time. Not so its stubs: it gives some
  // of them the address at which they were written, where a library may be mapped later.
  bool may_lie_in_file = false;
};

// A piece of code, with its instructions as they were when it was made.
struct JitCode {
  uint64_t place = 0;  // of its start
  std::string_view name;
  std::string bytes;
  uint64_t offset = 0;  // of the place that was asked for
};

class JitDump {
 public:
  explicit JitDump(File file) : file_(std::move(file)) {}

  // Reads what the JIT has added to the file.
  void catch_up();

  // Does so only if a running JIT may have added code before `time`, on the monotonic clock.
  void catch_up_to(uint64_t time);

  // Passes on, once each, the loads up to `time` on the monotonic clock.
  void replay(uint64_t time, const std::function<void(const JitLoad&)>& load);

  SourceFrames frames_at(uint64_t place) const;

  // For a sample that came before the JIT had flushed its code's record.
  SourceFrames last_frames_at(uint64_t address) const;

  // Nothing if the dump lacks the instructions.
  std::optional<JitCode> code_at(uint64_t place) const;

  // The last that came before `code` and has such a name.
  std::optional<JitCode> code_before(const JitCode& code,
                                     const std::function<bool(std::string_view)>& has_name) const;

  Architecture architecture() const { return architecture_; }
  bool is_from_dotnet() const { return is_from_dotnet_; }

 private:
  struct LineStart {
    uint64_t offset;
    uint32_t line;
    StringId file;
  };
  struct Piece {
    uint64_t place;
    StringId name;
    uint32_t code_bytes;     // zero if the record has none
    uint64_t code_position;  // in the file
    std::vector<LineStart> lines;
  };
  struct TimedLoad {
    uint64_t time;
    JitLoad load;
  };

  const Piece* piece_at(uint64_t place) const;
  bool read_header();
  bool read_record();
  void read_load(ByteReader record, uint64_t time);
  void read_move(ByteReader record, uint64_t time);
  void read_lines(ByteReader record);

  File file_;
  std::string header_;
  uint64_t position_ = 0;
  std::endian order_ = std::endian::little;
  bool has_monotonic_times_ = true;
  uint64_t line_shift_ = 0;
  Architecture architecture_ = Architecture::other;
  bool is_from_dotnet_ = false;
  uint64_t last_read_ = 0;  // on the monotonic clock

  StringTable strings_;
  std::vector<Piece> pieces_;
  HashMap<uint64_t, uint64_t> places_;  // by the JIT's own index
  RangeMap<uint64_t> last_biases_;      // an address less this is a place
  uint64_t next_place_ = 0;
  std::vector<LineStart> next_lines_;  // lines come before their code
  std::vector<TimedLoad> loads_;
  size_t replayed_ = 0;
};

}  // namespace flamekit
