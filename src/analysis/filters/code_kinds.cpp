#include "analysis/filters/code_kinds.h"

#include "base/module_kind.h"
#include "model/waits.h"

namespace flamekit {
namespace {

constexpr std::string_view kWaitingNames =
    "(^|[`!. /])_*("
    // Linux's scheduler and idle loops, and the C library's ways to wait
    "schedule|finish_task_switch[.a-z0-9]*|do_idle|cpu_idle|cpuidle_enter(_state)?|"
    "(default|intel|poll|mwait|arch_cpu|cpu_do)_idle\\w*|acpi_(idle_do_entry|safe_halt)|"
    "(pv_)?native_safe_halt|(GI_)?_*(libc_)?(epoll_p?wait2?|p?poll|p?select|accept4?|pause|"
    "wait4|waitpid|sigsuspend|sigtimedwait|(clock_)?nanosleep)|futex_(abstimed_)?wait\\w*|"
    "pthread_cond_(timed)?wait|"
    // macOS
    "mach_msg2?_trap|psynch_(cvwait|mutexwait)|kevent(64|_qos|_id)?|workq_kernreturn|"
    "semaphore_(timed)?wait_trap|semwait_signal|ulock_wait2?|machine_idle|"
    // Windows
    "(Nt|Zw)(WaitFor\\w+|DelayExecution|RemoveIoCompletion(Ex)?|UserGetMessage|"
    "UserMsgWaitForMultipleObjectsEx)|KiIdleLoop|PoIdle|HalProcessorIdle|SwapContext|"
    // .NET
    "System.Threading.(Thread.(Sleep|Join)(Internal)?|Monitor.((Obj)?Wait|Enter_Slowpath)|"
    "ManualResetEventSlim.Wait|SemaphoreSlim.WaitUntilCountOrTimeout|"
    "WaitHandle.Wait(One|Multiple)\\w*|LowLevelLifoSemaphore.Wait\\w*)|"
    // The JVM, Go and V8
    "Unsafe.park|Object.wait0?|Thread.sleep(0|Nanos0?)?|EPoll.wait|epollWait|KQueue.poll|"
    "Net.(accept|poll)|socket(Accept|Read0)|\\w*Socket\\w*.accept0|waitForReferencePendingList|"
    "time\\.Sleep|runtime_(pollWait|Semacquire\\w*|notifyListWait)|signal_recv|"
    "runtime.(futex|gopark|epollwait|usleep)|\\(idle\\)"
    ")$";

constexpr std::string_view kForeignNames =
    // DTrace puts the module first
    R"(^([^`]*`)?()"
    // No symbol, or no code
    R"(\[|0x|\?|-+$|<(built-in|method) |\((root|program|idle|garbage collector|V8 API)\)|)"
    R"(\(unresolved |)"
    // C, C++ and Rust
    R"([<&]*(_|(std|core|alloc|hashbrown|boost|absl|v8|node|tokio)::|operator (new|delete))|)"
    R"((start|start_thread|thread_start|clone3?|calloc|realloc|c?free|read|write|v?[fs]?n?printf|)"
    R"(mem(cpy|move|set|cmp|chr)|str(len|cmp|cpy))$|malloc|(pthread|dispatch|objc|swift|mach|uv)_|)"
    // The JVM, .NET, Go and OCaml
    R"((L?(javax?|jdk|sun|kotlin|scala)|System|Microsoft|runtime|syscall|internal|sync|reflect|)"
    R"(bufio|bytes|strings|strconv|fmt|os|net|sort|math|encoding|crypto|Stdlib)[./]|)"
    R"(caml_|mono_|JVM_|jni_|JavaCalls::|Interpreter$|call_stub$|[iv]table stub$|)"
    // The interpreters of JavaScript, Python and Ruby
    R"(Builtins?[_:]|RegExp:|[Vv]8\.|Py[A-Z_]|rb_|vm_))";

constexpr std::string_view kForeignPlaces =
    R"(^(/usr)?/(lib|lib32|lib64|libexec|include)/|^/(System|apex|system|rustc)/|^\[|^<frozen|^node:|)"
    R"((^|/)(lib(c|m|dl|pthread|gcc_s|stdc\+\+|c\+\+|c\+\+abi|jvm|java|nio|asyncProfiler|python[0-9.]*|ruby|coreclr|node|)"
    R"(objc|system_\w+|dyld|dispatch)[-.]|ld-)|/(site-packages|dist-packages|node_modules|gems|)"
    R"(\.cargo/registry|pkg/mod|go/src|lib/python[0-9.]+|lib/ruby|include/c\+\+)/|)"
    R"(/(node|deno|python[0-9.]*|ruby[0-9.]*|java|dotnet|mono(-sgen)?)$|)"
    R"((?i:(^|[\\/])(ntdll|kernel32|kernelbase|ucrtbase|ntoskrnl|vcruntime\d+)\b))";

}  // namespace

FrameMarks waiting_frames(const Profile& profile) {
  const Pattern names(kWaitingNames);
  FrameMarks waits = match_frames(profile, {&names, 1}, MatchIn::name);
  // Eio names the span of a suspended fiber after what it waits for, so only its category tells.
  for (const FrameId frame : ids_of(profile.frames)) {
    if (profile.module_of(frame) == kWaitCategory || wait_of_frame(profile.name_of(frame)))
      waits[frame] = 1;
  }
  return waits;
}

FrameMarks own_frames(const Profile& profile) {
  const Pattern names(kForeignNames);
  const Pattern places(kForeignPlaces);
  const FrameMarks by_name = match_frames(profile, {&names, 1}, MatchIn::name);
  const FrameMarks by_place = match_frames(profile, {&places, 1});
  FrameMarks own;
  for (const FrameId frame : ids_of(profile.frames)) {
    const FrameKind kind = profile.frames[frame].kind;
    const bool is_users =
        kind != FrameKind::kernel && kind != FrameKind::group && !profile.name_of(frame).empty();
    own.add(is_users && by_name[frame] == 0 && by_place[frame] == 0 ? 1 : 0);
  }
  return own;
}

}  // namespace flamekit
