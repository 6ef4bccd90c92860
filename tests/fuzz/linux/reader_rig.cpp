#include "linux/reader_rig.h"

#include <set>

#include "base/text.h"
#include "record/linux/threads.h"
#include "record/process_maps.h"
#include "targets.h"

namespace flamekit::test {

// With `pids`, a reader writes nothing to the process.
Attachment::Attachment(pid_t pid)
    : request{.pids = {pid}},
      listing(mappings_of(pid)),
      maps(code_mappings(pid, listing)),
      memory(pid) {
  machine.find_home = make_home_finder();
  for (const sampling::MapRecord& map : maps) session.map(map);
}

ReaderRig::ReaderRig(const std::vector<std::string>& command,
                     const std::vector<std::string>& known_paths, Prepare* prepare)
    : program_(command), prepare_(prepare) {
  attach();
  std::string paths;
  for (const HeldProgram::Thread& thread : program_.threads()) {
    Scene scene = survey(thread);
    // A JVM has many threads of its own, and one of them will do.
    if (scene.places.empty() || std::ranges::count(scenes_, scene.path, &Scene::path) > 0) continue;
    paths += scene.path + "\n";
    scenes_.push_back(std::move(scene));
  }
  for (const std::string& known : known_paths) {
    require(contains(paths, known), "the real memory gives " + known, paths);
  }
}

void ReaderRig::attach() {
  make_reader_ = nullptr;
  attachment_ = std::make_unique<Attachment>(program_.pid());
  make_reader_ = prepare_(*attachment_);
}

ReaderRig::Scene ReaderRig::survey(const HeldProgram::Thread& thread) {
  Scene scene{thread};
  AlteredMemory memory(attachment_->memory);
  memory.log_to(scene.places);
  const ReadFrames read = make_reader_();
  for (unsigned round = 0; round < kRounds; ++round) {
    scene.path = path_of(sample(read, thread, memory));
  }
  std::set<uint64_t> seen;
  std::erase_if(scene.places, [&](uint64_t place) { return !seen.insert(place).second; });
  return scene;
}

sampling::WalkedStack ReaderRig::sample(const ReadFrames& read, HeldProgram::Thread thread,
                                        AlteredMemory& memory, std::optional<uint64_t> last_read) {
  thread.state.read_memory = [&](uint64_t address) { return memory.page_from(address); };
  sampling::WalkedStack stack;
  attachment_->session.walk(program_.pid(), thread.state, /*time=*/0, stack);
  memory.run_out_at(last_read);
  read({{program_.pid(), thread.tid}, memory}, thread.state, stack);
  memory.run_out_at(std::nullopt);

  constexpr size_t kMostSampledFrames = size_t{1} << 18;
  require(!stack.frames.empty(), "a sample keeps a frame");
  require(stack.frames.size() <= kMostSampledFrames, "a stack's depth is bounded");
  const size_t locations = attachment_->session.locations().size();
  for (const sampling::WalkedFrame& frame : stack.frames) {
    if (index_of(frame.location) >= locations) require(false, "each frame has a location");
  }
  return stack;
}

std::string ReaderRig::path_of(const sampling::WalkedStack& stack) {
  sampling::Locations& locations = attachment_->session.locations();
  std::string path;
  for (size_t index = stack.frames.size(); index-- > 0;) {
    const sampling::WalkedFrame& frame = stack.frames[index];
    if (frame.address != 0) continue;
    const uint64_t place = locations[frame.location].place;
    for (SourceFrame& source : locations.image_of(frame.location).frames_at(place, true)) {
      path.append(take_until(source.symbol, '(')).append(";");
    }
  }
  return path;
}

void ReaderRig::run(std::string_view bytes) {
  // A session keeps every name that it has been told.
  constexpr size_t kRunsPerSession = 20'000;
  if (++runs_ % kRunsPerSession == 0) attach();

  ByteReader input(bytes);
  const Scene& scene = scenes_[input.empty() ? 0 : input.read<uint8_t>() % scenes_.size()];
  std::vector<Corruption> corruptions;
  while (input.size() >= Corruption::kBytes) corruptions.emplace_back(input);
  play(scene, corruptions);

  // More can be required if the memory stays intact, which few inputs would leave it by chance.
  const auto alters = [&](const Corruption& one) { return !one.last_read(scene.places); };
  if (std::erase_if(corruptions, alters) > 0 && !corruptions.empty()) play(scene, corruptions);
}

void ReaderRig::play(const Scene& scene, std::span<const Corruption> corruptions) {
  HeldProgram::Thread thread = scene.thread;
  AlteredMemory memory(attachment_->memory);
  const ReadFrames read = make_reader_();
  bool is_intact = true;
  for (unsigned round = 0; round < kRounds; ++round) {
    std::optional<uint64_t> last_read;
    for (const Corruption& corruption : corruptions) {
      if (corruption.round() != round) continue;
      corruption.apply(scene.places, memory, thread.state);
      const std::optional<uint64_t> place = corruption.last_read(scene.places);
      if (place) last_read = place;
      is_intact = is_intact && place.has_value();
    }
    sample(read, thread, memory, last_read);
  }
  if (!is_intact) return;
  // Samples that were cut short must have left nothing wrong behind.
  const std::string path = path_of(sample(read, thread, memory));
  require(path == scene.path, "intact memory gives " + scene.path, path);
}

}  // namespace flamekit::test
