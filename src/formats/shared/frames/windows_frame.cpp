#include "formats/shared/frames/windows_frame.h"

#include "base/text.h"

namespace flamekit {

FrameInfo parse_windows_frame(std::string_view text) {
  FrameInfo frame{.symbol = trim(text)};
  if (contains(frame.symbol, "!")) frame.module = take_until(frame.symbol, '!');
  if (frame.module == "?" || frame.module == "\"Unknown\"") frame.module = {};
  if (frame.symbol == "?" || frame.symbol.starts_with("0x") ||
      frame.symbol == "<Symbols disabled>" || frame.symbol == "<PDB not found>") {
    frame.symbol = {};
  }
  const std::string module = to_lower(frame.module);
  if (module.ends_with(".sys") || module.starts_with("ntoskrnl") || module.starts_with("ntkr") ||
      module == "hal.dll" || module.starts_with("halm")) {
    frame.kind = FrameKind::kernel;
  }
  return frame;
}

ThreadInfo parse_windows_process(std::string_view text) {
  text = trim(text);
  ThreadInfo thread;
  if (const auto parts = split_last_brackets(text, '(', ')')) {
    if (const auto pid = parse_integer<int64_t>(trim(parts->inside))) {
      thread.pid = *pid;
      text = trim(parts->before);
    }
  }
  thread.name = thread.process_name = text;
  return thread;
}

}  // namespace flamekit
