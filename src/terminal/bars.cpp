#include "terminal/bars.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/filters/row_selector.h"
#include "base/text.h"
#include "base/unicode.h"
#include "names/shorten.h"
#include "render/captions.h"
#include "render/notes.h"
#include "terminal/actions.h"
#include "terminal/menus.h"

namespace flamekit::terminal {
namespace {

Key key_named(std::string_view name) {
  if (name == "Enter") return keys::kEnter;
  if (name == "Backspace") return keys::kBackspace;
  if (name == "Esc") return keys::kEscape;
  return name == "Space" ? ' ' : take_character(name);
}

std::string describe_whole(Figures& figures) {
  const Profile& profile = figures.profile();
  if (!figures.baseline()) return describe_total(profile, figures.metric());
  return describe_change(profile.total(*figures.baseline()), profile.total(figures.metric()),
                         figures.unit());
}

// `focus parse` says the same as `--focus '^parse$'`, in less room.
std::string chip_of(const GivenArgument& filter) {
  constexpr size_t kMostColumns = 28;
  std::string name = filter.option.substr(2);
  if (!filter.value) return name;
  std::string_view value = *filter.value;
  const bool is_exact = value.ends_with('$') && take_prefix(value, "^") && take_suffix(value, "$");
  return name + " " +
         (is_exact ? shortened_to_width(replace_all(value, "\\", ""), kMostColumns)
                   : cut_to_width(value, kMostColumns));
}

}  // namespace

Area Bars::middle_of(const Canvas& canvas) const {
  const int top = workspace_.state().filters.empty() ? 2 : 3;
  return {0, top, canvas.width(), canvas.height() - top - 2};
}

int Bars::draw_button(Canvas& canvas, int x, int y, std::string_view key, std::string_view label,
                      Style style) const {
  const int middle = canvas.put(x, y, key, {Tone::strong, {}, style.is_selected});
  const int end = canvas.put(middle, y, " " + std::string(label), style);
  canvas.on_click({x, y, end - x, 1}, [this, pressed = key_named(key)] { press_(pressed); });
  return end;
}

void Bars::draw_top(Canvas& canvas) const {
  draw_title(canvas);
  draw_tabs(canvas);
  if (!workspace_.state().filters.empty()) draw_filters(canvas);
}

void Bars::draw_title(Canvas& canvas) const {
  int end = canvas.width();
  const auto problems =
      std::ranges::count(worded_notes(workspace_.subject().notes), true, &WordedNote::is_problem);
  if (problems > 0) {
    const std::string label = describe_count(static_cast<size_t>(problems), "problems");
    end -= width_of(label) + 3;
    draw_button(canvas, end, 0, "Q", label, {Tone::worse});
  }
  int x = 1;
  if (recording_ != nullptr) {
    x = canvas.put(x, 0, recording_->is_paused() ? "paused " : "● ", {Tone::worse});
    x = canvas.put(x, 0, recording_->progress() + "  ");
  }
  const std::string& title = workspace_.subject().title;
  std::vector<std::string> facts{describe_whole(workspace_.figures())};
  if (recording_ != nullptr) facts.front().insert(0, recording_->span() + ": ");
  const int room = std::max(end - x - width_of(facts.front()) - 3, (end - x) / 3);
  x = canvas.put(x, 0, title, {Tone::strong}, room) + (title.empty() ? 0 : 2);
  if (workspace_.state().is_reversed) facts.insert(facts.begin(), "reversed");
  std::ranges::copy(workspace_.subject().remarks, std::back_inserter(facts));
  // What has no room goes whole. Quality has the remarks.
  std::string text = join(facts, kCaptionDot);
  while (width_of(text) >= end - x && contains(text, kCaptionDot))
    text.resize(text.rfind(kCaptionDot));
  canvas.put(x, 0, text, {}, end - x - 1);
}

void Bars::draw_tabs(Canvas& canvas) const {
  constexpr std::string_view kTitles[] = {"Flames", "Functions",    "Calls",
                                          "Source", "Instructions", "Output"};
  const int count = recording_ != nullptr ? 6 : 5;
  const bool is_narrow = canvas.width() < 12 * count;
  int x = 0;
  for (int index = 0; index < count; ++index) {
    const bool is_shown = index == static_cast<int>(workspace_.state().view);
    const Style style{is_shown ? Tone::strong : Tone::plain, {}, is_shown};
    const std::string_view title = is_narrow && !is_shown ? "" : kTitles[index];
    x = draw_button(canvas, canvas.put(x, 1, " ", style), 1, std::to_string(index + 1), title,
                    style);
    if (!title.empty()) x = canvas.put(x, 1, " ", style);
  }
  const Profile& profile = workspace_.figures().profile();
  int end = canvas.width() - 1;
  const auto offer = [&](std::string_view key, std::string_view label) {
    const int start = end - width_of(label) - 2;
    if (start <= x) return;
    draw_button(canvas, start, 1, key, label, {Tone::faint});
    end = start - 2;
  };
  if (has_tracks(profile)) offer("t", "threads");
  if (listed_metrics(profile).size() > 1) offer("m", "metric");
}

// The latest stay in sight. A click removes one.
void Bars::draw_filters(Canvas& canvas) const {
  const std::vector<GivenArgument>& filters = workspace_.state().filters;
  const std::string kept = "keeps " + format_share(workspace_.figures().kept_share());
  const int end = canvas.width() - width_of(kept) - 1;
  canvas.put(end, 2, kept, {Tone::faint});
  size_t first = filters.size() - 1;
  for (int used = width_of(chip_of(filters.back())) + 12; first > 0; --first) {
    if ((used += width_of(chip_of(filters[first - 1])) + 6) > end) break;
  }
  int x = first > 0 ? canvas.put(1, 2, fmt::format("{} more ", first), {Tone::faint}) : 1;
  for (const GivenArgument& filter : std::span(filters).subspan(first)) {
    const int next =
        canvas.put(x, 2, fmt::format("[{} ×]", chip_of(filter)), {Tone::quoted}, end - x - 1);
    canvas.on_click({x, 2, next - x, 1}, [this, filter] { toggle_filter(workspace_, filter); });
    x = next + 1;
  }
}

void Bars::draw_caption(Canvas& canvas, const Caption& caption) {
  const int y = canvas.height() - 2;
  const int room = std::max(canvas.width() - width_of(caption.facts) - 4, canvas.width() / 3);
  const int x =
      canvas.put(1, y, shortened_to_width(caption.name, static_cast<size_t>(room)), {Tone::strong});
  canvas.put(caption.name.empty() ? x : x + 2, y, caption.facts);
}

void Bars::draw_hints(Canvas& canvas, std::string_view hints, bool is_in_menu) const {
  const int y = canvas.height() - 1;
  canvas.fill({0, y, canvas.width(), 1}, {});
  int end = canvas.width();
  std::string all(hints);
  if (!is_in_menu) {
    const std::string_view leaving = recording_ != nullptr ? "save" : "quit";
    end -= 15;
    draw_button(canvas, draw_button(canvas, end, y, "?", "keys", {Tone::faint}) + 2, y, "q",
                leaving, {Tone::faint});
    if (recording_ != nullptr)
      all.insert(0, recording_->is_paused() ? "Space go on  W span  " : "Space pause  W span  ");
  }
  int x = 1;
  for (std::string_view hint : split(all, "  ")) {
    if (x + width_of(hint) + 2 > end) break;
    const std::string_view key = take_until(hint, ' ');
    x = draw_button(canvas, x, y, key, hint, {Tone::faint}) + 2;
  }
}

void Bars::draw_prompt(Canvas& canvas, const Prompt& prompt, std::string_view note) {
  const int y = canvas.height() - 1;
  const int end = std::max(canvas.width() - width_of(note) - 1, canvas.width() / 2);
  canvas.put(end, y, note, {Tone::faint});
  const int x = canvas.put(1, y, prompt.label, {Tone::strong}, end - 4);
  std::string_view text = prompt.text;
  while (!text.empty() && x + width_of(text) + 2 > end) take_character(text);
  canvas.put(canvas.put(x, y, text), y, " ", {.is_selected = true});
}

// A long one covers the lines above.
void Bars::draw_message(Canvas& canvas, std::string_view message) {
  std::vector<std::string> lines = wrap(message, canvas.width() - 2);
  lines.resize(std::min<size_t>(lines.size(), 3));
  int y = canvas.height() - static_cast<int>(lines.size());
  canvas.fill({0, y, canvas.width(), canvas.height()}, {});
  for (const std::string& line : lines) canvas.put(1, y++, line, {Tone::quoted});
}

}  // namespace flamekit::terminal
