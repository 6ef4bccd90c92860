// What the rows of one list share: the tables that they lie in.
#pragma once

#include "analysis/joined_rows.h"
#include "api/content.h"

namespace flamekit::api {

struct Profile::Row::Source {
  explicit Source(std::shared_ptr<const Content> of)
      : content(std::move(of)), profile(content->shown()) {}

  std::shared_ptr<const Content> content;
  const flamekit::Profile& profile;
  JoinedRows rows;

  // Only in a list of spans.
  LargeVector<uint32_t> parents;
  LargeVector<uint32_t> depths;
};

}  // namespace flamekit::api
