// A program for release 0.1.0, which uses all of that header in the ways that a later one could
// break. It must go on compiling and passing as it is.
#include <flamekit/flamekit.h>

#include <cstdio>
#include <iostream>
#include <type_traits>
#include <utility>

using namespace flamekit::api;

// The program's own names, which the library must leave to it.
struct Weight {};
struct Cost {};
struct List {};
struct Thread {};
struct Label {};
struct StackFrame {};
struct Row {};
struct Span {};
struct Node {};
struct TreeOptions {};
struct Diff {};
struct DiffOptions {};
struct Query {};
struct Table {};
struct Value {};

template <class... Types>
constexpr bool kAreOurOwn = (std::is_empty_v<Types> && ...);
static_assert(kAreOurOwn<Weight, Cost, List, Thread, Label, StackFrame, Row, Span, Node,
                         TreeOptions, Diff, DiffOptions, Query, Table, Value>);

// An overload, or one more parameter, would stop each of these.
template <class Wanted, class Found>
constexpr bool is(Found) {
  return std::is_same_v<Wanted, Found>;
}
using Strings = std::vector<std::string>;
using Messages = std::vector<Message>;
static_assert(is<std::string_view (*)()>(&version));
static_assert(is<Profile (*)(const Strings&, const ReadOptions&)>(&Profile::read));
static_assert(is<Profile (*)(std::string, const ReadOptions&)>(&Profile::parse));
static_assert(is<Messages (Profile::*)() const>(&Profile::messages));
static_assert(is<std::vector<Metric> (Profile::*)() const>(&Profile::metrics));
static_assert(
    is<std::vector<Function> (Profile::*)(const std::string&) const>(&Profile::functions));
static_assert(is<Profile (Profile::*)(const Filter&) const>(&Profile::filtered));
static_assert(
    is<Messages (Profile::*)(const std::string&, const WriteOptions&) const>(&Profile::write));
static_assert(
    is<Rendering (Profile::*)(std::string_view, const WriteOptions&) const>(&Profile::render));
static_assert(is<void (Builder::*)(const Sample&)>(&Builder::add));
static_assert(is<Profile (Builder::*)() &&>(&Builder::finish));

static_assert(std::is_base_of_v<std::runtime_error, Error>);
static_assert(std::is_copy_assignable_v<Profile> && std::is_nothrow_move_assignable_v<Builder>);

namespace {

template <class Found, class Wanted>
void expect(const Found& found, const Wanted& wanted) {
  if (found == wanted) return;
  std::cerr << "found " << found << ", and not " << wanted << '\n';
  throw std::logic_error("a program for 0.1.0 no longer behaves as it did");
}

Profile build() {
  const Frame leaf{"parse", "app", "parse.c", 7};
  const auto& [name, module, file, line] = leaf;
  const Sample sample{{{"main"}, {name, module, file, line}}, 30, "ui", 0};
  const auto& [stack, weight, thread, time] = sample;

  Builder first("time", "ns");
  first.add({stack, weight, thread, time});
  Builder builder = std::move(first);
  builder.add(
      {.stack = {{.name = "main"}, {.name = "draw"}}, .weight = 50, .thread = "ui", .time = 1000});
  builder.add({{{"main"}, {"idle"}}, 5, "io", 2000});
  return std::move(builder).finish();
}

void take_results_apart(const Profile& profile) {
  const auto [metric, unit, sum] = profile.metrics().at(0);
  expect(Metric{metric, unit, sum}.total, 85.0);
  expect(metric + " " + unit, "time ns");

  const auto [name, self, total] = profile.functions("time").at(0);
  expect(Function{name, self, total}.name, "draw");
  expect(self + total, 100.0);

  const auto [bytes, messages] = profile.render("pprof");
  const auto [code, text, is_warning] = Rendering{bytes, messages}.messages.at(0);
  expect(Message{code, text, is_warning}.code, "not-carried");
  expect(is_warning, false);
}

void pass_options_by_position(const Profile& profile) {
  const Filter filter{{"main"}, {"parse"}, {"ui"}, {"nothing"}, {"main"}, {"draw"}, "1us.."};
  expect(profile.filtered(filter).render("folded", {"time", "", true}).bytes, "draw;main;ui 50\n");
  expect(profile.filtered({}).render("folded", {}).bytes,
         "io;main;idle 5\nui;main;draw 50\nui;main;parse 30\n");

  expect(Profile::parse("a;b 2\nc;d 3\n").filtered({.threads = {"c"}}).render("folded").bytes,
         "c;d 3\n");

  const Profile torn = Profile::parse("a;b 2\na;", {"folded", "ms", "", false, 1, {"depth=9"}});
  expect(torn.metrics().at(0).total, 2e6);
  expect(torn.messages().at(0).code, "cut-off");
}

void write_and_read(const Profile& profile) {
  const std::string path = "first_release.flame";
  expect(profile.write(path).size(), 0U);
  const Profile again = Profile::read({path}, {.strict = true, .threads = 1});
  std::remove(path.c_str());
  expect(again.render("svg", {.title = "Ours"}).bytes,
         profile.render("svg", {.title = "Ours"}).bytes);
}

bool refuses_a_missing_file() {
  try {
    Profile::read({"no/such/file"});
  } catch (const Error&) {
    return true;
  }
  return false;
}

}  // namespace

int main() try {
  expect(version().empty(), false);
  expect(Builder().finish().metrics().at(0).name, "samples");
  const Profile profile = build();
  take_results_apart(profile);
  pass_options_by_position(profile);
  write_and_read(profile);
  expect(refuses_a_missing_file(), true);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
