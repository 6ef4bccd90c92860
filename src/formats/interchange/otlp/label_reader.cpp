#include "formats/interchange/otlp/label_reader.h"

#include "base/text.h"
#include "formats/interchange/otlp/conventions.h"
#include "symbols/build_id.h"

namespace flamekit::otlp {
namespace {

// False if the label is not about the thread.
bool tell_thread(const Label& label, ThreadInfo& thread) {
  const auto fill_id = [&](int64_t& slot) {
    slot = parse_integer<int64_t>(label.value).value_or(kUnknownTaskId);
    return slot != kUnknownTaskId;
  };
  const auto fill_name = [&](std::string_view& slot) {
    slot = label.value;
    return true;
  };
  if (label.key == keys::kThreadId) return fill_id(thread.tid);
  if (label.key == keys::kProcessId) return fill_id(thread.pid);
  if (label.key == keys::kThreadName) return fill_name(thread.name);
  return label.key == keys::kProcessName && fill_name(thread.process_name);
}

}  // namespace

Sample LabelReader::labelled(const SampleMessage& sample) {
  const auto [entry, is_new] = known_.try_emplace({sample.link, sample.attributes});
  if (is_new) entry->second = resolve(sample);
  return entry->second;
}

Sample LabelReader::resolve(const SampleMessage& sample) {
  std::vector<const Label*> labels = outer_;
  for (const Index index : sample.attributes) labels.push_back(&tables_.label(index));
  HashMap<std::string_view, size_t> innermost;
  for (size_t i = 0; i < labels.size(); ++i) innermost[labels[i]->key] = i;

  ThreadInfo thread;
  TagSetId tags = kNoTags;
  for (size_t i = 0; i < labels.size(); ++i) {
    const Label& label = *labels[i];
    if (label.key.empty() || innermost[label.key] != i || tell_thread(label, thread)) continue;
    tags = profile_.tag(tags, label.tag());
  }
  return {.track = profile_.thread(thread), .tags = add_link(tags, sample.link)};
}

// An id of zeros is none.
TagSetId LabelReader::add_link(TagSetId tags, Index index) {
  const Link& link = tables_.at(tables_.dictionary().links, index, "link");
  for (const auto& [key, id] :
       {std::pair(keys::kTraceId, &link.trace.bytes), std::pair(keys::kSpanId, &link.span.bytes)}) {
    if (id->find_first_not_of('\0') != kNotFound) tags = profile_.tag(tags, {key, to_hex(*id)});
  }
  return tags;
}

}  // namespace flamekit::otlp
