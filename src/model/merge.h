// Adds one profile to another. Metrics are matched by name; all weight is kept.
#pragma once

#include <functional>

#include "model/builder.h"

namespace flamekit {

// Gives the target's stack for a row of the source, or `kNo` to leave the row out.
using StackChooser = std::function<StackId(const SampleTable& table, size_t row)>;

// The same for an end of one of the source's flows. `kNo` leaves the flow out.
using FlowStackChooser = std::function<StackId(const FlowEnd& end)>;

// Carries a profile's dictionaries into a builder, and then as much of its rows as is wanted.
class ProfileCopier {
 public:
  enum class Frames : uint8_t { copied, left_out };

  // A target without metrics takes on the source's default.
  ProfileCopier(ProfileBuilder& target, const Profile& source, Frames frames = Frames::copied);

  FrameId frame(FrameId source_frame) const { return frames_[source_frame]; }

  void copy_rows(const StackChooser& stack_of);
  void copy_counters();
  void copy_flows(const FlowStackChooser& stack_of);

 private:
  void copy_properties();
  void copy_metrics();

  ProfileBuilder& target_;
  const Profile& source_;
  IdVector<MetricId, MetricId> metrics_;
  IdVector<FrameId, FrameId> frames_;
  IdVector<TrackId, TrackId> tracks_;
  IdVector<TagSetId, TagSetId> tag_sets_;
};

void merge_into(ProfileBuilder& target, const Profile& source);

// With no more detail than is needed. Entries and rows that are then alike become one.
Profile copy_profile(const Profile& source, Needs needs);

}  // namespace flamekit
