// What the kernel and each process have mapped, as of the record that is being read.
#pragma once

#include "base/range_map.h"
#include "sampling/machine.h"
#include "sampling/map_record.h"
#include "sampling/symbolizer/locations.h"
#include "sampling/thread_stack.h"

namespace flamekit::sampling {

class AddressSpace {
 private:
  friend class MemoryMaps;

  struct Region {
    ImageId image;
    uint64_t bias;  // an address less this is a place in the image
    bool is_anonymous = false;
    bool may_lie_in_file = false;  // see JitLoad

    bool operator==(const Region&) const = default;
  };

  RangeMap<Region> regions_;

  // A JIT changes the protection of its memory all the time, which would wipe these from
  // `regions_`.
  RangeMap<Region> jit_code_;
  std::shared_ptr<JitDump> jit_dump_;
  ImageId jit_dump_image_ = kNoImage;

  uint32_t version_ = 0;  // no other space has it, and it changes when an address changes meaning
};

class MemoryMaps {
 public:
  MemoryMaps(const Machine& machine, const SymbolOptions& options, Locations& locations);

  AddressSpace copy_of(const AddressSpace& space);

  void map(AddressSpace& space, const MapRecord& record);
  void map_in_kernel(const MapRecord& record);
  void read_kernel_symbols_ahead() { kernel_.read_ahead(); }
  void read_kernel_symbols_if_used() {
    if (images_.contains(kKernelPath)) kernel_.read_ahead();
  }
  void read_kernel_symbols_now() {
    core_kernel();
    kernel_.symbols();
  }
  void await_kernel_symbols() { kernel_.await_reading(); }
  void add_kernel_function(uint64_t start, uint64_t size, std::string_view name);

  // A binary is in doubt if it may have been written just before it was mapped or just after it
  // ran. A sample that is surely later than the writing clears it, and the rest get no names.
  bool has_doubts() const { return !doubts_.empty(); }
  void note_use(std::span<const FrameId> locations, std::optional<DateRange> date);
  void settle_doubts();

  // Applies what the space's jitdump has up to `time`, on the monotonic clock.
  void follow_jit(AddressSpace& space, uint64_t time);

  // Reads what running JITs have added to their dumps.
  void refresh_jit_dumps();

  // Opens the process's perf map, so that its file may be removed.
  void hold_jit_map(int32_t pid, const ProcessHome& home);

  void watch_jit(int32_t pid, const std::shared_ptr<RunningJit>& jit);

  FrameId locate(const AddressSpace& space, uint64_t address) {
    Recent& recent = recent_[(address + space.version_) * kSpreader >> (64 - kRecentBits)];
    const bool is_known = recent.address == address && recent.version == space.version_;
    return is_known ? recent.location : look_up(space, address, recent);
  }
  FrameId locate_in_kernel(uint64_t address) { return locate(kernel_space_, address); }

  // For code that is not this machine's to name: a guest's, or the hypervisor's.
  FrameId locate_elsewhere(SystemCode owner);

 private:
  // Nearly all of a recording's frames are at a few thousand addresses.
  static constexpr size_t kRecentBits = 16;
  static constexpr size_t kRecentCount = size_t{1} << kRecentBits;
  static constexpr uint64_t kSpreader = 0x9e37'79b9'7f4a'7c15;  // 2^64 over the golden ratio
  struct Recent {
    uint64_t address = 0;
    uint32_t version = UINT32_MAX;
    FrameId location{};
  };
  using Region = AddressSpace::Region;

  FrameId look_up(const AddressSpace& space, uint64_t address, Recent& recent);
  void assign(AddressSpace& space, const MapRecord& record, const Region& region);
  ImageId image_named(const std::string& key, const std::function<std::unique_ptr<Image>()>& make);
  ImageId binary_for(const MapRecord& record, const ProcessHome& home);
  ImageId jit_map_for(int32_t pid, const ProcessHome& home);
  void open_jit_dump(AddressSpace& space, std::string_view path, const ProcessHome& home);
  std::vector<std::string> places_of(const std::string& path, const ProcessHome& home) const;
  ImageId core_kernel();

  const Machine& machine_;
  const SymbolOptions& options_;
  Locations& locations_;
  SharedKernel kernel_;
  AddressSpace kernel_space_;
  HashMap<std::string, ImageId> images_;
  HashMap<ImageId, Date> doubts_;               // when each was written
  uint64_t spare_bytes_ = uint64_t{512} << 20;  // for copies of running programs' files
  std::vector<std::shared_ptr<JitDump>> jit_dumps_;
  std::vector<Recent> recent_;
  uint32_t last_version_ = 0;
};

}  // namespace flamekit::sampling
