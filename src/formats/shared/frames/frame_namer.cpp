#include "formats/shared/frames/frame_namer.h"

#include "base/text.h"
#include "base/module_kind.h"

namespace flamekit {
namespace {

FrameKind kind_of_module(std::string_view module) {
  if (is_kernel_module(module)) return FrameKind::kernel;
  return is_jit_module(module) ? FrameKind::jit : FrameKind::user;
}

}  // namespace

FrameId FrameNamer::frame(FrameInfo info) {
  if (style_ != NameStyle::raw) info.name = without_offset(info.name);
  const std::tuple key{texts_.intern(info.name), texts_.intern(info.module)};
  auto known = named_.find(key);
  if (known == named_.end()) {
    std::optional<std::string> name = mono_.name(info.name, info.module);
    if (!name) name = styled_name(info.name, info.module, style_);
    const Named named{texts_.intern(*name), kind_of_module(info.module)};
    known = named_.emplace(key, named).first;
  }
  Named& named = known.value();
  // Without locations, all the addresses of one symbol are one frame.
  const bool is_plain = !profile_.needs().tells_frames_apart() && info.kind == FrameKind::user &&
                        !info.inlined && info.bare == BareAddress::none;
  if (is_plain && named.plain_frame != kNo<FrameId>) return named.plain_frame;

  info.name = texts_[named.name];
  if (info.kind == FrameKind::user) info.kind = named.kind;
  const FrameId frame = profile_.frame(info);
  if (is_plain) named.plain_frame = frame;
  return frame;
}

void FrameNamer::append_frames(FrameInfo info, std::vector<FrameId>& frames) {
  if (style_ == NameStyle::raw || !contains(info.name, "->") || !is_jit_module(info.module)) {
    return frames.push_back(frame(info));
  }
  for (const std::string_view method : split_inlined_methods(info.name)) {
    info.name = method;
    frames.push_back(frame(info));
    info.inlined = true;
  }
}

}  // namespace flamekit
