// Shares out a row's thread and labels: its process and service go to a resource, a trace's ids to
// a link, and the rest to the sample's attributes.
#pragma once

#include "formats/interchange/otlp/dictionary_writer.h"
#include "formats/writer.h"

namespace flamekit::otlp {

class LabelWriter {
 public:
  // Rows that come out alike get the same id.
  enum class LabelsId : uint32_t {};

  struct Labels {
    size_t resource = 0;
    std::vector<Index> attributes;
    Index link = 0;
  };

  LabelWriter(const WriteContext& context, DictionaryWriter& dictionary)
      : context_(context), dictionary_(dictionary) {}

  LabelsId id_of(TrackId track, TagSetId tags);
  const Labels& operator[](LabelsId id) const { return labels_[id]; }

  // There is at least one.
  std::vector<Resource> take_resources();

 private:
  Labels share_out(TrackId track, TagSetId tags);
  size_t add_resource(std::vector<TagInfo> tags);
  bool is_overridden(std::string_view key) const;

  const WriteContext& context_;
  DictionaryWriter& dictionary_;
  HashMap<std::tuple<TrackId, TagSetId>, LabelsId> known_;
  HashMap<std::string, LabelsId> label_ids_;
  IdVector<LabelsId, Labels> labels_;
  HashMap<std::string, size_t> resource_ids_;
  std::vector<Resource> resources_;
};

}  // namespace flamekit::otlp
