#include "record/runtimes/ruby/layout.h"

namespace flamekit::runtimes::ruby {
namespace {

constexpr Layout kLayouts[] = {
    {.series = "3.1.",
     .nil = 8,
     .class_fields = ClassFields::in_table,
     .has_fixed_slots = true,
     .thread_native = 80,
     .thread_context = 40,
     .context_machine_stack = 144,
     .fiber_resumer = 272,
     .control_frame_bytes = 64,
     .body_lines = 120,
     .has_boxed_first_line = true},
    {.series = "3.2.", .class_fields = ClassFields::by_shape, .control_frame_bytes = 64},
    {.series = "3.3."},
    {.series = "3.4.",
     .singleton_flag = 1 << 13,
     .context_machine_stack = 144,
     .fiber_resumer = 264},
};

}  // namespace

const Layout* layout_of(std::string_view version) {
  for (const Layout& layout : kLayouts) {
    if (version.starts_with(layout.series)) return &layout;
  }
  return nullptr;
}

}  // namespace flamekit::runtimes::ruby
