#include "terminal/explorer.h"

#include <fmt/format.h>

#include "analysis/filters/row_selector.h"
#include "base/text.h"
#include "terminal/actions.h"
#include "terminal/menus.h"
#include "terminal/views/flame_grid.h"

namespace flamekit::terminal {
namespace {

constexpr int kLeastWidth = 30;
constexpr int kLeastHeight = 8;

bool is_too_small(const Canvas& canvas) {
  return canvas.width() < kLeastWidth || canvas.height() < kLeastHeight;
}

// As in vi and less.
Key without_alias(Key key) {
  switch (key) {
    case 'h': return keys::kLeft;
    case 'j': return keys::kDown;
    case 'k': return keys::kUp;
    case 'l': return keys::kRight;
    case 'g': return keys::kHome;
    case 'G': return keys::kEnd;
    case keys::control('B'):
    case keys::control('U'): return keys::kPageUp;
    case keys::control('F'):
    case keys::control('D'): return keys::kPageDown;
    default: return key;
  }
}

FramePath path_of_zoom(Figures& figures, const std::string& zoom) {
  ViewOptions view = figures.view();
  view.zoom = zoom;
  const CallTree tree(figures.profile(), shape_for(figures.profile(), view), view.reverse);
  FramePath path = path_to(tree, tree.rows().stacks.front());
  path.resize(split(zoom, ";").size());
  return path;
}

}  // namespace

Explorer::Explorer(Exploration exploration)
    : workspace_(std::move(exploration.subject), std::move(exploration.state),
                 std::move(exploration.vocabulary), std::move(exploration.sources),
                 std::bind_front(&Explorer::announce, this)),
      recording_(exploration.recording),
      bars_(workspace_, recording_, std::bind_front(&Explorer::press, this)) {
  for (const auto make : {make_flames_view, make_functions_view, make_calls_view, make_source_view,
                          make_instructions_view}) {
    views_.push_back(make(workspace_));
  }
  if (recording_ != nullptr) views_.push_back(make_output_view(workspace_, *recording_));
  if (exploration.zoom.empty()) return;
  const FramePath zoom = path_of_zoom(workspace_.figures(), exploration.zoom);
  workspace_.change([&](State& next) { next.zoom = zoom; });
  workspace_.point_at(zoom);
}

void Explorer::run(Screen& screen, const std::function<bool()>& goes_on) {
  using namespace std::chrono_literals;
  screen_ = &screen;
  draw();
  while (!has_left_ && goes_on()) {
    if (recording_ == nullptr) workspace_.figures().work_ahead();
    std::optional<Event> event = screen.read(100ms);
    if (!event && recording_ == nullptr) continue;
    // Keys that came in a burst get one picture.
    for (; event; event = has_left_ ? std::nullopt : screen.read(0ms)) take(*event);
    if (!has_left_) draw();
  }
  screen_ = nullptr;
  // The command for a function's view that has nothing to show would only fail.
  const bool is_on_function = workspace_.state().view > ViewKind::functions;
  if (is_on_function && (is_too_small(canvas_) || view().is_empty())) go_to(ViewKind::functions);
}

View& Explorer::view() {
  View& shown = *views_[static_cast<size_t>(workspace_.state().view)];
  shown.refresh(bars_.middle_of(canvas_));
  if (!std::exchange(owes_seek_, false)) return shown;
  if (workspace_.is_searching()) shown.seek(Seek::first);
  shown.refresh(bars_.middle_of(canvas_));
  return shown;
}

void Explorer::draw() {
  Canvas canvas = screen_->blank_canvas();
  if (canvas.width() != canvas_.width() || canvas.height() != canvas_.height()) canvas_ = canvas;
  if (is_too_small(canvas)) {
    draw_notice(canvas, {0, 0, canvas.width(), canvas.height()}, "The window is too small.");
    return screen_->show(canvas);
  }
  View& shown = view();
  bars_.draw_top(canvas);
  shown.draw(canvas);
  Bars::draw_caption(canvas, shown.caption());
  const State& state = workspace_.state();
  if (menu_) {
    menu_->draw(canvas);
    bars_.draw_hints(canvas, menu_->hints(), /*is_in_menu=*/true);
  } else if (prompt_) {
    std::string note = prompt_->accept || state.searches_by_pattern ? "" : "Alt+R for a pattern";
    if (!prompt_->accept && !state.search.empty())
      note = workspace_.is_searching() ? shown.describe_matches() : "not a whole pattern";
    Bars::draw_prompt(canvas, *prompt_, note);
  } else if (!workspace_.message().empty()) {
    Bars::draw_message(canvas, workspace_.message());
  } else if (workspace_.is_searching()) {
    bars_.draw_hints(canvas,
                     fmt::format("/ {}: {}  n next  Esc clear",
                                 replace_all(state.search, "  ", " "), shown.describe_matches()),
                     /*is_in_menu=*/false);
  } else {
    bars_.draw_hints(canvas, shown.hints(), /*is_in_menu=*/false);
  }
  screen_->show(canvas_ = std::move(canvas));
}

void Explorer::announce(std::string_view work) {
  if (screen_ == nullptr) return;
  Bars::draw_message(canvas_, work);
  screen_->show(canvas_);
}

void Explorer::take(Event event) {
  if (event.key == keys::kRedraw) return draw();
  workspace_.say("");
  const bool is_covered = (prompt_ || menu_) && !is_too_small(canvas_);
  if (event.key == keys::kHangUp || (event.key == 'q' && !is_covered)) {
    has_left_ = true;
    return;
  }
  if (is_too_small(canvas_)) return;
  if (prompt_) return take_in_prompt(event.key);
  event.key = without_alias(event.key);
  if (menu_) {
    menu_->draw(canvas_);  // it may have opened in this very burst
    if (const auto deed = menu_->take(event)) {
      menu_.reset();
      (*deed)();
    }
    return;
  }
  if (event.key == keys::kClick || event.key == keys::kRightClick) return take_click(event);
  if (view().take(event) || take_command(event.key)) return;
  for (const Action& action : actions_at_cursor(workspace_)) {
    if (static_cast<Key>(action.key) == event.key) return action.run();
  }
  if (event.key < 0x80 && contains("fiH<>", std::string(1, static_cast<char>(event.key))))
    workspace_.say("Choose a function first, with the arrows or the mouse");
}

void Explorer::take_click(const Event& event) {
  if (const std::function<void()> action = canvas_.action_at(event.x, event.y)) return action();
  if (!bars_.middle_of(canvas_).holds(event.x, event.y)) return;
  if (view().take(event) && event.key == keys::kRightClick) menu_ = action_menu(workspace_);
}

void Explorer::take_in_prompt(Key key) {
  const bool is_search = !prompt_->accept;
  if (key == keys::kEnter || key == keys::kEscape) {
    const Prompt closed = *std::exchange(prompt_, std::nullopt);
    if (key == keys::kEnter && !is_search) closed.accept(closed.text);
    if (is_search && (key == keys::kEscape || !workspace_.is_searching()))
      workspace_.search("", workspace_.state().searches_by_pattern);
    return;
  }
  const bool turns = is_search && (key == keys::kAltR || key == keys::control('R'));
  if ((!turns && !prompt_->edit(key)) || !is_search) return;
  const bool is_pattern = workspace_.state().searches_by_pattern != turns;
  prompt_->label = is_pattern ? "Pattern: " : "Search: ";
  workspace_.search(prompt_->text, is_pattern);
  owes_seek_ = true;
}

bool Explorer::take_command(Key key) {
  const auto count = static_cast<Key>(views_.size());
  const auto shown = static_cast<Key>(workspace_.state().view);
  if (key >= '1' && key < '1' + count) return go_to(static_cast<ViewKind>(key - '1')), true;
  switch (key) {
    case keys::kTab: go_to(static_cast<ViewKind>((shown + 1) % count)); break;
    case keys::kBackTab: go_to(static_cast<ViewKind>((shown + count - 1) % count)); break;
    case '/':
      prompt_ = {workspace_.state().searches_by_pattern ? "Pattern: " : "Search: "};
      workspace_.search("", workspace_.state().searches_by_pattern);
      break;
    case 'n': view().seek(Seek::next); break;
    case 'N': view().seek(Seek::previous); break;
    case 'r':
      workspace_.change([](State& next) {
        next.is_reversed = !next.is_reversed;
        next.view = ViewKind::flames;
        next.zoom = next.cursor = {};
      });
      break;
    case 'b': turn_roots(); break;
    case 'u':
    case keys::kAltLeft:
    case keys::kBackspace: workspace_.undo(); break;
    case keys::kEscape: escape(); break;
    case 'F':
      menu_ = filter_menu(workspace_, [this](Prompt prompt) { prompt_ = std::move(prompt); });
      break;
    case 't': menu_ = thread_menu(workspace_); break;
    case 'm': menu_ = metric_menu(workspace_); break;
    case 'Q': menu_ = quality_menu(workspace_); break;
    case '?': menu_ = help_menu(recording_ != nullptr); break;
    default: return recording_ != nullptr && take_live_command(key);
  }
  return true;
}

bool Explorer::take_live_command(Key key) {
  if (key == ' ' || key == 'p') {
    recording_->toggle_pause();
  } else if (key == 'W') {
    recording_->toggle_span();
  } else if (key == keys::kEnter && workspace_.state().view == ViewKind::output) {
    prompt_ = {"Its input: ", [this](const std::string& line) { recording_->type_line(line); }};
  } else {
    return false;
  }
  return true;
}

void Explorer::go_to(ViewKind kind) {
  const bool has_subject = kind >= ViewKind::calls && kind <= ViewKind::instructions;
  const std::string function = has_subject ? function_to_show(workspace_) : "";
  if (kind == workspace_.state().view && (!has_subject || function == workspace_.state().subject))
    return;
  workspace_.change([&](State& next) {
    next.view = kind;
    if (has_subject) next.subject = next.function = function;
  });
  // The keys of the filters act on what the graph's cursor is on.
  if (kind == ViewKind::flames) workspace_.point_at(workspace_.state().cursor);
}

void Explorer::turn_roots() {
  constexpr std::string_view kMeanings[] = {"Stacks have no roots", "Roots are threads' names",
                                            "Roots are processes", "Roots are threads"};
  const Profile& profile = workspace_.figures().profile();
  if (!has_tracks(profile)) return workspace_.say("This profile does not tell threads apart");
  const auto now = static_cast<size_t>(workspace_.state().root.value_or(profile.default_root));
  const size_t root = (now + 1) % std::size(kMeanings);
  workspace_.change([&](State& next) {
    next.root = static_cast<RootBy>(root);
    next.view = ViewKind::flames;
    next.zoom = next.cursor = {};
  });
  workspace_.say(std::string(kMeanings[root]));
}

// The lightest thing goes first.
void Explorer::escape() {
  const State& state = workspace_.state();
  if (!state.search.empty()) {
    workspace_.search("", state.searches_by_pattern);
  } else if (state.view != ViewKind::flames) {
    go_to(state.view == ViewKind::functions ? ViewKind::flames : ViewKind::functions);
  } else if (!state.zoom.empty()) {
    workspace_.change([](State& next) { next.zoom = {}; });
  } else {
    workspace_.point_at({});
  }
}

}  // namespace flamekit::terminal
