// What a public Profile keeps out of sight.
#pragma once

#include <mutex>

#include "flamekit/flamekit.h"
#include "pipeline/load.h"

namespace flamekit::api {

struct Profile::Content {
  explicit Content(LoadedProfile from, const NameOptions& names = {})
      : loaded(std::move(from)), has_raw_names(names.style == NameStyle::raw) {}

  // The profile as tables show it, where `run (job.py:12)` is a function, a file and a line.
  const flamekit::Profile& shown() const;

  // Filtering, comparing and writing use their profile up, and writers want no detail that they
  // cannot carry.
  LoadedProfile copy(Needs needs) const;

  std::shared_ptr<const Content> filtered(const Filters& filters, bool keeps_spans_whole) const;

  // For a list of rows, whose filters keep spans whole. If it `lists_spans`, they must not be cut.
  static std::shared_ptr<const Content> listed(std::shared_ptr<const Content> content,
                                               const Filters& filters, bool lists_spans);

  // With `Needs::everything()`, and with places left in names until an output says otherwise.
  LoadedProfile loaded;

  bool has_raw_names;
  bool has_cut_spans = false;  // by a filter

 private:
  bool has_places_to_split() const;

  mutable std::once_flag is_split_;
  mutable std::optional<flamekit::Profile> split_;
};

}  // namespace flamekit::api
