#include "pipeline/detection.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/json_reader.h"
#include "base/text.h"
#include "io/transcode.h"
#include "pipeline/unread_formats.h"

namespace flamekit {
namespace {

constexpr Reason kGuessedFormat{Severity::warning, "guessed-format",
                                "this may be no profile, as nothing in it marks a format",
                                "if it is one, name the format with --from"};
constexpr Reason kUnlikeFormat{Severity::warning, "unlike-format",
                               "the input does not look like the format that it was read as",
                               "check --from, or leave it out"};
constexpr Reason kMostlyOtherText{Severity::warning, "mostly-other-text",
                                  "most of the input is not part of a profile",
                                  "check that this is the right file"};

[[noreturn]] void refuse(const Input& input, std::string_view cause_and_cure) {
  if (const auto fault = input.fault()) {
    throw Error(
        fmt::format("{}: {}, and nothing before that can be read; copy or download the file again",
                    describe_place(input.name(), Place::byte(fault->offset)), fault->cause));
  }
  throw Error(fmt::format("{}: {}", input.name(), cause_and_cure));
}

void refuse_if_unread(const Input& input, std::string_view head) {
  if (const auto message = describe_unread(head, input.name())) refuse(input, *message);
}

std::string describe_unknown(std::string_view head) {
  std::string_view lines = head.substr(std::min(head.find_first_not_of("\r\n"), head.size()));
  const std::string content = looks_like_text(head)
                                  ? "it starts with " + excerpt(take_line(lines))
                                  : "it is binary data, or UTF-16 without a byte-order mark";
  return content + "; `flamekit formats` lists them, and --from names one";
}

bool has_no_break_space_outside_strings(std::string_view json) {
  bool is_in_string = false;
  for (size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '\\') {
      ++at;
    } else if (json[at] == '"') {
      is_in_string = !is_in_string;
    } else if (!is_in_string && json.substr(at).starts_with(kNoBreakSpace)) {
      return true;
    }
  }
  return false;
}

// Only text that shows one in its head pays for looking for more.
void undo_no_break_spaces(Input& input, const InputFormat* named) {
  const std::string_view head = input.head();
  if (!contains(head, kNoBreakSpace) || !looks_like_text(head)) return;
  if (starts_like_json(head) && !has_no_break_space_outside_strings(head)) return;
  const InputFormat* const format = named != nullptr ? named : recognise_format(head).format;
  const bool keeps_them = format != nullptr && (format->reader.keeps_no_break_spaces ||
                                                format->reader.content == Content::binary);
  if (!keeps_them) input.blank_no_break_spaces();
}

// A prompt, a comment or Markdown's fence. The readers of other text pass over these themselves.
void pass_over_text_above_json(Input& input, Diagnostics& diagnostics) {
  constexpr int kMostLines = 4;
  const std::string_view head = input.head();
  std::string_view rest = head;
  for (int line = 0; line < kMostLines && !starts_like_json(rest); ++line) take_line(rest);
  if (rest.size() == head.size() || !starts_like_json(rest) || !looks_like_text(head)) return;
  const InputFormat* format = recognise_format(rest).format;
  if (format == nullptr || format == recognise_format(head).format) return;
  std::string above(head.size() - rest.size(), '\0');
  input.read(above);
  std::string_view lines = above;
  diagnostics.report(kPreamble, Place::line(1), excerpt(take_line(lines)));
}

// A crash or a timeout comes at the end of a log. Only text that would be refused pays for this.
Recognition recognise_deep_in_log(Input& input) {
  constexpr size_t kMostBytes = size_t{16} << 20;
  constexpr size_t kStep = size_t{48} << 10;
  constexpr size_t kOverlap = size_t{16} << 10;
  constexpr std::string_view kPrintedInLogs[] = {"jstack",       "gdb",         "goroutine",
                                                 "faulthandler", "pstats-text", "java-exceptions"};
  if (!looks_like_text(input.head())) return {};
  const std::string_view text = input.peek(kMostBytes);
  for (size_t start = kStep; start + kOverlap < text.size(); start += kStep) {
    std::string_view part = text.substr(start, kStep + kOverlap);
    take_line(part);
    for (const std::string_view name : kPrintedInLogs) {
      const InputFormat& format = input_format_named(name);
      const Confidence confidence = format.reader.recognise(part);
      const Confidence needed = format.is_last_resort ? Confidence::plausible : Confidence::certain;
      if (confidence >= needed) return {&format, confidence};
    }
  }
  return {};
}

FormatChoice take_users_format(const InputFormat& format, std::string_view head) {
  // A drop-in script's own reader has no way to tell.
  if (format.reader.recognise == nullptr) return {format, Confidence::certain, true};
  const Confidence confidence = confidence_of(format, head);
  const Recognition other = confidence == Confidence::none ? recognise_format(head) : Recognition();
  return {format, confidence, true,
          other.confidence > Confidence::doubtful ? other.format : nullptr};
}

bool has_skipped(const Diagnostics& diagnostics) {
  return std::ranges::any_of(diagnostics.entries(), [](const Diagnostic& entry) {
    return entry.reason.severity == Severity::skipped;
  });
}

uint64_t unused_lines(const ReadContext& context) {
  uint64_t lines = context.lines.passed_over;
  for (const Diagnostic& entry : context.diagnostics.entries()) {
    const bool is_unused =
        entry.reason.severity == Severity::skipped || entry.reason.code == kPreamble.code;
    // A saved profile repeats what was said of the lines of its own input.
    if (is_unused && !entry.restored_words && entry.first_place.kind == Place::Kind::line)
      lines += entry.count;
  }
  return lines;
}

// Any text has a few lines that pass for a frame with a weight, but seldom for a call.
bool has_calls(const Profile& profile) { return profile.stacks.greatest_depth() > 1; }

void judge_share_used(const FormatChoice& choice, const ReadContext& context) {
  const Profile& profile = context.profile.profile();
  const uint64_t used = context.lines.used;
  const uint64_t unused = unused_lines(context);
  // A tenth is enough, unless neither the text nor the result has any sign of a profile.
  const uint64_t most_unused = choice.confidence == Confidence::none && !has_calls(profile) ? 1 : 9;
  if (unused <= most_unused * std::max<uint64_t>(used, 1)) return;
  // The readers of other formats do not count, and an empty result has a message of its own.
  if (profile.is_empty() ? has_skipped(context.diagnostics) : used == 0) return;

  const std::string share =
      fmt::format("only {} of {} lines read as {}", used, used + unused, choice.format.name);
  const bool has_backing =
      choice.is_users ? choice.rival == nullptr : choice.confidence == Confidence::certain;
  if (!has_backing || !has_calls(profile)) {
    const std::string cure =
        choice.rival != nullptr
            ? fmt::format("it looks like {}, so leave out --from", choice.rival->name)
        : has_calls(profile)
            ? fmt::format("to read those all the same, pass --from {}", choice.format.name)
            : "check that this is the right file";
    refuse(context.input, fmt::format("not a profile in a known format: {}; {}", share, cure));
  }
  if (!choice.is_users && !has_skipped(context.diagnostics)) {
    context.diagnostics.report(kMostlyOtherText, {}, share);
  }
}

}  // namespace

