#include "names/shorten.h"

#include "base/text.h"
#include "base/unicode.h"
#include "names/qualified_name.h"

namespace flamekit {
namespace {

constexpr std::string_view kEllipsis = "…";

std::string_view last_two_scopes(const QualifiedName& name) {
  return name.tails[name.tails.size() - std::min<size_t>(name.tails.size(), 2)];
}

// At most `count` scopes, and never the function itself.
std::string first_scopes(const QualifiedName& name, size_t count) {
  std::string_view scopes = name.tails.front();
  scopes.remove_suffix(name.tails[std::min(count, name.tails.size() - 1)].size());
  return collapse_arguments(scopes.substr(0, scopes.find_last_not_of(":;./") + 1), "");
}

bool starts_with_domain(std::string_view name) {
  take_prefix(name, "L");
  const std::string_view first = name.substr(0, name.find_first_of("./"));
  return first == "com" || first == "org" || first == "io" || first == "net";
}

}  // namespace

std::vector<std::string> shorter_names(std::string_view name) {
  std::vector<std::string> forms;
  size_t columns = column_width(name);
  const auto offer = [&](std::string_view form) {
    const size_t width = column_width(form);
    if (width == 0 || width >= columns) return;
    forms.emplace_back(form);
    columns = width;
  };

  // As in `[wait: lock]`.
  if (std::string_view rest = name; take_prefix(rest, "[wait: ") && take_suffix(rest, "]")) {
    offer(rest);
    return forms;
  }
  take_module(name);
  offer(name);
  const std::string collapsed = collapse_arguments(name, kEllipsis);
  const QualifiedName parts(collapsed);
  if (!parts.location.empty() && parts.tails.front() != base_name(parts.location)) {
    offer(std::string(parts.tails.front()) + " (" + std::string(base_name(parts.location)) + ")");
  }
  offer(parts.tails.front());
  offer(last_two_scopes(parts));
  offer(collapse_arguments(last_two_scopes(parts), ""));
  const std::string bare = collapse_arguments(parts.tails.back(), "");
  offer(bare);
  offer(std::string_view(bare).substr(0, bare.find(" [clone")));
  return forms;
}

std::string shortened_to_width(std::string_view name, size_t columns) {
  std::string best(name);
  if (column_width(best) <= columns) return best;
  for (std::string& form : shorter_names(name)) {
    best = std::move(form);
    if (column_width(best) <= columns) break;
  }
  return cut_to_width(best, columns);
}

std::string compact_name(std::string_view name) {
  take_module(name);
  const std::string collapsed = collapse_arguments(name, kEllipsis);
  std::string compact = collapse_arguments(last_two_scopes(QualifiedName(collapsed)), "");
  return compact.empty() ? std::string(name) : compact;
}

std::string package_of(std::string_view name) {
  const std::string_view module = take_module(name);
  const std::string collapsed = collapse_arguments(name, kEllipsis);
  const QualifiedName parts(collapsed);
  if (!parts.location.empty()) {
    return std::string(
        parts.location.substr(0, parts.location.find(':', std::string_view("node:").size())));
  }
  const std::string_view whole = parts.tails.front();
  if (starts_with_domain(whole)) return first_scopes(parts, 2);
  // A Go import path runs to the first dot after its last slash.
  if (const size_t slash = whole.rfind('/'); slash != kNotFound && !contains(whole, ":")) {
    if (slash + 1 < whole.size() && is_lower(whole[slash + 1])) {
      return collapse_arguments(whole.substr(0, whole.find('.', slash)), "");
    }
  }
  return parts.tails.size() > 1 ? first_scopes(parts, 1) : std::string(module);
}

}  // namespace flamekit
