"""What `record --heap` costs beside heaptrack, and whether the two find the same totals."""

import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from redis import serving
from workloads import current_folder

BENCH = Path(__file__).parent
METRICS = ["allocated", "peak", "live"]
CLOSE = ["`--heap`", "None"]
UNABLE = ("g++", "heaptrack")

# Given what to put before a program: how long its work takes, and the whole command.
Subject = Callable[[list[str]], tuple[float | None, float | None]]


def whole_command(command: list[str], folder: Path, last_output: str = "") -> Subject:
    def run(prefix: list[str]) -> tuple[float | None, float]:
        start = time.time()
        subprocess.run([*prefix, *command], cwd=folder, capture_output=True, check=True)
        whole = time.time() - start
        return (folder / last_output).stat().st_mtime - start if last_output else None, whole

    return run


def busy_server(folder: Path) -> Subject:
    def run(prefix: list[str]) -> tuple[float, None]:
        with serving(prefix, folder) as server:
            return server.seconds_for(500_000, "-P 32 -r 200000 -d 100 -t set,lpush,lpop", []), None

    return run


def subjects(folder: Path) -> dict[str, Subject]:
    churn = BENCH / "subjects/churn.c"
    subprocess.run(["gcc", "-O2", "-pthread", churn, "-o", folder / "churn"], check=True)
    flags = ["-std=c++20", "-O2", "-S", str(BENCH / "containers.cpp"), "-o", "containers.s"]
    return {
        "`churn.c`": whole_command(["./churn"], folder),
        "g++": whole_command(["g++", *flags], folder, "containers.s"),
        "clang++": whole_command(["clang++", *flags], folder, "containers.s"),
        "redis-server": busy_server(folder),
    }


def totals_in(flamekit: Path, profile: Path) -> list[str]:
    def total(metric: str) -> str:
        command = [str(flamekit), "top", "-q", "--json", "--metric", metric, str(profile)]
        return f"{json.loads(subprocess.check_output(command))['total']:,}"

    return [total(metric) for metric in METRICS]


def describe(pairs: list[tuple[float | None, float | None]]) -> str:
    """Each is a time and that of the plain run beside it."""
    known = [(own, plain) for own, plain in pairs if own and plain]
    if not known:
        return ""
    ratio = median(own / plain for own, plain in known)
    return f"{median(own for own, _ in known):.2f} s, {ratio:.2f}×"


def print_heap_overhead(flamekit: Path, cache: Path, runs: int) -> None:
    folder = current_folder(cache)
    record = [str(flamekit), "record", "-o"]
    recorders = {
        "None": ([], ""),
        "`--heap`": ([*record, "sampled.flame", "--heap", "--"], "sampled.flame"),
        "`--heap=exact`": ([*record, "exact.flame", "--heap=exact", "--"], "exact.flame"),
        "heaptrack": (["heaptrack", "-o", "tracked"], "tracked.*"),
    }
    print("\n| Program | Recorder | Its work | Whole command | Allocated | Peak | Never freed |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for program, run in subjects(folder).items():
        # heaptrack follows no child, and g++ does its work in one.
        able = {name: each for name, each in recorders.items() if (program, name) != UNABLE}
        rounds = [{name: run(prefix) for name, (prefix, _) in able.items()} for _ in range(runs)]
        # A few percent take more runs to tell from noise.
        rounds += [{name: run(able[name][0]) for name in CLOSE} for _ in range(3 * runs)]
        for name, (_, output) in able.items():
            own = [each for each in rounds if name in each]
            cells = [
                *(describe([(each[name][i], each["None"][i]) for each in own]) for i in (0, 1)),
                *(totals_in(flamekit, next(folder.glob(output))) if output else [""] * 3),
            ]
            print(f"| {program} | {name} |", " | ".join(cells), "|", flush=True)
