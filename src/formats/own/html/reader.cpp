#include "formats/own/html/reader.h"

#include "base/base64.h"
#include "base/text.h"
#include "formats/own/flame/reader.h"
#include "formats/own/html/markers.h"

namespace flamekit::html {
namespace {

Confidence recognise(std::string_view head) {
  const bool is_ours =
      trim_left(head).starts_with("<!") && contains(head.substr(0, 1024), kGeneratorTag);
  return is_ours ? Confidence::certain : Confidence::none;
}

void read(ReadContext& context) {
  const std::string page = context.input.read_all();
  const size_t start = page.find(kProfileTag);
  if (start == kNotFound)
    context.fail({}, "the page holds no profile, so it may be cut off; copy it again");
  Input embedded =
      Input::from_bytes(decode_base64(std::string_view(page).substr(start + kProfileTag.size())),
                        context.input.name(), context.input.limits());
  ReadContext inner{embedded, context.profile, context.diagnostics, context.options};
  flame::kReader.read(inner);
  embedded.read_all();  // the checksum comes last
  if (const auto fault = embedded.fault(); fault && !context.diagnostics.has(kCutOff)) {
    context.diagnostics.report(kDamaged, Place::byte(start), fault->cause);
  }
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::html
