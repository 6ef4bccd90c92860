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

namespace flamekit {

struct JitLoad {
  uint64_t address = 0;
  uint64_t size = 0;
  uint64_t place = 0;
};

class JitDump {
 public:
  explicit JitDump(File file) : file_(std::move(file)) {}

  // Reads what the JIT has added to the file.
  void catch_up();

  // Passes on, once each, the loads up to `time` on the monotonic clock.
  void replay(uint64_t time, const std::function<void(const JitLoad&)>& load);

  SourceFrames frames_at(uint64_t place) const;

  // For a sample that came before the JIT had flushed its code's record.
  SourceFrames last_frames_at(uint64_t address) const;

 private:
  struct LineStart {
    uint64_t offset;
    uint32_t line;
    StringId file;
  };
  struct Piece {
    uint64_t place;
    StringId name;
    std::vector<LineStart> lines;
  };
  struct TimedLoad {
    uint64_t time;
    JitLoad load;
  };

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
