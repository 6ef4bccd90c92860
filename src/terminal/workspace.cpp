#include "terminal/workspace.h"

#include "analysis/filters/apply.h"
#include "analysis/filters/near_misses.h"
#include "base/error.h"
#include "base/text.h"

namespace flamekit::terminal {
namespace {

// From about so many, new figures take longer than the eye forgives.
constexpr size_t kManyStacks = 200'000;

}  // namespace

Workspace::Workspace(Subject subject, State state, FilterVocabulary vocabulary,
                     SourceOptions sources, std::function<void(std::string_view)> announce)
    : subject_(std::move(subject)),
      state_(std::move(state)),
      vocabulary_(std::move(vocabulary)),
      sources_(std::move(sources)),
      announce_(std::move(announce)),
      figures_(std::make_unique<Figures>(filtered(state_.filters), *subject_.profile, state_)) {}

std::shared_ptr<const Profile> Workspace::filtered(const std::vector<GivenArgument>& arguments) {
  const Profile& whole = *subject_.profile;
  const Filters filters = vocabulary_.parse(arguments);
  if (filters.is_empty() || whole.is_empty()) return subject_.profile;
  return std::make_shared<const Profile>(filtered_copy(whole, filters));
}

void Workspace::replace(Subject subject) {
  last_figures_.reset();
  subject_ = std::move(subject);
  std::shared_ptr<const Profile> profile = subject_.profile;
  try {
    profile = filtered(state_.filters);
  } catch (const UsageError& error) {
    say(error.what());
    state_.filters.clear();
  }
  figures_ = std::make_unique<Figures>(std::move(profile), *subject_.profile, state_);
  ++edition_;
}

void Workspace::settle(State next) {
  if (!Figures::serve_both(state_, next)) {
    if (!last_figures_ || !Figures::serve_both(last_state_, next)) {
      if (subject_.profile->stacks.size() > kManyStacks) announce("Working…");
      last_figures_.reset();
      last_figures_ = std::make_unique<Figures>(
          next.filters == state_.filters ? figures_->shared_profile() : filtered(next.filters),
          *subject_.profile, next);
    }
    std::swap(figures_, last_figures_);
    last_state_ = state_;
    ++edition_;
  }
  state_ = std::move(next);
}

void Workspace::change(const std::function<void(State&)>& edit) {
  State before = state_;
  State next = state_;
  edit(next);
  try {
    settle(std::move(next));
  } catch (const UsageError& error) {
    return say(error.what());
  }
  if (state_.filters.size() > before.filters.size()) {
    say(join(describe_misses(*subject_.profile, vocabulary_.parse({state_.filters.back()})), "; "));
  }
  earlier_.push_back(std::move(before));
}

void Workspace::undo() {
  if (earlier_.empty()) return say("There is nothing to undo");
  State last = std::move(earlier_.back());
  earlier_.pop_back();
  last.search = state_.search;
  last.searches_by_pattern = state_.searches_by_pattern;
  settle(std::move(last));
}

void Workspace::point_at(FramePath cursor) {
  const bool is_function = !cursor.empty() && cursor.back().kind != FrameKind::group;
  state_.function = is_function ? cursor.back().name : "";
  state_.cursor = std::move(cursor);
}

void Workspace::search(std::string text, bool by_pattern) {
  state_.search = std::move(text);
  state_.searches_by_pattern = by_pattern;
  query_.reset();
  if (state_.search.empty()) return;
  try {
    query_.emplace("(?i)" + (by_pattern ? state_.search : Pattern::quote(state_.search)));
  } catch (const UsageError&) {
    // The user is still typing it.
  }
}

}  // namespace flamekit::terminal
