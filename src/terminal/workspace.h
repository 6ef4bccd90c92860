// What the views share: the subject, the user's choices, and the figures that follow from both.
#pragma once

#include "terminal/figures.h"
#include "terminal/subject.h"

namespace flamekit::terminal {

class Workspace {
 public:
  // `announce` shows a line at once, before work that may take a while. Throws UsageError.
  Workspace(Subject subject, State state, FilterVocabulary vocabulary, SourceOptions sources,
            std::function<void(std::string_view)> announce);

  const Subject& subject() const { return subject_; }
  const State& state() const { return state_; }
  const FilterVocabulary& vocabulary() const { return vocabulary_; }
  Figures& figures() { return *figures_; }
  SourceTexts& sources() { return sources_; }

  // Grows whenever the figures are new. A view's own results hold until then.
  uint64_t edition() const { return edition_; }

  void replace(Subject subject);

  // A step that can be undone. If it is refused, the message says why and nothing changes.
  void change(const std::function<void(State&)>& edit);
  void undo();

  // For what is no step: the cursor, and the function under it.
  void point_at(FramePath cursor);
  void choose(std::string_view function) { state_.function = function; }

  // A pattern that is not yet a whole one searches for nothing.
  void search(std::string text, bool by_pattern);
  bool is_searching() const { return query_.has_value(); }
  bool matches(std::string_view text) const { return query_ && query_->found_in(text); }

  // It is shown until the next key.
  void say(std::string message) { message_ = std::move(message); }
  const std::string& message() const { return message_; }
  void announce(std::string_view work) const { announce_(work); }

 private:
  std::shared_ptr<const Profile> filtered(const std::vector<GivenArgument>& arguments);
  void settle(State next);

  Subject subject_;
  State state_;
  FilterVocabulary vocabulary_;
  SourceTexts sources_;
  std::function<void(std::string_view)> announce_;
  std::unique_ptr<Figures> figures_;
  std::unique_ptr<Figures> last_figures_;  // kept, as most steps are undone next
  State last_state_;
  uint64_t edition_ = 1;
  std::vector<State> earlier_;
  std::optional<Pattern> query_;
  std::string message_;
};

}  // namespace flamekit::terminal
