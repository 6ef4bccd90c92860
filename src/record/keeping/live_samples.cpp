#include "record/keeping/live_samples.h"

#include "sampling/row_expander.h"

namespace flamekit {
namespace {

using namespace std::chrono_literals;

// The first bounds what a kill loses, and the second how long the sampler is held up.
constexpr auto kLongestInMemory = 2s;
constexpr size_t kMostRowsInMemory = 8192;

}  // namespace

LiveSamples::LiveSamples(RecordContext& context, sampling::Session& session, Sampler& sampler)
    : context_(context),
      session_(session),
      sampler_(sampler),
      store_(context.keeper.folder()),
      interval_end_(context.request.every) {
  if (context.request.off_cpu) session.prefer_wall_time();
  session.samples().expect(context.request.heap);
  if (context.watcher != nullptr) feed_.emplace(session, *context.watcher);
}

void LiveSamples::rehearse() {
  const sampling::EventNames names = sampler_.event_names();
  sampling::RawKinds kinds{.has_durations = context_.request.off_cpu,
                           .heap = context_.request.heap};
  while (kinds.events.size() < names.size()) kinds.events.add({true, true});
  ProfileBuilder example;
  sampling::RowExpander(example, example.profile(), session_.wait_marks(), {})
      .add_metrics(kinds, names, context_.options.sampling());
  const auto& metrics = example.profile().metrics;
  context_.keeper.rehearse({metrics.begin(), metrics.end()});
}

void LiveSamples::tend(const Stopwatch& stopwatch) {
  const std::chrono::milliseconds now = stopwatch.elapsed();
  // Not sooner, so that a short program runs undisturbed.
  if (now > kLongestInMemory / 2) session_.maps().read_kernel_symbols_if_used();
  if (now - last_set_aside_ >= kLongestInMemory || session_.samples().size() >= kMostRowsInMemory) {
    sampler_.book(Sampler::Booking::overdue);
    set_aside();
    last_set_aside_ = now;
  }
  if (feed_) feed_watcher(now);
  if (context_.keeper.is_busy() || stopwatch.is_over()) return;
  if (Stopwatch::take_request_for_snapshot()) {
    context_.keeper.start_snapshot(so_far());
  } else if (interval_end_ && now >= *interval_end_) {
    write_interval(now);
  }
}

void LiveSamples::set_aside() {
  sampling::RawRows rows = session_.samples().take();
  if (rows.is_empty()) return;
  store_.add(rows);
  Profile draft = session_.draft(rows, sampler_.event_names());
  context_.keeper.note_down(draft, context_.diagnostics);
  if (feed_) feed_->add(std::move(rows));
}

void LiveSamples::feed_watcher(std::chrono::milliseconds now) {
  feed_->send_if_named(sampler_.event_names(), context_.diagnostics);
  if (!feed_->is_due(now)) return;
  feed_->start_update(now, [this] {
    sampler_.book(Sampler::Booking::overdue);
    set_aside();
    sampler_.sketch();
    return session_.samples().take();
  });
}

void LiveSamples::write_interval(std::chrono::milliseconds now) {
  if (context_.keeper.start_interval(so_far())) {
    store_ = RowStore(context_.keeper.folder());
    sampler_.start_interval();
  }
  // Ends that were missed, while the last file was still being written, are passed over.
  const std::chrono::milliseconds interval = *context_.request.every;
  interval_end_ = (now / interval + 1) * interval;
}

RecordedSamples LiveSamples::so_far() {
  sampler_.collect();
  sampler_.book(Sampler::Booking::all);
  set_aside();
  session_.maps().await_kernel_symbols();  // a fork would lack the thread that reads them
  if (feed_) feed_->await_names();
  return std::bind_front(&LiveSamples::read, this);
}

void LiveSamples::finish() {
  Stopwatch::ignore_ctrl_c();
  feed_.reset();
  sampler_.close();
  set_aside();
  closing_rows_ = session_.samples().take();
  context_.keeper.write_last(std::bind_front(&LiveSamples::read, this));
}

RecordedProfile LiveSamples::read(Needs needs, RowPlace rows) {
  // A copy of the process must not add to the store, whose file it shares.
  if (!closing_rows_) {
    sampler_.close();
    closing_rows_ = session_.samples().take();
  }
  const auto all_rows = [this](const std::function<void(sampling::RawRows&)>& visit) {
    store_.for_each(visit);
    visit(*closing_rows_);
  };
  Diagnostics diagnostics = context_.diagnostics;
  sampler_.report(diagnostics);
  const bool leaves_rows = needs.timeline && rows == RowPlace::may_stay_stored;
  if (leaves_rows) needs.timeline = false;
  auto builder = std::make_unique<ProfileBuilder>(needs);
  RowSource source = session_.fill(*builder, all_rows, sampler_.event_names(), diagnostics);
  RecordedProfile recorded{.diagnostics = std::move(diagnostics)};
  if (leaves_rows) {
    recorded.stored_rows = std::make_shared<StoredRows>(std::move(builder), std::move(source));
    recorded.profile = recorded.stored_rows->stand_ins();
  } else {
    recorded.profile = std::move(*builder).finish();
  }
  return recorded;
}

}  // namespace flamekit
