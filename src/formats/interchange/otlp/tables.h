// Looks up the entries of a message's dictionary. An index that leads nowhere is reported, and
// reads as the empty entry.
#pragma once

#include "formats/interchange/otlp/message.h"
#include "formats/reader.h"

namespace flamekit::otlp {

// An attribute, as the model has it.
struct Label {
  TagInfo tag() const { return {key, value, kind, unit}; }

  std::string key;
  std::string value;
  TagKind kind = TagKind::text;
  std::string unit;
};

class Tables {
 public:
  // `place` is the message's.
  Tables(const DictionaryMessage& dictionary, Place place, ReadContext& context);

  const DictionaryMessage& dictionary() const { return dictionary_; }
  Place place() const { return place_; }

  std::string_view text(Index index) const { return at(dictionary_.strings, index, "string"); }
  const Label& label(Index index) const { return at(labels_, index, "attribute"); }
  Label label(const KeyValue<AnyValue>& attribute) const;

  // Of the attribute with that key, or else empty.
  std::string_view value_among(const std::vector<Index>& attributes, std::string_view key) const;

  template <class Entry>
  const Entry& at(const std::vector<Entry>& table, Index index, std::string_view noun) const {
    static const Entry empty{};
    if (static_cast<size_t>(index) < table.size()) return table[static_cast<size_t>(index)];
    if (index != 0) report_missing(noun, index);
    return empty;
  }

 private:
  Label counted(Label label) const;
  void report_missing(std::string_view noun, Index index) const;

  const DictionaryMessage& dictionary_;
  Place place_;
  ReadContext& context_;
  mutable uint64_t label_bytes_ = 0;
  std::vector<Label> labels_;
};

}  // namespace flamekit::otlp
