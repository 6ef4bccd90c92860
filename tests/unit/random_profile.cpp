#include "random_profile.h"

#include <fmt/format.h>

#include <random>

#include "base/text.h"

namespace flamekit::test {
namespace {

constexpr std::string_view kOddNames[] = {
    "main",       "run",        "a b",          "größe",
    "日本語",     "😀",         "\"quoted\"",   "back\\slash",
    "</script>&", "operator()", "f(int) const", "(anonymous namespace)::g",
    "pkg.(*T).m", "x (y)",      "(1) z",        "12",
    "0xdead",     "fn=x",       "#hash",        "a: b",
    "1.5: t",     "%s{}",       "a->b",         "fib'2",
    "_Z3foov",    "f+0x10",     "(root)",       "(idle)"};

// Each has `@` for its number.
constexpr std::string_view kHostileNames[] = {"@;semi",
                                              "line\n@\r\nbreak",
                                              "\t@ ",
                                              {"nul\0@", 5},
                                              "\x1b[31m@",
                                              "\xff\xc3@",
                                              "\xed\xa0\x80@",
                                              "@ 5",
                                              "@_[k]",
                                              "@ (",
                                              "@)",
                                              "@\\",
                                              "\xe2\x80\xa8@"};

constexpr std::string_view kModulePaths[] = {"", "/bin/app", "/my libs/x (1).so", "a)b",
                                             "[kernel.kallsyms]"};
constexpr std::string_view kThreadNames[] = {"", "main", "pool 1", "#2", "tmux: server", "1.5: é"};

class ProfileMaker {
 public:
  explicit ProfileMaker(const Recipe& recipe) : recipe_(recipe), random_(recipe.seed) {
    for (int64_t left = between(1, 20); left > 0; --left) frames_.push_back(make_frame());
    for (int64_t left = between(1, 4); left > 0; --left) tracks_.push_back(make_track(left));
    if (one_in(4)) tracks_.back() = TrackId{};
    // Clocks count from the start of a run, from boot, or from 1970.
    constexpr Nanoseconds kOrigins[] = {0, 86'400'000'000'123, 1'700'000'000'123'456'789};
    origin_ = pick(kOrigins);
  }

  Profile make() && {
    switch (recipe_.events) {
      case Events::untimed:
      case Events::timed: add_samples(); break;
      case Events::spans:
        add_trace();
        add_flows();
        break;
      case Events::allocations: add_allocations(); break;
    }
    return std::move(profile_).finish();
  }

 private:
  // The standard's distributions differ between libraries, but its engines do not.
  int64_t between(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(random_() % static_cast<uint64_t>(most - least + 1));
  }
  bool one_in(int64_t chances) { return between(1, chances) == 1; }

  template <class Choices>
  std::remove_cvref_t<decltype(std::declval<Choices>()[0])> pick(const Choices& choices) {
    return choices[static_cast<size_t>(between(0, std::ssize(choices) - 1))];
  }

