#include "sampling/memory_maps.h"

#include "base/module_kind.h"
#include "base/text.h"
#include "io/named_file.h"
#include "sampling/mapped_binary.h"
#include "sampling/symbolizer/binary_image.h"
#include "symbols/perf_map.h"

namespace flamekit::sampling {
namespace {

// A JIT maps its dump only so that the recording will have the path.
bool is_jit_dump(std::string_view path) {
  return base_name(path).starts_with("jit-") && path.ends_with(".dump");
}

uint64_t end_of(uint64_t start, uint64_t size) {
  return start + std::min(size, UINT64_MAX - start);
}

}  // namespace

MemoryMaps::MemoryMaps(const Machine& machine, const SymbolOptions& options, Locations& locations)
    : machine_(machine),
      options_(options),
      locations_(locations),
      kernel_(options),
      recent_(kRecentCount) {
  kernel_space_.version_ = ++last_version_;
}

AddressSpace MemoryMaps::copy_of(const AddressSpace& space) {
  AddressSpace copy;
  copy.regions_ = space.regions_;
  copy.jit_code_ = space.jit_code_;
  copy.version_ = ++last_version_;
  return copy;
}

ImageId MemoryMaps::image_named(const std::string& key,
                                const std::function<std::unique_ptr<Image>()>& make) {
  const auto known = images_.find(key);
  return known != images_.end() ? known->second : images_[key] = locations_.add_image(make());
}

void MemoryMaps::assign(AddressSpace& space, const MapRecord& record, const Region& region) {
  const bool replaces =
      space.regions_.assign(record.start, end_of(record.start, record.size), region);
  if (replaces || space.version_ == 0) space.version_ = ++last_version_;
}

void MemoryMaps::map(AddressSpace& space, const MapRecord& record) {
  const ProcessHome home =
      machine_.is_live() ? machine_.find_home(record.task.pid) : ProcessHome{"", record.task.pid};
  if (is_jit_dump(record.path)) {
    open_jit_dump(space, record.path, home);
    // A running JIT may hold its records back until after their code's samples are located.
    if (machine_.is_live()) {
      locations_.image(jit_map_for(record.task.pid, home)).note_jit_dump(space.jit_dump_);
    }
    return;
  }
  if (!record.is_code) return;

  const Region region = is_anonymous_memory(record.path)
                            ? Region{jit_map_for(record.task.pid, home), 0, true}
                            : Region{binary_for(record, home), record.start - record.file_offset};
  Image& image = locations_.image(region.image);
  image.note_mapping({record.start, end_of(record.start, record.size), record.file_offset});
  if (machine_.is_live()) spare_bytes_ -= image.hold(spare_bytes_);
  assign(space, record, region);
}

ImageId MemoryMaps::binary_for(const MapRecord& record, const ProcessHome& home) {
  const MappedBinary binary = identify_binary(record, home, machine_);
  const ImageId image =
      image_named(binary.key, [&] { return binary_image(binary.name, options_); });
  if (binary.doubt) doubts_[image] = *binary.doubt;
  return image;
}

void MemoryMaps::note_use(std::span<const FrameId> locations, std::optional<DateRange> date) {
  if (!date) return;
  for (const FrameId location : locations) {
    const auto doubt = doubts_.find(locations_[location].image);
    if (doubt != doubts_.end() && doubt->second <= date->earliest) doubts_.erase(doubt);
  }
}

void MemoryMaps::settle_doubts() {
  for (const auto& [image, written] : doubts_) locations_.image(image).disown_file();
  doubts_.clear();
}

// A JIT's files have no build id, and another machine's process may have had the same pid.
std::vector<std::string> MemoryMaps::places_of(const std::string& path,
                                               const ProcessHome& home) const {
  std::vector<std::string> places;
  if (!options_.symfs.empty()) {
    places = {options_.symfs + path, options_.symfs + "/" + std::string(base_name(path))};
  }
  if (machine_.is_this_one()) places.push_back(home.root + path);
  return places;
}

ImageId MemoryMaps::jit_map_for(int32_t pid, const ProcessHome& home) {
  return image_named(std::to_string(pid),
                     [&] { return jit_map_image(pid, places_of(perf_map_path(home.pid), home)); });
}

void MemoryMaps::hold_jit_map(int32_t pid, const ProcessHome& home) {
  locations_.image(jit_map_for(pid, home)).hold(0);
}

void MemoryMaps::watch_jit(int32_t pid, const std::shared_ptr<RunningJit>& jit) {
  locations_.image(jit_map_for(pid, machine_.find_home(pid))).note_running_jit(jit);
}

void MemoryMaps::open_jit_dump(AddressSpace& space, std::string_view path,
                               const ProcessHome& home) {
  for (const std::string& place : places_of(std::string(path), home)) {
    std::optional<File> file = open_named_file(place);
    if (!file) continue;
    space.jit_dump_ = std::make_shared<JitDump>(*std::move(file));
    space.jit_dump_->catch_up();
    space.jit_dump_image_ =
        locations_.add_image(jit_dump_image(std::string(path), space.jit_dump_));
    jit_dumps_.push_back(space.jit_dump_);
    return;
  }
}

void MemoryMaps::refresh_jit_dumps() {
  for (const std::shared_ptr<JitDump>& dump : jit_dumps_) dump->catch_up();
}

void MemoryMaps::follow_jit(AddressSpace& space, uint64_t time) {
  if (space.jit_dump_ == nullptr) return;
  if (machine_.is_live()) space.jit_dump_->catch_up_to(time);
  space.jit_dump_->replay(time, [&](const JitLoad& load) {
    space.jit_code_.assign(
        load.address, end_of(load.address, load.size),
        {space.jit_dump_image_, load.address - load.place, false, load.may_lie_in_file});
    space.version_ = ++last_version_;
  });
}

ImageId MemoryMaps::core_kernel() {
  return image_named(std::string(kKernelPath), [&] {
    kernel_.name().build_id = machine_.build_id_of(kKernelPath);
    kernel_.name().is_from_this_machine = machine_.is_this_one();
    return kernel_image(std::string(kKernelPath), kernel_);
  });
}

// The kernel itself is whatever no module is: old releases of perf get its range wrong.
void MemoryMaps::map_in_kernel(const MapRecord& record) {
  core_kernel();
  std::string_view anchor = record.path;
  if (take_prefix(anchor, kKernelPath)) {
    if (!record.build_id.empty()) kernel_.name().build_id = record.build_id;
    kernel_.name().anchor = anchor;
    kernel_.name().anchor_address = record.file_offset;
  } else if (is_kernel_module(record.path)) {
    const std::string path(record.path);
    assign(kernel_space_, record,
           {image_named(path, [&] { return kernel_image(path, kernel_); }), 0});
    kernel_space_.version_ = ++last_version_;
  }
}

void MemoryMaps::add_kernel_function(uint64_t start, uint64_t size, std::string_view name) {
  const ImageId image = locations_.add_image(kernel_function_image(std::string(name)));
  kernel_space_.regions_.assign(start, end_of(start, size), {image, 0});
  kernel_space_.version_ = ++last_version_;
}

FrameId MemoryMaps::locate_elsewhere(SystemCode owner) {
  const bool is_user = owner == SystemCode::guest_user;
  const std::string path = owner == SystemCode::hypervisor ? "[hypervisor]" : "[guest]";
  const auto make = [&] {
    return std::make_unique<Image>(path, is_user ? FrameKind::user : FrameKind::kernel);
  };
  return locations_.intern({image_named(path + (is_user ? " user" : ""), make)});
}

FrameId MemoryMaps::look_up(const AddressSpace& space, uint64_t address, Recent& recent) {
  const Region* region = space.regions_.find(address);
  if (const Region* code = space.jit_code_.find(address)) {
    if (region == nullptr || region->is_anonymous || code->may_lie_in_file) region = code;
  }
  // Not remembered, as the address may be mapped later. Stray addresses are all one location.
  if (region == nullptr && &space != &kernel_space_) return locations_.intern({});

  const Location location = region != nullptr ? Location{region->image, address - region->bias}
                                              : Location{core_kernel(), address};
  recent = {address, space.version_, locations_.intern(location)};
  return recent.location;
}

}  // namespace flamekit::sampling
