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

Profile::List<Profile::Row> Profile::samples(const std::string& metric) const {
  const auto source = std::make_shared<Row::Source>(content_);
  const MetricId chosen =
      with_public_errors([&] { return choose_metric(source->profile, {metric}); });
  for (const SampleTable& table : source->profile.tables) {
    for (size_t column = 0; column < table.metrics.size(); ++column) {
      if (table.metrics[column] == chosen) source->rows.add(table, column);
    }
  }
  Row first;
  first.source_ = source;
  return {first, source->rows.size()};
}

Profile::List<Profile::Span> Profile::spans(const Filter& filter) const {
  const auto source = std::make_shared<Row::Source>(with_public_errors(
      [&] { return Content::listed(content_, filters_of(filter), /*lists_spans=*/true); }));
  for (const SampleTable& table : source->profile.tables) {
    if (has_timed_spans(table) && !table.metrics.empty()) source->rows.add(table, 0);
  }
  source->parents = source->rows.find_parents(source->profile.stacks);
  for (const uint32_t parent : source->parents)
    source->depths.push_back(parent == kNoParentRow ? 0 : source->depths[parent] + 1);
  Span first;
  first.source_ = source;
  return {first, source->rows.size()};
}

Profile::Row::Kind Profile::Row::kind() const {
  switch (source_->rows[index_].table.kind) {
    case RowKind::spans: return Kind::span;
    case RowKind::instants: return Kind::instant;
    case RowKind::allocations: return Kind::allocation;
    case RowKind::samples: break;
  }
  return Kind::sample;
}

std::string_view Profile::Row::metric() const {
  return source_->profile.metrics[source_->rows[index_].metric()].name;
}

Profile::Weight Profile::Row::weight() const { return to_public(source_->rows[index_].weight()); }

Profile::Thread Profile::Row::thread() const {
  const ThreadInfo thread = describe(source_->profile, source_->rows[index_].track());
  return {thread.name, thread.process_name, unless(kUnknownTaskId, thread.pid),
          unless(kUnknownTaskId, thread.tid), thread.kind == TrackKind::async};
}

std::string_view Profile::Row::input() const {
  return describe(source_->profile, source_->rows[index_].track()).input;
}

std::optional<int64_t> Profile::Row::time() const {
  return unless(kNoTime, source_->rows[index_].time());
}

std::optional<int64_t> Profile::Row::end_time() const {
  return unless(kNoTime, source_->rows[index_].end());
}

std::vector<Profile::Label> Profile::Row::labels() const {
  std::vector<Label> labels;
  for (const auto& [name, value, kind, unit] :
       describe(source_->profile, source_->rows[index_].tags()))
    labels.push_back({name, value, unit, kind == TagKind::integer || kind == TagKind::real});
  return labels;
}

uint32_t Profile::Row::stack_id() const { return index_of(source_->rows[index_].stack()); }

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
  const JoinedRows::Row row = source_->rows[index_];
  const auto length = flamekit::Weight(row.end()) - flamekit::Weight(row.time());
  return length.to_integer().value_or(INT64_MAX);
}

bool Profile::Span::is_unfinished() const {
  return flamekit::is_unfinished(source_->profile, source_->rows[index_].tags());
}

std::optional<Profile::Span> Profile::Span::parent() const {
  if (source_->parents[index_] == kNoParentRow) return std::nullopt;
  Span parent = *this;
  parent.index_ = source_->parents[index_];
  return parent;
}

uint32_t Profile::Span::depth() const { return source_->depths[index_]; }

}  // namespace flamekit::api
