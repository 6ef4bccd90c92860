#include "api/content.h"

namespace flamekit::api {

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

void Builder::add(const Sample& sample) {
  with_public_errors([&] {
    ProfileBuilder& profile = state_->profile;
    StackId stack = kEmptyStack;
    for (const auto& [name, module, file, line] : sample.stack) {
      stack = profile.stack(stack, profile.frame({.name = name.empty() ? kUnknownName : name,
                                                  .module = module,
                                                  .file = file,
                                                  .line = line}));
    }
    if (!sample.thread.empty()) profile.set_default_root(RootBy::name);
    profile.add(state_->table,
                {stack, profile.thread({.name = sample.thread}), sample.time.value_or(kNoTime)},
                Weight(sample.weight));
  });
}

Profile Builder::finish() && {
  LoadedProfile loaded{std::move(state_->profile).finish(), {Origin{}}};
  return Profile(std::make_shared<Profile::Content>(Profile::Content{std::move(loaded)}));
}

}  // namespace flamekit::api
