// Runs every fixture through what must hold for any input format. A new format only adds files:
//
//   fixtures/FORMAT/CASE.EXT        the input
//   fixtures/FORMAT/CASE.expected   its folded output, with two columns if it is differential
//   fixtures/FORMAT/CASE.notes      the codes of the reader's diagnostics, one a line, if any
//
// A fixture that is a folder cannot be cut or wrapped, so it is left to the command-line tests.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "analysis/flame_layout.h"
#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "io/transcode.h"
#include "support.h"

namespace flamekit::test {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> find_fixtures() {
  const fs::path root = data_path("fixtures");
  std::vector<std::string> found;
  for (const fs::directory_entry& folder : fs::directory_iterator(root)) {
    if (!folder.is_directory()) continue;
    for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
      const fs::path& path = file.path();
      const bool is_answer = path.extension() == ".expected" || path.extension() == ".notes";
      if (!is_answer && !path.filename().string().starts_with('.')) {
        found.push_back(path.lexically_relative(root));
      }
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

std::vector<std::string> find_file_fixtures() {
  std::vector<std::string> found = find_fixtures();
  std::erase_if(found,
                [](const std::string& name) { return is_directory(data_path("fixtures") / name); });
  return found;
}

std::string test_name(const testing::TestParamInfo<std::string>& fixture) {
  std::string name = fixture.param.substr(0, fixture.param.find('.'));
  std::replace_if(name.begin(), name.end(), std::not_fn(is_word), '_');
  return name;
}

std::string fold(LoadedProfile& loaded) {
  const Profile& profile = loaded.profile;
  const bool is_differential = profile.metrics[profile.default_metric].baseline.has_value();
  return write_as(is_differential ? "folded-diff" : "folded", loaded);
}

// All that a user would see of a run.
std::string outcome(std::string_view bytes, const ReadOptions& options = {}) {
  LoadedProfile loaded = load(bytes, {.read = options});
  std::string text = fold(loaded);
  for (const Diagnostic& entry : loaded.diagnostics.entries()) text += entry.message() + "\n";
  return text;
}

Weight sum_of_lines(std::string_view folded) {
  Weight sum;
  while (!folded.empty()) {
    std::string_view line = take_line(folded);
    sum += Weight::parse(take_last_word(line)).value_or(Weight::limit());
  }
  return sum;
}

// By metric. Negative weights count as positive, so that a part never weighs more than the whole.
std::map<std::string, Weight> magnitudes(std::string_view bytes, const InputFormat& format) {
  const Profile profile = load(bytes, {.format = &format, .needs = {.timeline = true}}).profile;
  std::map<std::string, Weight> sums;
  for (const SampleTable& table : profile.tables) {
    for (size_t i = 0; i < table.metrics.size(); ++i) {
      Weight& sum = sums[profile.metrics[table.metrics[i]].name];
      for (const Weight weight : table.weights[i]) sum += weight.magnitude();
    }
  }
  return sums;
}

bool is_plain_utf8(std::string_view bytes) {
  if (!looks_like_text(bytes)) return false;
  while (!bytes.empty()) {
    if (take_character(bytes) == kReplacementCharacter) return false;
  }
  return true;
}

constexpr bool kIsPortable = FLAMEKIT_PORTABLE != 0;

class Fixture : public testing::TestWithParam<std::string> {
 protected:
  std::string answer(std::string_view extension) const {
    const std::string name = path_.filename();
    return read_file(path_.parent_path() / name.substr(0, name.find('.')).append(extension));
  }

  const fs::path path_ = data_path("fixtures") / GetParam();
  const std::string format_ = path_.parent_path().filename();
  const std::string bytes_ = read_file(path_);
};

TEST_P(Fixture, IsRecognisedByItsContent) {
  EXPECT_EQ(load(bytes_).origins.front().format, format_);
}

TEST_P(Fixture, FoldsAsExpected) {
  LoadedProfile loaded = load(bytes_);
  std::string codes;
  for (const Diagnostic& entry : loaded.diagnostics.entries()) {
    // The answers are those of Linux. Other systems do not look for binaries.
    const std::string_view code = entry.reason.code;
    codes.append(kIsPortable && code == "binaries-unsupported" ? "binary-missing" : code) += '\n';
  }
  EXPECT_EQ(codes, answer(".notes"));
  EXPECT_EQ(fold(loaded), answer(".expected"));
}

TEST_P(Fixture, ConservesWeightInEveryView) {
  LoadedProfile loaded = load(bytes_);
  const Profile& profile = loaded.profile;
  for (const MetricId metric : listed_metrics(profile)) {
    for (const RootBy root : {RootBy::none, RootBy::name, RootBy::process, RootBy::thread}) {
      for (const bool reverse : {false, true}) {
        const ViewOptions view{profile.metrics[metric].name, root, reverse};
        SCOPED_TRACE(testing::Message() << view.metric << ", root " << static_cast<int>(root)
                                        << (reverse ? ", reversed" : ""));
        EXPECT_EQ(sum_of_lines(write_as("folded", loaded, view)), profile.total(metric));

        const CallTree tree(profile, shape_for(profile, view), reverse);
        for (const auto order : {SiblingOrder::name, SiblingOrder::weight, SiblingOrder::time}) {
          const FlameBox whole = lay_out_flames(tree, {.order = order, .least_share = 0.1}).front();
          EXPECT_EQ(whole.weight.total, profile.total(metric));
        }
      }
    }
  }
}

TEST_P(Fixture, GainsNoWeightFromBeingCutAnywhere) {
  const InputFormat& format = input_format_named(format_);
  std::map<std::string, Weight> whole = magnitudes(bytes_, format);
  for (size_t size = 0; size < bytes_.size(); ++size) {
    const std::string_view part = std::string_view(bytes_).substr(0, size);
    // A few bytes can pass for another format. Any result or Error will do, but nothing worse.
    ASSERT_NO_THROW(error_of([&] { outcome(part); })) << "cut at byte " << size;

    std::map<std::string, Weight> read;
    error_of([&] { read = magnitudes(part, format); });
    for (const auto& [metric, weight] : read) {
      if (!whole.contains(metric)) continue;  // the cut fell before the metric's name
      ASSERT_LE(weight, whole[metric]) << metric << ", cut at byte " << size;
    }
  }
}

TEST_P(Fixture, ReadsTheSameOnAnyThreadsAndBlocks) {
  const std::string expected = outcome(bytes_);
  for (const unsigned threads : {1U, 4U}) {
    for (const size_t block_bytes : {1U, 50U, 300U}) {
      EXPECT_EQ(outcome(bytes_, {.threads = threads, .block_bytes = block_bytes}), expected)
          << threads << " threads, blocks of " << block_bytes;
    }
  }
}

TEST_P(Fixture, LosesTheSameToACutInAnyBlocks) {
  constexpr size_t kCuts = 12;
  for (size_t cut = 1; cut < kCuts; ++cut) {
    const auto read = [part = bytes_.substr(0, bytes_.size() * cut / kCuts)](size_t block_bytes) {
      std::string result;
      const std::string error =
          error_of([&] { result = outcome(part, {.block_bytes = block_bytes}); });
      return result + error;
    };
    EXPECT_EQ(read(20), read(kDefaultBlockBytes)) << cut << " of " << kCuts;
  }
}

TEST_P(Fixture, ReadsTheSameHoweverItWasSaved) {
  std::map<std::string_view, std::string> variants{
      {"gzip", gzip(bytes_)}, {"zstd", zstd(bytes_)}, {"xz", xz(bytes_)}};
  if (is_plain_utf8(bytes_)) {
    const std::string lf = replace_all(bytes_, "\r\n", "\n");
    const std::string crlf = replace_all(lf, "\n", "\r\n");
    variants.insert({{"byte-order mark", "\xef\xbb\xbf" + bytes_},
                     {"UTF-16 LE", utf16_le(bytes_)},
                     {"UTF-16 BE", utf16_be(bytes_)},
                     {"CRLF", crlf},
                     {"CRLF in UTF-16 in gzip", gzip(utf16_le(crlf))},
                     {"no final newline", lf.substr(0, lf.find_last_not_of('\n') + 1)}});
  }
  const std::string expected = outcome(bytes_);
  for (const auto& [name, bytes] : variants) EXPECT_EQ(outcome(bytes), expected) << name;
}

TEST_P(Fixture, ReadsTheSameWhenPastedFromAWebPage) {
  if (!is_plain_utf8(bytes_) || input_format_named(format_).reader.content == Content::binary)
    return;
  LoadedProfile clean = load(bytes_);
  const std::string expected = fold(clean);
  // In JSON's strings and in folded names, a no-break space is itself.
  const bool keeps_names = format_.starts_with("folded") || contains(bytes_, "\":");
  std::vector pastes{replace_all(bytes_, "\n ", "\n\u00a0")};
  if (!keeps_names) {
    pastes.push_back(replace_all(bytes_, "  ", " \u00a0"));
    pastes.push_back(replace_all(bytes_, " ", "\u00a0"));
  }
  for (const std::string& paste : pastes) {
    LoadedProfile pasted = load(paste);
    EXPECT_EQ(fold(pasted), expected) << paste;
  }
}

TEST_P(Fixture, IsNotSilentlyReadByAnotherReader) {
  LoadedProfile right = load(bytes_);
  for (const InputFormat& other : input_formats()) {
    // Whether names end in numbers is the user's to say.
    // So is whether Austin's text, which is made for flamegraph.pl, is to be taken as it stands.
    const bool is_folded = format_.starts_with("folded") || format_ == "austin";
    if (other.name.starts_with("folded") && is_folded) continue;
    std::optional<LoadedProfile> wrong;
    error_of([&] { wrong = load(bytes_, {.format = &other, .strict = true}); });
    if (wrong) {
      EXPECT_EQ(fold(*wrong), fold(right)) << other.name;
    }
  }
}

TEST_P(Fixture, IsRecognisedInEveryOutput) {
  for (const OutputFormat& output : output_formats()) {
    const bool is_read = std::ranges::count(input_formats(), output.name, &InputFormat::name) > 0;
    if (!is_read || output.name == "folded-diff" || output.is_own_folder != nullptr) continue;
    LoadedProfile loaded = load(bytes_, {.needs = Needs::everything()});
    const std::string written = write_as(output.name, loaded);
    if (written.empty()) continue;
    const Recognition found = recognise_format(Input::from_bytes(written, "output").head());
    ASSERT_NE(found.format, nullptr) << output.name;
    EXPECT_GT(found.confidence, Confidence::doubtful) << output.name;
    // Folded names that all end in numbers cannot be told from a second weight.
    const std::string_view name = found.format->name;
    EXPECT_EQ(name == "folded-diff" ? "folded" : name, output.name);
  }
}

TEST_P(Fixture, TakesAnyStyleOfNamesAfterItWasSaved) {
  LoadedProfile whole = load(bytes_, {.needs = Needs::everything()});
  const std::string saved = write_as("flame", whole);
  for (const NameStyle style : {NameStyle::full, NameStyle::tidy, NameStyle::compact}) {
    LoadedProfile direct = load(bytes_, {.names = {style}});
    LoadedProfile reread = load(saved, {.names = {style}});
    EXPECT_EQ(write_as("folded", reread), write_as("folded", direct)) << static_cast<int>(style);
  }
}

INSTANTIATE_TEST_SUITE_P(All, Fixture, testing::ValuesIn(find_file_fixtures()), test_name);

TEST(GhcReport, ReadsTheSameWhenIndented) {
  const std::string report = read_file(data_path("fixtures/ghc-prof/shares.prof"));
  LoadedProfile indented = load("    " + replace_all(report, "\n", "\n    "));
  EXPECT_EQ(fold(indented), read_file(data_path("fixtures/ghc-prof/shares.expected")));
}

TEST(Fixtures, CoverEveryInputFormat) {
  const std::vector<std::string> fixtures = find_fixtures();
  for (const InputFormat& format : input_formats()) {
    const auto is_of_format = [&](const fs::path& path) {
      return path.parent_path() == format.name;
    };
    EXPECT_TRUE(std::any_of(fixtures.begin(), fixtures.end(), is_of_format))
        << "add a fixture to tests/fixtures/" << format.name;
  }
}

}  // namespace
}  // namespace flamekit::test
