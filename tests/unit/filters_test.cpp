// Random filters on random profiles, against a model that treats one sample at a time.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "analysis/call_graph.h"
#include "analysis/call_tree.h"
#include "analysis/filters/apply.h"
#include "base/text.h"
#include "random_profile.h"
#include "support.h"

namespace flamekit::test {
namespace {

struct PlainSample {
  std::vector<FrameInfo> frames;  // root first
  ThreadInfo thread;
  std::vector<TagInfo> tags;
  Nanoseconds time;
  Nanoseconds end;
  Weight weight;
};

std::vector<PlainSample> plain_samples(const Profile& profile) {
  std::vector<PlainSample> samples;
  std::vector<FrameId> ids;
  for (const SampleTable& table : profile.tables) {
    const auto* weights = table.column(profile.default_metric);
    for (size_t row = 0; weights != nullptr && row < table.size(); ++row) {
      samples.push_back({{},
                         describe(profile, table.tracks[row]),
                         describe(profile, table.tags_at(row)),
                         table.time_at(row),
                         table.end_at(row),
                         (*weights)[row]});
      profile.stacks.copy_frames(table.stacks[row], ids);
      for (const FrameId id : ids) samples.back().frames.push_back(describe(profile, id));
    }
  }
  return samples;
}

bool any_matches(const std::vector<Pattern>& patterns,
                 std::initializer_list<std::string_view> texts) {
  return std::ranges::any_of(patterns, [&](const Pattern& pattern) {
    return std::ranges::any_of(texts,
                               [&](auto text) { return !text.empty() && pattern.found_in(text); });
  });
}

auto is_matched_by(const std::vector<Pattern>& patterns) {
  return [patterns](const FrameInfo& frame) {
    return any_matches(patterns, {frame.name, frame.file, frame.module});
  };
}

bool model_keeps_times(const PlainSample& sample, const Selection& select, TimeRange range) {
  const bool was_freed = sample.end != kNoTime;
  return (!select.time || select.time->holds(sample.time - range.first)) &&
         (!select.born || select.born->holds(sample.time - range.first)) &&
         (!select.freed || (was_freed && select.freed->holds(sample.end - range.first))) &&
         (!select.lived ||
          select.lived->holds((was_freed ? sample.end : range.last) - sample.time)) &&
         !(select.never_freed && was_freed);
}

bool model_keeps(const PlainSample& sample, const Selection& select, bool has_threads) {
  const auto has = [&](const std::vector<Pattern>& patterns) {
    return std::ranges::any_of(sample.frames, is_matched_by(patterns));
  };
  const auto has_label = [&](const LabelFilter& label) {
    return std::ranges::any_of(sample.tags, [&](const TagInfo& tag) {
      return tag.name == label.key && label.value.found_in(tag.value);
    });
  };
  const std::string_view root = sample.frames.empty() ? "" : sample.frames.front().name;
  return std::ranges::all_of(select.focus,
                             [&](const Pattern& pattern) { return has({pattern}); }) &&
         !has(select.ignore) && std::ranges::all_of(select.labels, has_label) &&
         (select.threads.empty() ||
          any_matches(select.threads, {has_threads ? sample.thread.name : root})) &&
         !(select.no_idle && !sample.frames.empty() && sample.frames.back().name == "(idle)");
}

std::optional<std::vector<std::string>> model_edit(const PlainSample& sample,
                                                   const StackEdits& edit) {
  std::vector<FrameInfo> frames = sample.frames;
  if (!edit.show_from.empty()) {
    frames.erase(frames.begin(), std::ranges::find_if(frames, is_matched_by(edit.show_from)));
    if (frames.empty()) return std::nullopt;
  }
  const auto cut = std::find_if(frames.rbegin(), frames.rend(), [&](const FrameInfo& frame) {
    return any_matches(edit.prune_from, {frame.name});
  });
  if (cut != frames.rend()) frames.erase(cut.base(), frames.end());
  std::erase_if(frames, is_matched_by(edit.hide));
  std::erase_if(frames, [&](const FrameInfo& frame) {
    return (edit.no_inline && frame.inlined) || (edit.no_kernel && frame.kind == FrameKind::kernel);
  });

  std::vector<std::string> names;
  for (const FrameInfo& frame : frames) {
    names.push_back(edit.renamings.empty() ? std::string(frame.name)
                                           : replace_all(frame.name, "a", "<a>"));
    if (edit.granularity)
      names.back() = frame.module.empty() ? "[unknown]" : base_name(frame.module);
  }
  if (edit.collapse_recursion || edit.granularity)
    names.erase(std::unique(names.begin(), names.end()), names.end());
  if (!edit.root_label.empty()) {
    const bool is_forced = std::ranges::count(sample.tags, "forced", &TagInfo::name) > 0;
    names.insert(names.begin(), is_forced ? "forced=true" : "[no forced]");
  }
  return names;
}

using WeightsByKey = std::map<std::string, Weight>;

WeightsByKey model_filter(const Profile& profile, const Filters& filters) {
  WeightsByKey weights;
  for (const PlainSample& sample : plain_samples(profile)) {
    const auto names = model_edit(sample, filters.edit);
    if (!names || !model_keeps(sample, filters.select, profile.tracks.size() > 1)) continue;
    if (filters.select.goes_by_time() &&
        !model_keeps_times(sample, filters.select, *profile.time_range))
      continue;
    weights[fmt::format("{}|{}", sample.thread.tid, join(*names, ";"))] += sample.weight;
  }
  std::erase_if(weights, [](const auto& entry) { return entry.second.is_zero(); });
  return weights;
}

Filters random_filters(uint64_t seed, Events events) {
  constexpr std::string_view kPatterns[] = {"a",       "^main$", "run|f", "app",
                                            R"(b\.c)", R"(\()",  "[0-9]"};
  std::mt19937_64 random(seed);
  const auto sometimes = [&] { return random() % 7 == 0; };
  Filters filters;
  auto& [select, edit] = filters;
  for (auto* patterns : {&select.focus, &select.ignore, &select.threads, &edit.hide,
                         &edit.show_from, &edit.prune_from}) {
    while (sometimes()) patterns->emplace_back(kPatterns[random() % std::size(kPatterns)]);
  }
  for (bool* flag : {&select.no_idle, &edit.collapse_recursion, &edit.no_inline, &edit.no_kernel})
    *flag = sometimes();
  if (sometimes()) select.labels.push_back(LabelFilter::parse("ratio=^-"));
  if (sometimes()) edit.renamings.push_back(Renaming::parse(R"((a)=<\1>)"));
  if (sometimes()) edit.root_label = "forced";
  if (sometimes()) edit.granularity = Granularity::module;
  const auto interval = [&] {
    return Interval{static_cast<int64_t>(random() % 2000),
                    2000 + static_cast<int64_t>(random() % 9000)};
  };
  if (events == Events::timed && random() % 2 == 0) select.time = interval();
  if (events != Events::allocations) return filters;
  for (auto* lifetime : {&select.born, &select.freed, &select.lived}) {
    if (sometimes()) *lifetime = interval();
  }
  select.never_freed = sometimes();
  return filters;
}

TEST(Filters, AgreeWithANaiveModel) {
  size_t partly_kept = 0;
  for (uint64_t seed = 0; seed < 4000; ++seed) {
    const Recipe recipe{seed, static_cast<Events>(seed % 4), Names::odd,
                        static_cast<Weights>(seed % 3)};
    const Profile profile = random_profile(recipe);
    if (recipe.events == Events::allocations && !profile.details.has(Detail::lifetimes)) continue;
    const Filters filters = random_filters(seed, recipe.events);
    const Profile filtered =
        apply_filters(random_profile(recipe), filters, {.timeline = seed % 8 < 4});
    ASSERT_EQ(model_filter(filtered, {}), model_filter(profile, filters)) << "seed " << seed;
    const Weight kept = filtered.total(filtered.default_metric);
    if (!kept.is_zero() && kept != profile.total(profile.default_metric)) ++partly_kept;
  }
  EXPECT_GT(partly_kept, 1000);
}

TEST(Filters, SplitTheTimeOfSpansWithoutLosingAny) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const auto time_in = [&](Interval interval) {
      const Profile part =
          apply_filters(random_profile({seed, Events::spans}), {.select = {.time = interval}}, {});
      return part.total(part.default_metric);
    };
    const Profile whole = random_profile({seed, Events::spans});
    const auto cut = static_cast<Nanoseconds>(1 + seed * 97);
    ASSERT_EQ(time_in({0, cut}) + time_in({cut}), whole.total(whole.default_metric)) << seed;
    ASSERT_LE(time_in({0, cut}), Weight(cut * 4)) << "four threads at most";
  }
}

