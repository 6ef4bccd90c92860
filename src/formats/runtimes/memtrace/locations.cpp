#include "formats/runtimes/memtrace/locations.h"

namespace flamekit::memtrace {
namespace {

// The length of a list of recent names, and so the place that announces a new one.
constexpr size_t kRecentNames = 31;

template <class Entry>
Entry& move_to_front(std::vector<Entry>& list, size_t place, ByteReader& event) {
  if (place == kRecentNames) {
    // A new file takes over the functions of the one that it pushes out. Version 1 relies on that.
    if (list.size() < kRecentNames) list.emplace_back();
    list.back().name = event.zero_terminated();
    place = list.size() - 1;
  }
  if (place >= list.size()) event.fail("a location uses a name that was never given");
  const auto entry = list.begin() + static_cast<ptrdiff_t>(place);
  std::rotate(list.begin(), entry, entry + 1);
  return list.front();
}

}  // namespace

void Locations::define(ByteReader& event, RecentFiles& recent) {
  const auto code = event.read<uint64_t>();
  std::vector<FrameId> defined;
  for (auto count = event.read<uint8_t>(); count > 0; --count) {
    // 20 bits of line and 18 of columns, then 5 each for the places of the file and the function.
    const uint32_t line = event.read<uint32_t>() & 0xfffff;
    const size_t places = event.read<uint16_t>() >> 6;
    RecentFile& file = move_to_front(recent, places % 32, event);
    const RecentFunction& function = move_to_front(file.functions, places / 32, event);
    defined.push_back(profile_.symbol_frame(
        {.symbol = function.name.empty() || function.name == "??" ? kUnknownName : function.name,
         .symbol_kind = SymbolKind::ocaml,
         .file = file.name,
         .line = line,
         .inlined = !defined.empty()}));
  }
  frames_[code] = std::move(defined);
}

const std::vector<FrameId>* Locations::frames(uint64_t code) const {
  const auto found = frames_.find(code);
  return found == frames_.end() ? nullptr : &found->second;
}

}  // namespace flamekit::memtrace
