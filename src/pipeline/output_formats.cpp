#include "pipeline/output_formats.h"

#include <fmt/format.h>

#include "formats/interchange/firefox/writer.h"
#include "formats/interchange/folded/writer.h"
#include "formats/interchange/otlp/writer.h"
#include "formats/interchange/parquet/writer.h"
#include "formats/interchange/pprof/writer.h"
#include "formats/interchange/speedscope/writer.h"
#include "formats/native/callgrind/writer.h"
#include "formats/own/flame/writer.h"
#include "formats/perf/perf_script/writer.h"
#include "formats/traces/chrome_trace/writer.h"
#include "formats/traces/ctf/writer.h"
#include "formats/traces/fxt/writer.h"
#include "pipeline/named.h"
#include "query/writer.h"
#include "render/dot.h"
#include "render/page/writer.h"
#include "render/svg/writer.h"

namespace flamekit {
namespace {

// An extension comes before any that it ends in.
constexpr OutputFormat kOutputFormats[] = {
    {"svg", ".svg", "an interactive flame graph", kSvgWriter},
    {"html", ".html .htm", "a page in which to explore it, which is also an input", kPageWriter,
     Content::text, nullptr, write_streamed_page},
    {"dot", ".dot", "a call graph for Graphviz", kDotWriter},
    {"folded", ".folded", "folded stacks: root;…;leaf weight", folded::kWriter},
    {"folded-diff", "", "folded stacks with two weights, before and after", folded::kDiffWriter},
    {"flame", ".flame", "flamekit's own format, which loses nothing", flame::kWriter,
     Content::binary, nullptr, flame::write_streamed},
    {"pprof", ".pb .pprof", "pprof protobuf", pprof::kWriter, Content::binary},
    {"otlp", ".otlp", "OpenTelemetry profiles as protobuf", otlp::kWriter, Content::binary},
    {"otlp-json", ".otlp.json", "OpenTelemetry profiles as JSON", otlp::kJsonWriter},
    {"speedscope", ".speedscope.json", "speedscope JSON", speedscope::kWriter},
    {"firefox", ".firefox.json", "Firefox Profiler JSON", firefox::kWriter},
    {"chrome-trace", ".json", "Chrome Trace Event JSON", chrome_trace::kWriter},
    {"fxt", ".fxt", "Fuchsia Trace Format", fxt::kWriter, Content::binary},
    {"ctf", ".ctf", "a Common Trace Format folder", ctf::kWriter, Content::binary,
     ctf::is_written_trace},
    {"perf-script", ".perf", "perf script text, which FlameScope reads", perf_script::kWriter},
    {"callgrind", ".callgrind", "a callgrind call graph, for KCachegrind", callgrind::kWriter},
    {"sqlite", ".sqlite .sqlite3 .db", "an SQLite database with the tables of `query`",
     query::kSqliteWriter, Content::binary},
    {"parquet", ".parquet", "a Parquet table, for DuckDB or Spark", parquet::kWriter,
     Content::binary},
};

}  // namespace

std::span<const OutputFormat> output_formats() { return kOutputFormats; }

const OutputFormat& output_format_named(std::string_view name) {
  return find_named(output_formats(), name, "output format");
}

const OutputFormat& output_format_for_path(std::string_view path) {
  std::string name = to_lower(without_compression_extension(path));
  while (name.ends_with('/')) name.pop_back();
  std::vector<std::string_view> extensions;
  for (const OutputFormat& format : kOutputFormats) {
    for (std::string_view rest = format.extensions; !rest.empty();) {
      if (name.ends_with(extensions.emplace_back(take_word(rest)))) return format;
    }
  }
  throw UsageError(
      fmt::format("{}: cannot tell the format from this name; pass --to, or end it in one of: {}",
                  path, join(extensions, " ")));
}

}  // namespace flamekit
