// Makes frames from symbols as a profiler printed them, naming each distinct one only once.
#pragma once

#include <string_view>

#include "formats/shared/frames/mono_namer.h"
#include "formats/reader.h"

namespace flamekit {

class FrameNamer {
 public:
  explicit FrameNamer(ReadContext& context, NameStyle default_style = NameStyle::tidy)
      : FrameNamer(context.profile, context.options, default_style) {}
  FrameNamer(ProfileBuilder& profile, const ReadOptions& options,
             NameStyle default_style = NameStyle::tidy)
      : profile_(profile), style_(options.names.value_or(default_style)), mono_(options) {}

  NameStyle style() const { return style_; }

  // `info.name` is the symbol. A user frame becomes a kernel or JIT frame if its module says so.
  FrameId frame(FrameInfo info);

  // Likewise, but a JVM's `outer->inlined` is a frame for each method, root first.
  void append_frames(FrameInfo info, std::vector<FrameId>& frames);

 private:
  struct Named {
    StringId name;
    FrameKind kind;
    FrameId plain_frame = kNo<FrameId>;
  };

  ProfileBuilder& profile_;
  NameStyle style_;
  MonoNamer mono_;
  StringTable texts_;
  HashMap<std::tuple<StringId, StringId>, Named> named_;  // by symbol and module
};

}  // namespace flamekit
