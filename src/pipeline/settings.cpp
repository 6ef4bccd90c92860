#include "pipeline/settings.h"

#include <fmt/format.h>

#include "base/text.h"
#include "pipeline/output_formats.h"

namespace flamekit {
namespace {

constexpr Reason kIdleOption{Severity::note, "idle-option", "an option does not apply", ""};

// Such as `svg, html`, or empty if most outputs take the setting.
std::string outputs_taking(Setting setting) {
  std::vector<std::string_view> names;
  for (const OutputFormat& format : output_formats()) {
    if (format.writer.takes.has(setting)) names.push_back(format.name);
  }
  return names.size() * 2 > output_formats().size() ? "" : join(names, ", ");
}

}  // namespace

Settings settings_in(const GivenOptions& given) {
  Settings settings;
  for (const GivenOption& option : given) settings.add(option.setting);
  return settings;
}

void report_idle_options(const GivenOptions& given, Settings taken, std::string_view output,
                         Diagnostics& diagnostics) {
  std::vector<std::string> idle;
  for (const auto& [flag, setting] : given) {
    if (taken.has(setting)) continue;
    const std::string others = outputs_taking(setting);
    idle.push_back(others.empty() ? std::string(flag) : fmt::format("{} (for {})", flag, others));
  }
  if (idle.empty()) return;
  Diagnostics all;  // of no file, so that the note names none
  all.append(diagnostics);
  all.report(kIdleOption, {}, fmt::format("{} ignores {}", output, join(idle, ", ")));
  diagnostics = std::move(all);
}

}  // namespace flamekit
