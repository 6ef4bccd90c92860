#include "query/functions.h"

#include <fmt/format.h>

#include <memory>

#include "analysis/percentile.h"
#include "base/error.h"
#include "base/pattern.h"
#include "base/text.h"
#include "formats/interchange/folded/spelling.h"
#include "model/diagnostics.h"

namespace flamekit::query {
namespace {

template <Id I>
std::optional<I> as_id(const Value& value, size_t count, std::string_view column) {
  if (value == Value()) return std::nullopt;
  const auto* id = std::get_if<int64_t>(&value);
  if (id != nullptr && static_cast<uint64_t>(*id) < count)
    return id_at<I>(static_cast<size_t>(*id));
  const auto* text = std::get_if<std::string_view>(&value);
  throw Error(fmt::format(
      "expected a value of a `{}` column, and got {}", column,
      text != nullptr ? excerpt(*text) : weight_of(value).value_or(Weight::limit()).to_string()));
}

// One call of a function.
struct Call {
  const Subject& subject() const { return *static_cast<Subject*>(sqlite().user_data(context)); }
  const Profile& profile() const { return subject().profile; }
  Value at(size_t place) const { return read_value(arguments[place]); }
  bool has_null() const {
    return std::ranges::any_of(arguments, [](auto* each) { return read_value(each) == Value(); });
  }
  StackId stack() const { return as_stack(profile(), at(0)).value_or(kEmptyStack); }

  // A number reads as its digits.
  std::string_view text(size_t place) const {
    const auto* bytes = reinterpret_cast<const char*>(sqlite().value_text(arguments[place]));
    return {bytes, static_cast<size_t>(sqlite().value_bytes(arguments[place]))};
  }

  double number(size_t place) const {
    if (std::holds_alternative<std::string_view>(at(place))) {
      throw Error(fmt::format("expected a number, and got {}", excerpt(text(place))));
    }
    return sqlite().value_double(arguments[place]);
  }

  // Calls `use` with a `Made` of an argument's text, which is made once if that is a constant.
  template <class Made, class Use>
  void with_remembered(size_t place, const Use& use) const {
    const auto number = static_cast<int>(place);
    if (void* known = sqlite().get_auxdata(context, number)) return use(*static_cast<Made*>(known));
    auto made = std::make_unique<Made>(text(place));
    use(*made);
    sqlite().set_auxdata(context, number, made.release(),
                         [](void* old) { delete static_cast<Made*>(old); });
  }

  void give(const Value& value) const { give_value(context, value); }
  void give_truth(bool truth) const { give(int64_t{truth ? 1 : 0}); }

  sqlite3_context* context;
  std::span<sqlite3_value*> arguments;
};

void call_leaf(const Call& call) {
  const Profile& profile = call.profile();
  const StackId stack = call.stack();
  call.give(stack == kEmptyStack ? kNoStackName : profile.name_of(profile.stacks.frame(stack)));
}

void call_folded(const Call& call) {
  std::vector<FrameId> frames;
  call.profile().stacks.copy_frames(call.stack(), frames);
  if (frames.empty()) return call.give(kNoStackName);
  std::string text;
  for (const FrameId frame : frames) {
    text.append(folded::safe_name(call.profile().name_of(frame))) += ';';
  }
  text.pop_back();
  give_copy(call.context, text);
}

struct FrameSearch {
  explicit FrameSearch(std::string_view expression) : pattern(expression) {}

  bool finds(const Profile& profile, StackId stack) {
    for (; stack != kEmptyStack; stack = profile.stacks.parent(stack)) {
      const FrameId frame = profile.stacks.frame(stack);
      const auto [verdict, is_new] = verdicts.try_emplace(frame);
      if (is_new) verdict.value() = pattern.found_in(profile.name_of(frame));
      if (verdict->second) return true;
    }
    return false;
  }

