// The messages in a file. It holds one, or several in a row, or lines of JSON. Or else, as the
// Collector's file exporter writes them, each follows its size and may be compressed by itself.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "formats/interchange/otlp/message.h"
#include "formats/reader.h"

namespace flamekit::otlp {

// Four bytes, the highest first.
inline constexpr size_t kSizeBytes = 4;

// Nothing if `bytes` do not start with a size. No message starts with so low a byte.
std::optional<uint32_t> leading_size(std::string_view bytes);

using MessageVisitor = std::function<void(const ProfilesData& data, Place place)>;

// Reports damage, and also visits what was whole of a damaged message.
void for_each_message(ReadContext& context, const MessageVisitor& visit);

}  // namespace flamekit::otlp