TEST(FunctionCosts, AgreeWithANaiveModel) {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    const Profile profile = random_profile({seed, static_cast<Events>(seed % 4)});
    WeightsByKey wanted;
    for (const PlainSample& sample : plain_samples(profile)) {
      std::set<std::string> keys{
          "self " + std::string(sample.frames.empty() ? kNoStackName : sample.frames.back().name)};
      if (sample.frames.empty()) keys.insert("total " + std::string(kNoStackName));
      for (size_t i = 0; i < sample.frames.size(); ++i) {
        const std::string_view name = sample.frames[i].name;
        keys.insert(fmt::format("total {}", name));
        if (i > 0 && sample.frames[i - 1].name != name)
          keys.insert(fmt::format("{} calls {}", sample.frames[i - 1].name, name));
      }
      for (const std::string& key : keys) wanted[key] += sample.weight;
    }

    const WeighedStacks stacks(profile, profile.default_metric);
    const FunctionTable table(profile, stacks);
    WeightsByKey found;
    for (const auto& [name, frame, self, total] : table.functions) {
      found[fmt::format("self {}", name)] += self.weight;
      found[fmt::format("total {}", name)] += total.weight;
    }
    for (const CallEdge& edge : call_edges(stacks, table.groups)) {
      found[fmt::format("{} calls {}", table.functions[edge.caller].name,
                        table.functions[edge.callee].name)] += edge.weight;
    }
    std::erase_if(found, [](const auto& entry) { return entry.second.is_zero(); });
    ASSERT_EQ(found, wanted) << "seed " << seed;
  }
}

}  // namespace
}  // namespace flamekit::test
