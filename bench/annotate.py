"""Holds `top --disassemble` against `perf annotate`, in its costs and in its time."""

import csv
import re
import subprocess
from pathlib import Path

from measure import compare

SAMPLED_LINE = re.compile(r"^\s*(\d+)\s+:\s+([0-9a-f]+):", re.MULTILINE)


def run(command: list[str]) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def print_annotate(flamekit: Path, recording: Path, runs: int) -> None:
    ours = [str(flamekit), "top", str(recording), "--names", "full", "--disassemble"]
    hottest = list(csv.DictReader(run([*ours, ".", "-n", "1", "--csv"]).splitlines()))
    symbol, module = hottest[0]["symbol"], Path(hottest[0]["module"]).name
    theirs = ["perf", "annotate", "-i", str(recording), "--stdio", "--dsos", module]
    one = [*theirs, "--no-demangle", "-n", "-s", symbol]
    wanted = {int(at, 16): int(count) for count, at in SAMPLED_LINE.findall(run(one))}
    found = {int(row["address"], 16): int(row["samples"]) for row in hottest}
    agreeing = sum(found.get(address) == count for address, count in wanted.items())
    print(f"\n{agreeing} of perf annotate's {len(wanted)} instructions in the hottest function")
    print(f"of {module} have the same count, of {sum(wanted.values())} samples in all.\n")

    name = subprocess.check_output(["c++filt", "-p", symbol], text=True).strip()
    pattern = re.escape(re.sub(r"<.*>|\..*", "", name).split("::")[-1])
    print("| Functions | perf annotate | flamekit | Share |\n|---|--:|--:|--:|")
    for scope, pair in {
        "The hottest": (one, [*ours, pattern, "-n", "1"]),
        "All": (theirs, [*ours, ".", "-n", "0"]),
    }.items():
        costs = compare({"perf": [pair[0]], "flamekit": [pair[1]]}, runs)
        slow, quick = costs["perf"].seconds, costs["flamekit"].seconds
        print(f"| {scope} | {slow:.2f} s | {quick:.2f} s | {quick / slow:.3f} |")
