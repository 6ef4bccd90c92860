#include <algorithm>

#include "analysis/span_table.h"
#include "analysis/span_tree.h"
#include "api/options.h"
#include "api/results.h"
#include "api/row_source.h"

namespace flamekit::api {
namespace {

std::optional<int64_t> unless(int64_t unknown, int64_t value) {
  return value == unknown ? std::nullopt : std::optional(value);
}

Profile::StackFrame stack_frame(const flamekit::Profile& profile, FrameId id) {
  const FrameInfo frame = describe(profile, id);
  return {{frame.name, frame.module, frame.file, frame.line},
          profile.symbol_of(id),
          frame.address,
          frame.inlined,
          frame.kind == FrameKind::kernel,
          frame.kind == FrameKind::jit};
}

}  // namespace

auto Profile::Row::Source::add(const SampleTable& table, MetricId metric) -> Part& {
  parts.push_back({&table, metric, size});
  size += table.size();
  return parts.back();
}

auto Profile::Row::Source::locate(size_t index) const -> Place {
  const Part& part = *std::prev(std::ranges::upper_bound(parts, index, {}, &Part::first));
  return {part, *part.table, index - part.first};
}

Profile::List<Profile::Row> Profile::samples(const std::string& metric) const {
  const auto source = std::make_shared<Row::Source>(content_);
  const MetricId chosen =
      with_public_errors([&] { return choose_metric(source->profile, {metric}); });
  for (const SampleTable& table : source->profile.tables) {
    if (table.column(chosen) != nullptr) source->add(table, chosen);
  }
  Row first;
  first.source_ = source;
  return {first, source->size};
}

Profile::List<Profile::Span> Profile::spans(const Filter& filter) const {
  const auto source = std::make_shared<Row::Source>(with_public_errors(
      [&] { return Content::listed(content_, filters_of(filter), /*lists_spans=*/true); }));
  for (const SampleTable& table : source->profile.tables) {
    if (!has_timed_spans(table) || table.metrics.empty()) continue;
    Row::Source::Part& part = source->add(table, table.metrics.front());
    part.parents = find_parent_rows(source->profile.stacks, table);
    for (const uint32_t parent : part.parents)
      part.depths.push_back(parent == kNoParentRow ? 0 : part.depths[parent] + 1);
  }
  Span first;
  first.source_ = source;
  return {first, source->size};
}

Profile::Row::Kind Profile::Row::kind() const {
  switch (source_->locate(index_).table.kind) {
    case RowKind::spans: return Kind::span;
    case RowKind::instants: return Kind::instant;
    case RowKind::allocations: return Kind::allocation;
    case RowKind::samples: break;
  }
  return Kind::sample;
}

std::string_view Profile::Row::metric() const {
  return source_->profile.metrics[source_->locate(index_).part.metric].name;
}

Profile::Weight Profile::Row::weight() const {
  const auto [part, table, row] = source_->locate(index_);
  return to_public((*table.column(part.metric))[row]);
}

Profile::Thread Profile::Row::thread() const {
  const auto [part, table, row] = source_->locate(index_);
  const ThreadInfo thread = describe(source_->profile, table.tracks[row]);
  return {thread.name, thread.process_name, unless(kUnknownTaskId, thread.pid),
          unless(kUnknownTaskId, thread.tid), thread.kind == TrackKind::async};
}

std::string_view Profile::Row::input() const {
  const auto [part, table, row] = source_->locate(index_);
  return describe(source_->profile, table.tracks[row]).input;
}

std::optional<int64_t> Profile::Row::time() const {
  const auto [part, table, row] = source_->locate(index_);
  return unless(kNoTime, table.time_at(row));
}

std::optional<int64_t> Profile::Row::end_time() const {
  const auto [part, table, row] = source_->locate(index_);
  return unless(kNoTime, table.end_at(row));
}

std::vector<Profile::Label> Profile::Row::labels() const {
  const auto [part, table, row] = source_->locate(index_);
  std::vector<Label> labels;
  for (const auto& [name, value, kind, unit] : describe(source_->profile, table.tags_at(row)))
    labels.push_back({name, value, unit, kind == TagKind::integer || kind == TagKind::real});
  return labels;
}

uint32_t Profile::Row::stack_id() const {
  const auto [part, table, row] = source_->locate(index_);
  return index_of(table.stacks[row]);
}

std::string_view Profile::Row::name() const {
  const flamekit::Profile& profile = source_->profile;
  const StackId stack{stack_id()};
  return stack == kEmptyStack ? "" : profile.name_of(profile.stacks.frame(stack));
}

std::vector<Profile::StackFrame> Profile::Row::stack() const {
  const flamekit::Profile& profile = source_->profile;
  std::vector<StackFrame> frames;
  for (StackId stack{stack_id()}; stack != kEmptyStack; stack = profile.stacks.parent(stack))
    frames.push_back(stack_frame(profile, profile.stacks.frame(stack)));
  std::ranges::reverse(frames);
  return frames;
}

std::string_view Profile::Span::category() const {
  return source_->profile.module_of(source_->profile.stacks.frame(StackId{stack_id()}));
}

int64_t Profile::Span::start() const { return time().value_or(0); }

int64_t Profile::Span::duration() const {
  const auto [part, table, row] = source_->locate(index_);
  const auto length = flamekit::Weight(table.ends[row]) - flamekit::Weight(table.times[row]);
  return length.to_integer().value_or(INT64_MAX);
}

bool Profile::Span::is_unfinished() const {
  const auto [part, table, row] = source_->locate(index_);
  return flamekit::is_unfinished(source_->profile, table.tags_at(row));
}

std::optional<Profile::Span> Profile::Span::parent() const {
  const auto [part, table, row] = source_->locate(index_);
  if (part.parents[row] == kNoParentRow) return std::nullopt;
  Span parent = *this;
  parent.index_ = part.first + part.parents[row];
  return parent;
}

uint32_t Profile::Span::depth() const {
  const auto [part, table, row] = source_->locate(index_);
  return part.depths[row];
}

}  // namespace flamekit::api
