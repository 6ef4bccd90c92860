"""How time and memory grow with ten times the input, on awkward shapes."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import shapes
from measure import Cost, run_once
from spellings import Spelling, all_spellings, write_apart

Shape = Callable[[int], shapes.Samples]

SHAPES: dict[str, tuple[Shape, int]] = {
    "Siblings": (shapes.siblings, 1_000_000),
    "Deep": (shapes.deep, 1_000_000),
    "Threads": (shapes.threads, 1_000_000),
    "Distinct": (shapes.distinct, 300_000),
    "Long names": (shapes.long_names, 1_000_000),
    "Repeated": (shapes.repeated, 1_000_000),
}
FAMILIES = ["folded", "perf-script", "dtrace", "jstack", "sample", "wpa-csv", "xctrace"]
FAMILIES += ["heapprofile", "chrome-trace", "perfetto", "perf-data"]
# flamekit makes these from `perf script` text, and then reads them.
CONVERTED = ["flame", "html", "pprof", "speedscope", "firefox", "fxt", "ctf", "callgrind"]
OUTPUTS = [*CONVERTED, "svg", "dot", "chrome-trace", "perf-script"]
PATIENCE_SECONDS = 60


class Growth:
    def __init__(self, flamekit: Path, folder: Path, counts_instructions: bool) -> None:
        self.flamekit = flamekit
        self.counts_instructions = counts_instructions
        self.folder = folder
        self.cells: dict[str, dict[str, str]] = {}

    def write(self, name: str, spell: Callable[[int], Iterable[bytes]], count: int) -> None:
        for size, amount in (("small", count // 10), ("large", count)):
            write_apart(self.folder / f"{size}.{name}", lambda: spell(amount))

    def command(self, arguments: str, size: str) -> list[str]:
        words = arguments.replace("{}", str(self.folder / size)).split()
        return [str(self.flamekit), *words, "-q", "-j1"]

    def cost(self, arguments: str, size: str, runs: int) -> Cost:
        command = ["timeout", str(PATIENCE_SECONDS), *self.command(arguments, size)]
        return min((run_once([command]) for _ in range(runs)), key=lambda cost: cost.cpu_seconds)

    def instructions(self, arguments: str, size: str) -> int:
        """Those of any child process too."""
        counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no"]
        command = [*counter, "--cachegrind-out-file=/dev/null", *self.command(arguments, size)]
        log = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
        counts = re.findall(rb"I +refs: +([\d,]+)", log.stderr)
        return sum(int(count.replace(b",", b"")) for count in counts)

    def ratio(self, arguments: str, shows_memory: bool) -> str:
        if self.counts_instructions:
            few, many = (self.instructions(arguments, size) for size in ("small", "large"))
            return f"{many / few:.1f}"
        small, large = self.cost(arguments, "small", 3), self.cost(arguments, "large", 1)
        if large.cpu_seconds > 12 * small.cpu_seconds:  # noise only adds, so look again
            large = self.cost(arguments, "large", 2)
        memory = f", {large.peak_mib - small.peak_mib:+.0f} MiB" if shows_memory else ""
        return f"{large.cpu_seconds / small.cpu_seconds:.1f}{memory}"

    def measure(self, row: str, column: str, arguments: str) -> None:
        """`{}` in the arguments stands for the start of a file's path."""
        try:
            cell = self.ratio(arguments, shows_memory=column == "Repeated")
        except subprocess.CalledProcessError as error:
            cell = f"status {error.returncode}"
        print(row, column, cell, file=sys.stderr, flush=True)
        self.cells.setdefault(row, {})[column] = cell

    def measure_reader(self, spelling: Spelling, column: str, shape: Shape, count: int) -> None:
        name = spelling.format
        self.write(name, lambda amount: spelling.spell(shape(amount)), count)
        self.measure(f"From `{name}`", column, f"top {{}}.{name}")

    def measure_outputs(self, column: str) -> None:
        """These start from what the readers of `perf script` text and Chrome's traces were given."""
        source = "{}.perf-script"
        self.measure("To `folded`", column, f"{source} --to folded")
        for name in OUTPUTS:
            self.measure(f"To `{name}`", column, f"{source} --to {name} -o {{}}.out.{name}")
        for name in CONVERTED:
            self.measure(f"From `{name}`", column, f"top {{}}.out.{name}")
        self.measure("`svg --flamechart`", column, "{}.chrome-trace --flamechart --to svg")
        self.measure("`diff`", column, f"diff {source} {source}")
        self.measure("`info`", column, f"info {source}")


def tangled_callgrind(count: int) -> Iterator[bytes]:
    """A ladder of diamonds, in which every tenth function also calls back up."""
    yield b"# callgrind format\nevents: Ir\n"
    for i in range(count):
        callees = [i + 1, i + 2, *([i - 7] if i % 10 == 9 else [])]
        calls = "".join(
            f"cfn=f{to}\ncalls=1 1\n1 {5 * (count - i)}\n" for to in callees if to < count
        )
        yield f"fn=f{i}\n1 10\n{calls}".encode()


def print_growth(
    flamekit: Path, spellings: list[Spelling] | None, scale: float, counts_instructions: bool
) -> None:
    """Without `spellings`, it measures one reader of each large family, and every output."""
    whole = spellings is None
    spellings = spellings or [each for each in all_spellings() if each.format in FAMILIES]
    with tempfile.TemporaryDirectory() as folder:
        growth = Growth(flamekit, Path(folder), counts_instructions)
        if whole:
            growth.write("callgrind", tangled_callgrind, int(100_000 * scale))
            growth.measure("tangled", "Tangled", "top {}.callgrind")
        tangled = growth.cells.pop("tangled", {})
        for column, (shape, count) in SHAPES.items():
            for spelling in spellings:
                if column not in spelling.cannot:
                    growth.measure_reader(spelling, column, shape, int(count * scale))
            if whole:
                growth.measure_outputs(column)
            shutil.rmtree(folder)
            Path(folder).mkdir()
    print("\n| Job |", " | ".join(SHAPES), "|\n|---|" + "--:|" * len(SHAPES))
    for row, cells in sorted(growth.cells.items()):
        print(f"| {row} |", " | ".join(cells.get(column, "") for column in SHAPES), "|")
    for cell in tangled.values():
        print(f"\nA callgrind graph of cycles and diamonds: {cell}.")


def print_stream(flamekit: Path, text: Path, weight: int, scale: float) -> None:
    """20 GB of `perf script` text through a pipe."""
    copies = -int(-20e9 * scale // text.stat().st_size)
    with tempfile.NamedTemporaryFile("r") as result:
        folding = [str(flamekit), "-q", "--to", "folded", "-o", result.name]
        cost = run_once([["cat", *[str(text)] * copies], folding])
        total = sum(int(line.rsplit(" ", 1)[1]) for line in Path(result.name).open())
    if total != weight * copies:
        sys.exit(f"bench: the stream's total is {total}, not {weight * copies}")
    size = copies * text.stat().st_size / 1e9
    print(f"\n{size:.1f} GB through a pipe: {cost.seconds:.1f} s, {cost.peak_mib:.0f} MiB.")
