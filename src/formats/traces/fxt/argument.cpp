#include "formats/traces/fxt/argument.h"

#include <fmt/format.h>

#include <cmath>

namespace flamekit::fxt {

std::optional<Weight> Argument::number() const {
  switch (type) {
    case ArgumentType::int32:
    case ArgumentType::int64: return Weight(static_cast<int64_t>(bits));
    case ArgumentType::uint32:
    case ArgumentType::uint64: return Weight::from_digits(bits, 0);
    case ArgumentType::real: {
      const auto real = std::bit_cast<double>(bits);
      return std::isfinite(real) ? std::optional(Weight::from_double(real)) : std::nullopt;
    }
    default: return std::nullopt;
  }
}

Argument read_argument(const Provider& provider, ByteReader& record) {
  ByteReader start = record;
  skip_argument(record);
  ByteReader fields = start.record(record.offset() - start.offset());

  const auto header = fields.read<uint64_t>();
  Argument argument{.type = argument_bits::kType.of(header),
                    .name = provider.string(argument_bits::kName.of(header), fields)};
  const uint32_t small_value = argument_bits::kValue.of(header);
  switch (argument.type) {
    case ArgumentType::int32:
      argument.bits = static_cast<uint64_t>(int64_t{static_cast<int32_t>(small_value)});
      break;
    case ArgumentType::uint32: argument.bits = small_value; break;
    case ArgumentType::boolean: argument.bits = small_value & 1; break;
    case ArgumentType::string:
      argument.text = provider.string(argument_bits::kString.of(header), fields);
      break;
    case ArgumentType::int64:
    case ArgumentType::uint64:
    case ArgumentType::real:
    case ArgumentType::pointer:
    case ArgumentType::object_id: argument.bits = fields.read<uint64_t>(); break;
    default: break;
  }
  return argument;
}

TagSetId add_tag(TagMaker& tags, TagSetId rest, const Argument& argument) {
  const auto tag = [&](std::string_view value, TagKind kind) {
    return tags.tag(rest, {argument.name, value, kind});
  };
  const uint64_t bits = argument.bits;
  switch (argument.type) {
    case ArgumentType::int32:
    case ArgumentType::int64:
      return tag(std::to_string(static_cast<int64_t>(bits)), TagKind::integer);
    case ArgumentType::uint32:
    case ArgumentType::uint64:
    case ArgumentType::object_id: return tag(std::to_string(bits), TagKind::integer);
    case ArgumentType::real:
      return tag(fmt::format("{}", std::bit_cast<double>(bits)), TagKind::real);
    case ArgumentType::string: return tag(argument.text, TagKind::text);
    case ArgumentType::pointer: return tag(fmt::format("{:#x}", bits), TagKind::text);
    case ArgumentType::boolean: return tag(bits != 0 ? "true" : "false", TagKind::boolean);
    default: return tag("null", TagKind::json);
  }
}

}  // namespace flamekit::fxt