  Pattern pattern;
  HashMap<FrameId, bool> verdicts;
};

void call_has_frame(const Call& call) {
  call.with_remembered<FrameSearch>(
      1, [&](FrameSearch& search) { call.give_truth(search.finds(call.profile(), call.stack())); });
}

void call_regexp(const Call& call) {
  call.with_remembered<Pattern>(
      0, [&](const Pattern& pattern) { call.give_truth(pattern.found_in(call.text(1))); });
}

void call_label(const Call& call) {
  const Profile& profile = call.profile();
  const std::string_view key = call.text(1);
  for (TagSetId id = as_labels(profile, call.at(0)).value_or(kNoTags); id != kNoTags;) {
    const TagSet& tag = profile.tag_sets[id];
    if (profile.strings[tag.name] == key) return call.give(value_of_tag(profile, tag));
    id = tag.rest;
  }
}

void call_readable(const Call& call) {
  const Weight amount = weight_of(call.at(0)).value_or(Weight::from_double(call.number(0)));
  give_copy(call.context, format_quantity(amount, call.arguments.size() > 1 ? call.text(1)
                                                                            : units::kNanoseconds));
}

void call_default_metric(const Call& call) {
  call.give(std::string_view(call.profile().metrics[call.subject().metric].name));
}

struct Distribution {
  std::vector<double> values;
  double percent = 0;
  std::optional<double> answer;  // a window is asked again for each of its rows
};

// SQLite gives each group zeroed room for a pointer, or none if it asks for no bytes.
Distribution** distribution_of(sqlite3_context* context, size_t bytes) {
  return static_cast<Distribution**>(sqlite().aggregate_context(context, static_cast<int>(bytes)));
}

void add_to_distribution(const Call& call) {
  const double percent = call.arguments.size() > 1 ? call.number(1) : 50;
  Distribution** group = distribution_of(call.context, sizeof(void*));
  if (group == nullptr) throw std::bad_alloc();
  if (*group == nullptr) *group = new Distribution{.percent = percent};
  if (percent < 0 || percent > 100 || percent != (*group)->percent) {
    throw Error("the percent must lie between 0 and 100, and be the same for all rows");
  }
  (*group)->values.push_back(call.number(0));
  (*group)->answer.reset();
}

void remove_from_distribution(const Call& call) {
  Distribution& group = **distribution_of(call.context, 0);
  *std::ranges::find(group.values, call.number(0)) = group.values.back();
  group.values.pop_back();
  group.answer.reset();
}

void give_percentile(sqlite3_context* context) {
  Distribution** room = distribution_of(context, 0);
  if (room == nullptr || *room == nullptr || (*room)->values.empty()) return;
  Distribution& group = **room;
  if (!group.answer) group.answer = percentile(std::span(group.values), group.percent);
  give_value(context, *group.answer);
}

void finish_distribution(sqlite3_context* context) {
  give_percentile(context);
  if (Distribution** room = distribution_of(context, 0)) delete *room;
}

// As is the custom in SQL, a null among the arguments gives null.
template <void (*body)(const Call&)>
void run_function(sqlite3_context* context, int count, sqlite3_value** arguments) {
  try {
    const Call call{context, {arguments, static_cast<size_t>(count)}};
    if (!call.has_null()) body(call);
  } catch (...) {
    give_current_exception(context);
  }
}

struct SqlFunction {
  FunctionHelp help;
  void (*run)(sqlite3_context*, int, sqlite3_value**);
};

constexpr SqlFunction kSqlFunctions[] = {
    {{"leaf(stack)", "The name of the frame that was running"}, run_function<call_leaf>},
    {{"folded(stack)", "All its names, root first, with ; between"}, run_function<call_folded>},
    {{"has_frame(stack, pattern)", "Whether any of its names matches"},
     run_function<call_has_frame>},
    {{"label(labels, key)", "The value of that label, or null"}, run_function<call_label>},
    {{"regexp(pattern, text)", "What `text REGEXP pattern` calls"}, run_function<call_regexp>},
    {{"percentile(value, percent)", "Of a group; 99 gives p99"}, run_function<add_to_distribution>},
    {{"median(value)", "The same at 50"}, run_function<add_to_distribution>},
    {{"readable(nanoseconds)", "Text such as 1.24 s"}, run_function<call_readable>},
    {{"readable(amount, unit)", "Text such as 38 MB, for 'bytes'"}, run_function<call_readable>},
    {{"default_metric()", "The name of the metric that a flame graph would show"},
     run_function<call_default_metric>},
};

}  // namespace

std::optional<StackId> as_stack(const Profile& profile, const Value& value) {
  return as_id<StackId>(value, profile.stacks.size(), "stack");
}

std::optional<TrackId> as_track(const Profile& profile, const Value& value) {
  return as_id<TrackId>(value, profile.tracks.size(), "track");
}

std::optional<TagSetId> as_labels(const Profile& profile, const Value& value) {
  return as_id<TagSetId>(value, profile.tag_sets.size(), "labels");
}

std::vector<FunctionHelp> function_help() {
  std::vector<FunctionHelp> help;
  for (const SqlFunction& function : kSqlFunctions) help.push_back(function.help);
  return help;
}

void add_functions(sqlite3* connection, Subject& subject) {
  for (const auto& [help, run] : kSqlFunctions) {
    std::string_view arguments = help.usage;
    const std::string name(take_until(arguments, '('));
    const auto count = arguments == ")" ? 0 : static_cast<int>(split(arguments, ",").size());
    constexpr int kFlags = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS;
    if (run == run_function<add_to_distribution>) {
      sqlite().create_window_function(connection, name.c_str(), count, kFlags, &subject, run,
                                      finish_distribution, give_percentile,
                                      run_function<remove_from_distribution>, nullptr);
    } else {
      sqlite().create_function_v2(connection, name.c_str(), count, kFlags, &subject, run, nullptr,
                                  nullptr, nullptr);
    }
  }
}

}  // namespace flamekit::query
