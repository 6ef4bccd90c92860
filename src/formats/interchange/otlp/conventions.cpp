#include "formats/interchange/otlp/conventions.h"

#include <fmt/format.h>

#include <cmath>

#include "base/module_kind.h"
#include "base/text.h"

namespace flamekit::otlp {
namespace {

constexpr std::string_view kKernelType = "kernel";
constexpr std::string_view kNativeType = "native";
constexpr std::string_view kUnknownJitType = "jit";  // the conventions allow types of one's own

struct Language {
  std::string_view type;
  FrameKind kind;
  std::string_view extensions;  // of its source files
  bool has_runtime = true;
};

constexpr Language kLanguages[] = {
    {"cpython", FrameKind::user, ".py"},
    {"ruby", FrameKind::user, ".rb"},
    {"php", FrameKind::user, ".php"},
    {"perl", FrameKind::user, ".pl .pm"},
    {"jvm", FrameKind::jit, ".java .kt .scala"},
    {"v8js", FrameKind::jit, ".js .mjs .cjs .ts"},
    {"dotnet", FrameKind::jit, ".cs .fs"},
    {"beam", FrameKind::jit, ".erl .ex"},
    {"luajit", FrameKind::jit, ".lua"},
    {"go", FrameKind::user, ".go", false},
    {"rust", FrameKind::user, ".rs", false},
};

bool is_written_in(const Language& language, const FrameInfo& frame) {
  if (frame.kind != language.kind) return false;
  if (language.has_runtime && frame.module == language.type) return true;
  for (std::string_view rest = language.extensions; !rest.empty();) {
    if (frame.file.ends_with(take_word(rest))) return true;
  }
  return false;
}

}  // namespace

bool is_of_resource(std::string_view key) {
  return starts_with_any(key, {"service.", "deployment.", "host.", "os.", "process.", "container.",
                               "k8s.", "cloud.", "faas.", "telemetry."});
}

void apply_frame_type(std::string_view type, FrameInfo& frame) {
  if (type == kKernelType) frame.kind = FrameKind::kernel;
  if (type == kUnknownJitType) frame.kind = FrameKind::jit;
  const auto* const language = std::ranges::find(kLanguages, type, &Language::type);
  if (language == std::end(kLanguages) || !language->has_runtime) return;
  frame.kind = language->kind;
  if (frame.module.empty()) frame.module = is_script_file(frame.file) ? frame.file : language->type;
}

std::string_view frame_type_of(const FrameInfo& frame) {
  if (frame.kind == FrameKind::kernel) return kKernelType;
  for (const Language& language : kLanguages) {
    if (is_written_in(language, frame)) return language.type;
  }
  if (frame.kind == FrameKind::jit) return kUnknownJitType;
  return frame.address != 0 ? kNativeType : "";
}

std::optional<std::string> from_hex(std::string_view text) {
  if (text.size() % 2 != 0) return std::nullopt;
  std::string bytes;
  for (; !text.empty(); text.remove_prefix(2)) {
    const std::optional<uint8_t> byte = parse_integer<uint8_t>(text.substr(0, 2), 16);
    if (!byte) return std::nullopt;
    bytes += static_cast<char>(*byte);
  }
  return bytes;
}

std::string spell_real(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  return fmt::format("{}", value);
}

std::optional<double> read_real(std::string_view text) {
  for (const double special : {std::nan(""), HUGE_VAL, -HUGE_VAL}) {
    if (text == spell_real(special)) return special;
  }
  return parse_real(text);
}

}  // namespace flamekit::otlp
