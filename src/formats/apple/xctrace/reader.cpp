#include "formats/apple/xctrace/reader.h"

#include "base/text.h"
#include "formats/apple/xctrace/bundle.h"
#include "formats/apple/xctrace/table_reader.h"

namespace flamekit::xctrace {
namespace {

constexpr std::string_view kTablesRoot = "<trace-query-result";
constexpr std::string_view kContentsRoot = "<trace-toc";

struct Root {
  size_t offset = 0;
  bool is_contents = false;
  bool has_preamble = false;
};

std::optional<Root> find_root(std::string_view head) {
  constexpr size_t kMostPreambleBytes = 8192;
  bool has_preamble = false;
  for (std::string_view rest = head.substr(0, kMostPreambleBytes); !rest.empty();) {
    std::string_view line = trim(take_line(rest));
    if (line.starts_with("<?xml")) take_until(line, '>');
    line = trim_left(line);
    if (line.starts_with(kTablesRoot) || line.starts_with(kContentsRoot)) {
      return Root{static_cast<size_t>(line.data() - head.data()), line.starts_with(kContentsRoot),
                  has_preamble};
    }
    has_preamble |= !line.empty();
  }
  return std::nullopt;
}

Confidence recognise(std::string_view head) {
  return find_root(head) ? Confidence::certain : Confidence::none;
}

[[noreturn]] void refuse_contents(const ReadContext& context, XmlScanner& scanner) {
  const std::vector<ProfileTable> tables = find_profile_tables(scanner);
  if (tables.empty()) context.fail({}, kNoProfileTable);
  context.fail({},
               "this is a recording's table of contents, which has no samples; give flamekit the "
               ".trace bundle, or export them: " +
                   export_command("FILE.trace", tables.front()));
}

void read(ReadContext& context) {
  const std::optional<Root> root = find_root(context.input.head());
  if (!root) {
    context.fail({},
                 "this is not xctrace's XML, which starts with <trace-query-result>; make it "
                 "with: " +
                     export_command("FILE.trace"));
  }
  if (root->has_preamble) context.diagnostics.report(kPreamble, Place::line(1));
  XmlScanner scanner(context.input, context.options.block_bytes, root->offset);
  if (root->is_contents) refuse_contents(context, scanner);
  read_tables(context, scanner);
}

}  // namespace

const Reader kReader{recognise, read, Content::text, open_bundle};

}  // namespace flamekit::xctrace
