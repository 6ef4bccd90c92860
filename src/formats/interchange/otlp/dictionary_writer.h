// Fills a message's dictionary as the format demands: each table starts with its empty entry, and
// has no entry twice and none that is unused.
#pragma once

#include "base/string_table.h"
#include "formats/interchange/otlp/protobuf_codec.h"
#include "model/describe.h"

namespace flamekit::otlp {

class DictionaryWriter {
 public:
  DictionaryWriter();

  Index text(std::string_view text);
  Index attribute(const TagInfo& tag);

  Index add(MappingMessage entry) { return add_to(tables_.mappings, mappings_, std::move(entry)); }
  Index add(Location entry) { return add_to(tables_.locations, locations_, std::move(entry)); }
  Index add(FunctionMessage entry) { return add_to(tables_.functions, functions_, entry); }
  Index add(Link entry) { return add_to(tables_.links, links_, std::move(entry)); }
  Index add(StackMessage entry) { return add_to(tables_.stacks, stacks_, std::move(entry)); }

  DictionaryMessage finish() && { return std::move(tables_); }

 private:
  // An entry is known by its encoding. That of the empty entry is the empty string, whose id is 0.
  template <class Entry>
  static Index add_to(std::vector<Entry>& table, StringTable& encodings, Entry entry) {
    const uint32_t index = index_of(encodings.intern(ProtobufEncoder::encode(entry)));
    if (index == table.size()) table.push_back(std::move(entry));
    return static_cast<Index>(index);
  }

  DictionaryMessage tables_;
  StringTable strings_;
  StringTable mappings_;
  StringTable locations_;
  StringTable functions_;
  StringTable links_;
  StringTable attributes_;
  StringTable stacks_;
};

// For a resource or a scope, whose attributes stand outside the dictionary.
KeyValue<AnyValue> plain_attribute(const TagInfo& tag);

}  // namespace flamekit::otlp
