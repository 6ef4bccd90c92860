// The fuzzer's targets, on the fixtures: each goes through every output, and is read back.
#include <gtest/gtest.h>

#include "support.h"
#include "targets.h"

namespace flamekit::test {
namespace {

class FuzzTargets : public testing::TestWithParam<size_t> {};

TEST_P(FuzzTargets, FindNothingInTheFixtures) {
  const FuzzTarget target = fuzz_targets()[GetParam()];
  const std::filesystem::path own = data_path("fixtures") / target.name;
  for (const auto& file :
       std::filesystem::directory_iterator(exists(own) ? own : data_path("fixtures/perf-data"))) {
    if (!file.is_regular_file() || file.path().extension() == ".notes") continue;
    EXPECT_NO_THROW(target.run(read_file(file), Outputs::all)) << file.path();
  }
}

INSTANTIATE_TEST_SUITE_P(All, FuzzTargets, testing::Range(size_t{0}, fuzz_targets().size()));

}  // namespace
}  // namespace flamekit::test
