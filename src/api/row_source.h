// What the rows of one list share: the tables that they lie in.
#pragma once

#include "api/content.h"

namespace flamekit::api {

struct Profile::Row::Source {
  struct Part {
    const SampleTable* table;
    MetricId metric;
    size_t first;  // the list's index of the table's first row

    // Only in a list of spans.
    LargeVector<uint32_t> parents;
    LargeVector<uint32_t> depths;
  };

  struct Place {
    const Part& part;
    const SampleTable& table;
    size_t row;
  };

  explicit Source(std::shared_ptr<const Content> of)
      : content(std::move(of)), profile(content->shown()) {}

  Part& add(const SampleTable& table, MetricId metric);
  Place locate(size_t index) const;

  std::shared_ptr<const Content> content;
  const flamekit::Profile& profile;
  std::vector<Part> parts;
  size_t size = 0;
};

}  // namespace flamekit::api