bool is_blank_input(std::string_view head) {
  constexpr size_t kMostBlanks = 4096;  // a longer head may not be the whole input
  return head.size() < kMostBlanks && head.find_first_not_of(" \t\r\n") == kNotFound;
}

Recognition recognise_pasted(Input& input, Diagnostics& diagnostics) {
  undo_no_break_spaces(input, nullptr);
  pass_over_text_above_json(input, diagnostics);
  return recognise_format(input.head());
}

FormatChoice choose_format(Input& input, const InputFormat* named, Diagnostics& diagnostics) {
  undo_no_break_spaces(input, named);
  pass_over_text_above_json(input, diagnostics);
  const std::string_view head = input.head();
  if (is_blank_input(head)) {
    refuse(input, "the input is empty; check that the profiler ran and wrote something");
  }
  if (named != nullptr) {
    const FormatChoice choice = take_users_format(*named, head);
    if (choice.confidence == Confidence::none) refuse_if_unread(input, head);
    return choice;
  }
  Recognition found = recognise_format(head);
  if (found.confidence < Confidence::certain) refuse_if_unread(input, head);
  if (found.format == nullptr) found = recognise_deep_in_log(input);
  if (found.format == nullptr)
    refuse(input, "not a profile in a known format: " + describe_unknown(input.head()));
  return {*found.format, found.confidence};
}

void judge_choice(const FormatChoice& choice, const ReadContext& context) {
  const Profile& profile = context.profile.profile();
  judge_share_used(choice, context);
  if (profile.is_empty()) return;
  if (!choice.is_users && choice.confidence == Confidence::doubtful) {
    context.diagnostics.report(kGuessedFormat, {},
                               fmt::format("it was read as {}", choice.format.name));
  } else if (choice.rival != nullptr) {
    context.diagnostics.report(kUnlikeFormat, {},
                               fmt::format("it looks like {}", choice.rival->name));
  } else if (choice.confidence == Confidence::none && !has_calls(profile)) {
    context.diagnostics.report(kUnlikeFormat);
  }
}

}  // namespace flamekit
