// What recording asks for, against kernels that are made up. Nothing is sampled.
#include "record/linux/event_plan.h"

#include <fcntl.h>
#include <gmock/gmock.h>

#include <map>

#include "record/linux/refusal.h"
#include "support.h"

namespace flamekit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Planning : public testing::Test {
 protected:
  // `error_for` gives an errno, or 0 to agree.
  std::vector<PlannedEvent> plan(pid_t thread,
                                 const std::function<int(const perf_event_attr&)>& error_for) {
    const auto open_event = [&](const perf_event_attr& attributes, pid_t asked, int /*cpu*/) {
      EXPECT_EQ(asked, thread);
      const int error = error_for(attributes);
      return error != 0 ? -error : open("/dev/null", O_RDONLY | O_CLOEXEC);
    };
    return plan_events(request_, thread,
                       {open_event, [&](const std::string& path) { return files_[path]; }},
                       diagnostics_);
  }

  std::string refusal(pid_t thread, int error) {
    return error_of([&] { plan(thread, [&](const perf_event_attr&) { return error; }); });
  }

  std::vector<std::string_view> notes() const {
    std::vector<std::string_view> codes;
    for (const Diagnostic& entry : diagnostics_.entries()) codes.push_back(entry.reason.code);
    return codes;
  }

  RecordRequest request_{.command = {"mill"}};
  std::map<std::string, std::string> files_{
      {"/proc/self/status", "Uid:\t5\t5\t5\t5\nSeccomp:\t0\n"},
      {"/proc/sys/kernel/perf_event_paranoid", "3\n"}};
  Diagnostics diagnostics_;
};

TEST_F(Planning, TakesCyclesInTheKernelWhereItMay) {
  const std::vector<PlannedEvent> events = plan(7, [](const perf_event_attr&) { return 0; });
  ASSERT_EQ(events.size(), 1U);
  const perf_event_attr& attributes = events.front().attributes;
  EXPECT_EQ(events.front().name, "cycles");
  EXPECT_TRUE(!attributes.exclude_kernel && attributes.inherit && attributes.enable_on_exec);
  EXPECT_THAT(notes(), ElementsAre());
}

TEST_F(Planning, SettlesForLessAndSaysSo) {
  files_["/proc/sys/kernel/perf_event_max_sample_rate"] = "500\n";
  const PlannedEvent event = plan(7, [](const perf_event_attr& attributes) {
                               if (attributes.build_id != 0) return EINVAL;
                               if (attributes.exclude_kernel == 0) return EACCES;
                               return attributes.type == PERF_TYPE_HARDWARE ? ENOENT : 0;
                             }).front();
  EXPECT_EQ(event.name, "cpu-clock");
  EXPECT_EQ(event.attributes.sample_freq, 500U);
  EXPECT_THAT(notes(), ElementsAre("frequency-limit", "user-only", "cpu-clock"));
}

TEST_F(Planning, KeepsBuildIdsOnAKernelThatCannotCountLosses) {
  const auto before_6_0 = [](const perf_event_attr& asked) {
    return (asked.read_format & 1 << 4) != 0 ? EINVAL : 0;
  };
  EXPECT_TRUE(plan(7, before_6_0).front().attributes.build_id);
}

TEST_F(Planning, FindsTheCountersOfAHybridCpusSmallCores) {
  files_["/sys/bus/event_source/devices/cpu_atom/type"] = "10\n";
  const auto only_small_cores = [](const perf_event_attr& attributes) {
    return attributes.config >> 32 == 10 ? 0 : ENOENT;
  };
  EXPECT_EQ(plan(7, only_small_cores).front().name, "cycles");
}

TEST_F(Planning, TheWholeMachineIsNotInheritedAndWaitsForNoExec) {
  request_.whole_machine = true;
  const perf_event_attr attributes =
      plan(kEveryProcess, [](const perf_event_attr&) { return 0; }).front().attributes;
  EXPECT_TRUE(attributes.disabled && attributes.mmap2 && attributes.comm && attributes.task);
  EXPECT_FALSE(attributes.inherit || attributes.enable_on_exec);
}

TEST_F(Planning, ARefusalNamesTheLeastThatWouldDo) {
  EXPECT_THAT(refusal(7, EACCES), HasSubstr("is 3; run flamekit with sudo"));
  EXPECT_THAT(refusal(7, EACCES), HasSubstr("sudo sysctl kernel.perf_event_paranoid=2"));
  EXPECT_THAT(refusal(kEveryProcess, EACCES), HasSubstr("kernel.perf_event_paranoid=0"));
  request_.events = {"context-switches"};
  EXPECT_THAT(refusal(7, EACCES), HasSubstr("kernel.perf_event_paranoid=1"));
  files_["/proc/self/status"] = "Uid:\t0\t0\t0\t0\nSeccomp:\t2\n";
  EXPECT_THAT(refusal(7, EPERM), HasSubstr("--cap-add PERFMON"));
}

TEST_F(Planning, AnEventThatWasAskedForIsNotReplaced) {
  request_.events = {"cache-misses"};
  EXPECT_THAT(refusal(7, ENOENT), HasSubstr("cache-misses: this machine cannot sample it"));
  request_.events = {"cash-misses"};
  EXPECT_THAT(refusal(7, 0), HasSubstr("no event is named 'cash-misses'"));
}

TEST_F(Planning, ARefusalOfPtraceNamesItsCause) {
  const Kernel kernel{nullptr, [&](const std::string& path) { return files_[path]; }};
  const auto cause = [&] { return explain_untraceable(kernel, 7); };
  files_["/proc/7/status"] = "TracerPid:\t0\nUid:\t5\t5\t5\t5\n";
  EXPECT_THAT(cause(), HasSubstr("process 7 is privileged"));
  files_["/proc/sys/kernel/yama/ptrace_scope"] = "1\n";
  EXPECT_THAT(cause(), HasSubstr("is 1; run flamekit with sudo, or have it start the program"));
  files_["/proc/sys/kernel/yama/ptrace_scope"] = "3\n";
  EXPECT_THAT(cause(), HasSubstr("only a reboot"));
  files_["/proc/7/status"] = "TracerPid:\t0\nUid:\t6\t6\t6\t6\n";
  EXPECT_THAT(cause(), HasSubstr("belongs to another user"));
  files_["/proc/7/status"] = "TracerPid:\t9\nUid:\t5\t5\t5\t5\n";
  EXPECT_THAT(cause(), HasSubstr("traced by process 9"));
}

TEST(Kernel, ListsItsOnlineCpus) {
  const Kernel kernel{nullptr, [](const std::string&) { return "0-2,8\n"; }};
  EXPECT_THAT(kernel.online_cpus(), ElementsAre(0, 1, 2, 8));
}

}  // namespace
}  // namespace flamekit::test
