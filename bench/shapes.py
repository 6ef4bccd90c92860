"""Awkward profiles of any size, in a spelling for each family of reader."""

import json
import struct
from collections.abc import Callable, Iterable, Iterator

from pprof import field

Sample = tuple[int, list[str]]  # a thread, and frames from the root
Samples = Iterable[Sample]
Spelling = Callable[[Samples], Iterator[bytes]]


def siblings(count: int) -> Samples:
    return ((1, ["main", f"f{i}"]) for i in range(count))


def deep(count: int) -> Samples:
    """Ten stacks, each a tenth of `count` deep."""
    return ((1, [f"top{top}", *(f"f{i}" for i in range(count // 10))]) for top in range(10))


def threads(count: int) -> Samples:
    return ((i + 1, ["main", "work"]) for i in range(count))


def distinct(count: int) -> Samples:
    return ((1, [f"f{digit}" for digit in f"{i * 7919 % 10**7:07}"]) for i in range(count))


def repeated(count: int) -> Samples:
    return ((1, ["main", *(f"f{digit}" for digit in f"{i % 1000:03}")]) for i in range(count))


def long_names(count: int) -> Samples:
    """A hundred names, each a tenth of `count` long."""
    nested = "a::B<(" * (count // 80) + "int" + ")>" * (count // 80)
    return ((1, ["main", f"{nested}::f{i}(int)"]) for i in range(100))


def folded(samples: Samples) -> Iterator[bytes]:
    return (f"t{thread};{';'.join(stack)} 1\n".encode() for thread, stack in samples)


def perf_script(samples: Samples) -> Iterator[bytes]:
    for i, (thread, stack) in enumerate(samples):
        frames = "".join(f"\t1 {name} (/a)\n" for name in reversed(stack))
        yield f"t{thread} {thread} {i / 1000:.6f}: 1000000 cpu-clock:\n{frames}\n".encode()


def dtrace(samples: Samples) -> Iterator[bytes]:
    for thread, stack in samples:
        frames = "".join(f"              a`{name}+0x1\n" for name in reversed(stack))
        yield f"\n  t{thread}\n{frames}                1\n".encode()


def jstack(samples: Samples) -> Iterator[bytes]:
    yield b"Full thread dump OpenJDK 64-Bit Server VM:\n\n"
    for thread, stack in samples:
        frames = "".join(f"\tat A.{name}(A.java:1)\n" for name in reversed(stack))
        state = "   java.lang.Thread.State: RUNNABLE"
        yield f'"t{thread}" #1 prio=5 tid=0x1 nid={thread:#x} runnable\n{state}\n{frames}\n'.encode()


def sample_tree(samples: Samples) -> Iterator[bytes]:
    yield b"Call graph:\n"
    for thread, stack in samples:
        yield f"    1 Thread_{thread}\n".encode()
        for depth, name in enumerate(stack):
            yield f"      {'  ' * depth}1 {name}  (in a) + 1  [0x1]\n".encode()


def wpa_table(samples: Samples) -> Iterator[bytes]:
    yield b"Line #,Process,Stack,Count\n"
    for i, (thread, stack) in enumerate(samples):
        yield f'{i + 1},a.exe ({thread}),"[Root]/a.exe!{"/a.exe!".join(stack)}",1\n'.encode()


def xctrace(samples: Samples) -> Iterator[bytes]:
    yield b'<?xml version="1.0"?>\n<trace-query-result><node><schema name="time-profile"></schema>\n'
    for thread, stack in samples:
        frames = "".join(f'<frame name="{name.replace("<", "&lt;")}"/>' for name in reversed(stack))
        owner = f'<thread fmt="t{thread}"><tid>{thread}</tid></thread>'
        yield f"<row>{owner}<weight>1</weight><backtrace>{frames}</backtrace></row>\n".encode()
    yield b"</node></trace-query-result>\n"


def heap_profile(samples: Samples) -> Iterator[bytes]:
    def node(name: str, size: int) -> str:
        return f'{{"callFrame":{{"functionName":"{name}"}},"selfSize":{size},"children":['

    yield f'{{"head":{node("(root)", 0)}'.encode()
    for i, (thread, stack) in enumerate(samples):
        inner = "".join(node(name, 0) for name in [f"t{thread}", *stack[:-1]]) + node(stack[-1], 1)
        yield f"{',' if i else ''}{inner}{']}' * (len(stack) + 1)}".encode()
    yield b"]}}"


def spans_in_reverse(samples: Samples) -> Iterator[bytes]:
    """Each frame is a span with time of its own. The latest come first, and children before parents."""
    yield b"[\n"
    end = 10**9
    for thread, stack in samples:
        end -= 2 * len(stack)
        for height, name in enumerate(reversed(stack)):
            start = end + len(stack) - height
            event = {"ph": "X", "name": name, "tid": thread, "ts": start, "dur": 2 * height + 1}
            yield json.dumps(event).encode() + b",\n"


def perfetto(samples: Samples) -> Iterator[bytes]:
    time = 0
    for thread, stack in samples:
        track = field(1, thread) + field(4, field(1, 1) + field(2, thread))
        yield field(1, field(10, 1) + field(60, track))
        begins = [field(9, 1) + field(23, name.encode()) for name in stack]
        for event in begins + [field(9, 2)] * len(stack):
            time += 1
            yield field(1, field(10, 1) + field(8, time) + field(11, event + field(11, thread)))


def perf_data(samples: Samples) -> Iterator[bytes]:
    """In pipe mode, with an address for each name."""

    def record(kind: int, body: bytes) -> bytes:
        return struct.pack("<IHH", kind, 2, 8 + len(body)) + body

    thread_time_and_chain = 0x26
    yield b"PERFILE2" + struct.pack("<Q", 16)
    yield record(64, struct.pack("<IIQQQ32x", 1, 64, 0, 1, thread_time_and_chain))
    addresses: dict[str, int] = {}
    for i, (thread, stack) in enumerate(samples):
        chain = [addresses.setdefault(name, 0x1000 + len(addresses)) for name in reversed(stack)]
        yield record(9, struct.pack(f"<IIQQ{len(chain)}Q", 1, thread, i + 1, len(chain), *chain))
        if i % 1000 == 0:
            yield record(68, b"")  # the end of a round


def tangled_callgrind(count: int) -> Iterator[bytes]:
    """A ladder of diamonds, in which every tenth function also calls back up."""
    yield b"# callgrind format\nevents: Ir\n"
    for i in range(count):
        callees = [i + 1, i + 2, *([i - 7] if i % 10 == 9 else [])]
        calls = "".join(
            f"cfn=f{to}\ncalls=1 1\n1 {5 * (count - i)}\n" for to in callees if to < count
        )
        yield f"fn=f{i}\n1 10\n{calls}".encode()
