// A profile's entries spelled out, as ProfileBuilder takes them and as writers want them back.
#pragma once

#include <string_view>
#include <vector>

#include "model/profile.h"

namespace flamekit {

struct FrameInfo {
  std::string_view name;
  std::string_view symbol;
  SymbolKind symbol_kind = SymbolKind::label;
  std::string_view verbatim;
  std::string_view module;
  std::string_view file;
  uint32_t first_line = 0;
  uint32_t line = 0;
  uint64_t address = 0;
  std::string_view build_id;
  Mapping mapping;
  FrameKind kind = FrameKind::user;
  bool inlined = false;
  BareAddress bare = BareAddress::none;
};

struct ThreadInfo {
  std::string_view name;
  std::string_view process_name;
  int64_t pid = kUnknownTaskId;
  int64_t tid = kUnknownTaskId;
  TrackKind kind = TrackKind::thread;
  std::string_view input;
};

struct TagInfo {
  std::string_view name;
  std::string_view value;
  TagKind kind = TagKind::text;
  std::string_view unit;
};

struct CounterInfo {
  TrackId track{};
  std::string_view name;
  std::string_view series;
  std::string_view unit;
};

// The views point into the profile.
FrameInfo describe(const Profile& profile, FrameId frame);
ThreadInfo describe(const Profile& profile, TrackId track);
std::vector<TagInfo> describe(const Profile& profile, TagSetId tags);
CounterInfo describe(const Profile& profile, CounterId counter);

}  // namespace flamekit
