#include "record/runtimes/python/layout.h"

#include <algorithm>
#include <array>

namespace flamekit::runtimes::python {
namespace {

constexpr Layout kPython310{.minor_version = 10,
                            .first_interpreter = 32,
                            .interpreter = {.next = 0, .first_thread = 8},
                            .thread = {.next = 8, .frame = 24, .activation = 48},
                            .activation = {.previous = 8},
                            .frame = {.previous = 24, .code = 32, .instruction = 96},
                            .code = {.first_line = 40, .file = 104, .name = 112, .line_table = 120},
                            .text = {.ascii_header = 48, .compact_header = 72}};

constexpr Layout kPython311{
    .minor_version = 11,
    .first_interpreter = 40,
    .interpreter = {.next = 0, .first_thread = 16},
    .thread = {.next = 8, .activation = 56},
    .activation = {.previous = 16, .frame = 8},
    .frame = {.previous = 48, .code = 32, .instruction = 56, .owner = 69},
    .code = {.first_line = 72, .file = 112, .name = 128, .line_table = 136, .bytecode = 184},
    .text = {.ascii_header = 48, .compact_header = 72}};

constexpr Layout kPython312{
    .minor_version = 12,
    .first_interpreter = 40,
    .interpreter = {.next = 0, .first_thread = 72},
    .thread = {.next = 8, .activation = 56},
    .activation = {.previous = 8, .frame = 0},
    .frame = {.previous = 8, .code = 0, .instruction = 56, .owner = 70},
    .code = {.first_line = 68, .file = 112, .name = 128, .line_table = 136, .bytecode = 192},
    .text = {.ascii_header = 40, .compact_header = 56}};

// `_Py_DebugOffsets`, at the start of `_PyRuntime`, is a row of words. They come in groups, one for
// each structure, that start with its size. These are the words at which the groups start.
struct Groups {
  size_t runtime, interpreter, thread, frame, code, object, type, bytes, text;
};

constexpr Groups kGroups313{3, 6, 19, 28, 34, 44, 46, 64, 67};
constexpr Groups kGroups314{3, 6, 22, 31, 39, 50, 52, 74, 77};

using PublishedWords = std::array<uint64_t, 81>;

Layout published_layout(unsigned minor_version, const PublishedWords& words) {
  const Groups& groups = minor_version == 13 ? kGroups313 : kGroups314;
  const auto at = [&](size_t word) { return static_cast<uint32_t>(words[word]); };
  Layout layout{.minor_version = minor_version,
                .first_interpreter = at(groups.runtime + 2),
                .interpreter = {.next = at(groups.interpreter + 2),
                                .first_thread = at(groups.interpreter + 3)},
                .thread = {.next = at(groups.thread + 2), .frame = at(groups.thread + 4)},
                .frame = {.previous = at(groups.frame + 1),
                          .code = at(groups.frame + 2),
                          .instruction = at(groups.frame + 3),
                          .owner = at(groups.frame + 5)},
                .code = {.first_line = at(groups.code + 5),
                         .file = at(groups.code + 1),
                         .name = at(groups.code + 3),
                         .line_table = at(groups.code + 4),
                         .bytecode = at(groups.code + 9)},
                .object = {.type = at(groups.object + 1), .type_name = at(groups.type + 1)},
                .bytes = {.size = at(groups.bytes + 1), .data = at(groups.bytes + 2)},
                // A string that is not ASCII also has the size and the address of its UTF-8 form.
                .text = {.length = at(groups.text + 2),
                         .state = at(groups.text + 1),
                         .ascii_header = at(groups.text + 3),
                         .compact_header = at(groups.text + 3) + 16}};
  const bool is_free_threaded = words[2] != 0;
  if (is_free_threaded && minor_version == 14) {
    layout.frame.copy_index = at(groups.frame + 7);
    layout.code.copies = at(groups.code + 10);
    layout.text.kind_bit = 8;
  }
  return layout;
}

bool is_plausible(const Layout& layout) {
  const auto& [first_line, file, name, line_table, bytecode, copies] = layout.code;
  const uint32_t last_field =
      std::max({layout.frame.previous, layout.frame.code, layout.frame.instruction,
                layout.frame.owner.value_or(0), layout.frame.copy_index.value_or(0), line_table,
                layout.text.length, layout.text.state});
  return last_field + uint64_t{8} <= kMostFieldBytes && layout.object.type < first_line &&
         first_line < file && file < name && name < line_table;
}

}  // namespace

std::optional<Layout> find_layout(Version version, ProcessMemory& memory, uint64_t runtime) {
  if (version.major_number() != 3 || !version.is_settled()) return std::nullopt;
  switch (version.minor_number()) {
    case 10: return kPython310;
    case 11: return kPython311;
    case 12: return kPython312;
    case 13:
    case 14: break;
    default: return std::nullopt;
  }
  const auto words = memory.read<PublishedWords>(runtime);
  if (!words || memory.bytes(runtime, 8) != "xdebugpy" || (*words)[1] != version.hex) {
    return std::nullopt;
  }
  const Layout layout = published_layout(version.minor_number(), *words);
  return is_plausible(layout) ? std::optional(layout) : std::nullopt;
}

}  // namespace flamekit::runtimes::python
