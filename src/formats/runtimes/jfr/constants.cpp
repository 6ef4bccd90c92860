#include "formats/runtimes/jfr/constants.h"

#include "base/text.h"

namespace flamekit::jfr {
namespace {

template <class Made, class Make>
Made once_for_key(HashMap<uint64_t, Made>& known, const Value& value, Make make) {
  const std::optional<uint64_t> key = value.key();
  if (!key) return make();
  if (const auto found = known.find(*key); found != known.end()) return found->second;
  return known[*key] = make();
}

// `[[I` is `int[][]`, and `[Ljava/lang/String;` is `java.lang.String[]`.
std::string as_in_source(std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> kPrimitives[] = {
      {"B", "byte"}, {"C", "char"}, {"D", "double"}, {"F", "float"},
      {"I", "int"},  {"J", "long"}, {"S", "short"},  {"Z", "boolean"}};
  std::string brackets;
  while (take_prefix(name, "[")) brackets += "[]";
  if (!brackets.empty() && take_suffix(name, ";")) {
    take_prefix(name, "L");
  } else if (!brackets.empty()) {
    for (const auto& [letter, word] : kPrimitives) {
      if (name == letter) return std::string(word) + brackets;
    }
  }
  return replace_all(name, "/", ".") + brackets;
}

std::string class_name(const Value& java_class) { return as_in_source(java_class["name"].text()); }

}  // namespace

Trace Constants::trace(const Value& stack_trace) {
  return once_for_key(traces_, stack_trace, [&] { return make_trace(stack_trace); });
}

Trace Constants::make_trace(const Value& stack_trace) {
  const Value found = stack_trace.resolved();
  if (!found.exists()) return {.is_whole = stack_trace.key().value_or(0) == 0};

  Trace trace{.is_truncated = found["truncated"].integer() != 0};
  stack_.clear();
  found["frames"].for_each([&](const Value& frame, std::string_view spelling) {
    const auto [known, is_new] = frames_.try_emplace(spelling);
    if (is_new) known.value() = make_frame(frame);
    const bool is_missing = known->second == kNo<FrameId>;
    trace.is_whole &= !is_missing;
    stack_.push_back(is_missing ? profile_.frame({.name = kUnknownName}) : known->second);
  });
  std::reverse(stack_.begin(), stack_.end());
  trace.stack = profile_.stack(stack_);
  return trace;
}

FrameId Constants::make_frame(const Value& frame) {
  const Value method = frame["method"].resolved();
  if (!method["name"].resolved().exists()) return kNo<FrameId>;
  const std::string name = method["name"].text();
  const std::string descriptor = method["descriptor"].text();

  // async-profiler gives native code a descriptor that no method has, and its library as its class.
  if (descriptor.ends_with(")L;")) {
    if (name.empty()) return class_frame(method["type"]);  // the receiver of a virtual call
    const bool is_kernel = frame["type"].text() == "Kernel";
    return profile_.symbol_frame({.symbol = name,
                                  .module = method["type"]["name"].text(),
                                  .kind = is_kernel ? FrameKind::kernel : FrameKind::user});
  }
  const std::string owner = class_name(method["type"]);
  const std::string symbol = (owner.empty() ? name : owner + "." + name) + descriptor;
  // A method is interpreted, compiled and inlined in turn. To tell those apart would shred a graph.
  return profile_.symbol_frame(
      {.symbol = symbol,
       .symbol_kind = SymbolKind::jvm,
       .line = static_cast<uint32_t>(std::max<int64_t>(frame["lineNumber"].integer(), 0)),
       .kind = FrameKind::jit});
}

FrameId Constants::class_frame(const Value& java_class) {
  return once_for_key(classes_, java_class, [&] {
    const std::string name = class_name(java_class);
    return name.empty() ? kNo<FrameId>
                        : profile_.symbol_frame({.symbol = name, .symbol_kind = SymbolKind::jvm});
  });
}

TrackId Constants::track(const Value& thread) {
  return once_for_key(tracks_, thread, [&] {
    if (!thread.resolved().exists()) return TrackId{};
    std::string name = thread["javaName"].text();
    if (name.empty()) name = thread["osName"].text();
    int64_t tid = thread["osThreadId"].integer();
    if (tid == 0) tid = thread["javaThreadId"].integer();  // a virtual thread
    return profile_.thread({.name = name, .pid = pid_, .tid = tid});
  });
}

}  // namespace flamekit::jfr
