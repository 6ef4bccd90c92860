#include "api/results.h"
#include "api/row_source.h"
#include "base/text.h"

namespace flamekit::api {
namespace {

TagKind kind_of(const Profile::Label& label) {
  if (!label.is_number) return TagKind::text;
  if (parse_integer<int64_t>(label.value) || parse_integer<uint64_t>(label.value))
    return TagKind::integer;
  if (parse_real(label.value)) return TagKind::real;
  throw Error("the label " + excerpt(label.key) + " is no number; leave is_number out");
}

}  // namespace

struct Builder::State {
  ProfileBuilder profile{Needs::everything()};
  TableId table{};
};

Builder::Builder(std::string_view metric, std::string_view unit)
    : state_(std::make_unique<State>()) {
  state_->table = state_->profile.table({state_->profile.metric(metric, unit)});
}

Builder::Builder(Builder&& other) noexcept = default;
Builder& Builder::operator=(Builder&& other) noexcept = default;
Builder::~Builder() = default;

void Builder::add(const Sample& sample) { add_exact(sample, sample.weight); }

void Builder::add_exact(const Sample& sample, Profile::Weight weight,
                        const std::vector<Profile::Label>& labels) {
  with_public_errors([&] {
    ProfileBuilder& profile = state_->profile;
    flamekit::Sample row{.time = sample.time.value_or(kNoTime)};
    for (const Profile::Label& label : labels)
      row.tags = profile.tag(row.tags, {label.key, label.value, kind_of(label), label.unit});
    for (const auto& [name, module, file, line] : sample.stack) {
      const FrameInfo frame{
          .name = name.empty() ? kUnknownName : name, .module = module, .file = file, .line = line};
      row.stack = profile.stack(row.stack, profile.frame(frame));
    }
    if (!sample.thread.empty()) profile.set_default_root(RootBy::name);
    row.track = profile.thread({.name = sample.thread});
    profile.add(state_->table, row, to_internal(weight));
  });
}

void Builder::add_row(const Profile::Row& row, std::optional<Profile::Weight> weight) {
  with_public_errors([&] {
    ProfileBuilder& profile = state_->profile;
    const flamekit::Profile& source = row.source_->profile;
    const JoinedRows::Row place = row.source_->rows[row.index_];
    flamekit::Sample copy{.track = profile.thread(describe(source, place.track())),
                          .time = place.time()};
    std::vector<FrameId> frames;
    source.stacks.copy_frames(place.stack(), frames);
    for (const FrameId frame : frames)
      copy.stack = profile.stack(copy.stack, profile.frame(describe(source, frame)));
    for (const TagInfo& tag : describe(source, place.tags()))
      copy.tags = profile.tag(copy.tags, tag);
    profile.set_default_root(std::max(source.default_root, profile.profile().default_root));
    if (source.spells_kinds) profile.spell_kinds();
    profile.add(state_->table, copy, to_internal(weight.value_or(row.weight())));
  });
}

Profile Builder::finish() && {
  LoadedProfile loaded{std::move(state_->profile).finish(), {Origin{}}};
  return Profile(std::make_shared<Profile::Content>(std::move(loaded)));
}

}  // namespace flamekit::api