  std::string make_name() {
    if (recipe_.names == Names::odd) return std::string(pick(kOddNames));
    const std::string number = fmt::format("<{}>", frames_.size());
    return one_in(20) ? number + std::string(70'000, 'x')
                      : replace_all(pick(kHostileNames), "@", number);
  }

  FrameId make_frame() {
    const std::string name = make_name();
    FrameInfo frame{.name = name, .module = pick(kModulePaths)};
    if (frame.module == "[kernel.kallsyms]") frame.kind = FrameKind::kernel;
    if (one_in(2)) {
      frame.file = "src/a b.c";
      frame.first_line = static_cast<uint32_t>(between(0, 50));
      frame.line = static_cast<uint32_t>(between(0, 99));
    }
    if (one_in(2)) frame.address = random_();
    frame.inlined = one_in(6);
    return profile_.frame(frame);
  }

  TrackId make_track(int64_t number) {
    const std::string name =
        recipe_.names == Names::odd ? std::string(pick(kThreadNames)) : make_name();
    return profile_.thread({.name = name,
                            .process_name = pick(kThreadNames),
                            .pid = one_in(3) ? kUnknownTaskId : between(1, 2),
                            .tid = 100 + number});
  }

  StackId make_stack() {
    StackId stack = kEmptyStack;
    for (int64_t left = one_in(50) ? 300 : between(0, 6); left > 0; --left) {
      stack = profile_.stack(stack, pick(frames_));
    }
    return stack;
  }

  TagSetId make_tags() {
    constexpr TagInfo kTags[] = {{"user", "a \"b\"\n"},
                                 {"size", "18446744073709551615", TagKind::integer, "bytes"},
                                 {"ratio", "-0.5", TagKind::real},
                                 {"forced", "true", TagKind::boolean},
                                 {"ids", "[1,null]", TagKind::json}};
    TagSetId tags = kNoTags;
    for (const TagInfo& tag : kTags) {
      if (one_in(8)) tags = profile_.tag(tags, tag);
    }
    return tags;
  }

  Weight make_weight() {
    const int64_t digits = between(1, one_in(10) ? 10'000'000'000 : 1000);
    if (recipe_.weights == Weights::fractional) return *Weight::from_digits(digits, 2);
    return Weight(recipe_.weights == Weights::negative && one_in(3) ? -digits : digits);
  }

  // Two metrics share their rows, and one has rows of its own.
  void add_samples() {
    const MetricId cpu = profile_.metric("cpu", units::kNanoseconds);
    const MetricId count = profile_.metric(units::kSamples, units::kSamples);
    profile_.set_sample_count(cpu, count);
    const TableId shared = profile_.table({cpu, count});
    const TableId alone = profile_.table({profile_.metric("heap in use", units::kBytes)});
    Nanoseconds time = origin_;
    for (int64_t row = between(1, kMostRandomSamples - 1); row >= 0; --row) {
      time += between(0, 2000);
      const Sample sample{.stack = make_stack(),
                          .track = pick(tracks_),
                          .time = recipe_.events == Events::timed ? time : kNoTime,
                          .tags = make_tags()};
      const Weight weights[] = {make_weight(), Weight(between(1, 3))};
      row % 4 == 0 ? profile_.add(alone, sample, weights[0])
                   : profile_.add(shared, sample, weights);
    }
  }

  void add_allocations() {
    const TableId table = profile_.table(
        {profile_.metric("allocated", units::kBytes), profile_.metric("objects", "objects")},
        RowKind::allocations);
    for (int64_t row = 0, rows = between(1, kMostRandomSamples); row < rows; ++row) {
      const Nanoseconds time = origin_ + row * 100;
      const Sample sample{make_stack(), pick(tracks_), time,
                          one_in(3) ? kNoTime : time + between(0, 5000)};
      const Weight weights[] = {make_weight(), Weight(between(1, 9))};
      profile_.add(table, sample, weights);
    }
  }

  void add_trace() {
    const TableId spans =
        profile_.table({profile_.metric("time", units::kNanoseconds)}, RowKind::spans);
    for (const TrackId track : tracks_) add_spans(spans, track);
    if (one_in(2)) return;
    const TableId instants =
        profile_.table({profile_.metric(units::kEvents, units::kEvents)}, RowKind::instants);
    const StackId name = profile_.stack(kEmptyStack, pick(frames_));
    profile_.add(instants, {name, pick(tracks_), origin_ + 7, kNoTime, make_tags()}, Weight(1));
    const CounterId counter = profile_.counter({pick(tracks_), "heap", "used", units::kBytes});
    profile_.add({counter, origin_ + 9, *Weight::from_digits(between(-999, 999), 1)});
  }

  // A walk that opens and closes spans. Some start or end together with their parent.
  void add_spans(TableId table, TrackId track) {
    std::vector<std::pair<Sample, Weight>> rows;
    std::vector<size_t> open;
    Nanoseconds now = origin_;
    for (int64_t left = between(1, 15); left > 0 || !open.empty();) {
      const bool opens = left > 0 && (open.empty() || one_in(2));
      // Every span has some self time, or its times would not say whether it is parent or child.
      const bool needs_time = !opens && rows[open.back()].second.is_zero();
      const int64_t pause = needs_time || one_in(2) ? between(1, 5000) : 0;
      now += pause;
      if (!open.empty()) rows[open.back()].second += Weight(pause);
      if (opens) {
        const StackId parent = open.empty() ? kEmptyStack : rows[open.back()].first.stack;
        open.push_back(rows.size());
        rows.emplace_back(
            Sample{profile_.stack(parent, pick(frames_)), track, now, now, make_tags()}, Weight());
        --left;
      } else {
        rows[open.back()].first.end = now;
        open.pop_back();
      }
    }
    for (const auto& [sample, self] : rows) profile_.add(table, sample, self);
  }

  // At the edges of spans and on instants, where time alone often cannot say what holds an end.
  void add_flows() {
    std::vector<FlowEnd> ends;
    for (const SampleTable& table : profile_.profile().tables) {
      for (size_t row = 0; row < table.size(); ++row) {
        ends.push_back({table.tracks[row], table.stacks[row], table.times[row]});
        if (table.has_ends())
          ends.push_back({table.tracks[row], table.stacks[row], table.ends[row]});
      }
    }
    ends.push_back({pick(tracks_), kEmptyStack, profile_.profile().time_range->last + 1});
    for (int64_t left = between(0, 12); left > 0; --left) {
      FlowEnd source = pick(ends);
      FlowEnd target = pick(ends);
      if (target.time < source.time) std::swap(source, target);
      profile_.add_flow(make_name(), source, target);
    }
  }

  Recipe recipe_;
  std::mt19937_64 random_;
  ProfileBuilder profile_{Needs::everything()};
  std::vector<FrameId> frames_;
  std::vector<TrackId> tracks_;
  Nanoseconds origin_ = 0;
};

}  // namespace

Profile random_profile(const Recipe& recipe) { return ProfileMaker(recipe).make(); }

}  // namespace flamekit::test
