"""How often `flamekit compare` and hyperfine are right about a program that has or has not changed."""

import json
import math
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean, median, variance

from measure import run_once
from workloads import current_folder

SOURCES = Path(__file__).with_name("subjects")
REGRESS = Path(__file__).parents[2] / "shared/workloads/regress.c"
WAYS = ["together", "turns", "hyperfine"]
NEIGHBOURS = {"quiet": 0, "loaded": os.cpu_count() or 1}
SECONDS = 10  # for a trial
RISE = 0.03
UNITS = 100  # of work in the planted function, before the rise


@dataclass(frozen=True)
class Subject:
    name: str
    program: list[str]
    function: str

    def command(self, units: int) -> list[str]:
        return [*self.program, str(units)]


@dataclass(frozen=True)
class Verdict:
    word: str  # more, less, same or undecided
    low: float
    high: float
    seconds: float
    first_function: str = ""


# Gives a verdict for each way of reading one trial.
Judge = Callable[[list[str], list[str]], dict[str, Verdict]]


def build(source: Path, folder: Path) -> str:
    program = folder / source.stem
    subprocess.run(["cc", "-O2", "-g", source, "-o", program], check=True)
    return str(program)


def subjects_in(folder: Path) -> list[Subject]:
    shared = [Subject("regress", [build(REGRESS, folder)], "parse")] if REGRESS.exists() else []
    return [
        *shared,
        Subject("join", [build(SOURCES / "join.c", folder)], "join_orders"),
        Subject("logs", [sys.executable, str(SOURCES / "logs.py")], "parse"),
    ]


@contextmanager
def neighbours(program: str, count: int) -> Iterator[None]:
    running = [subprocess.Popen([program, str(seed)]) for seed in range(count)]
    try:
        yield
    finally:
        for process in running:
            process.kill()
            process.wait()


def rise_per_unit(subject: Subject) -> float:
    """The truth, found without flamekit. Work is linear in the units, and a large step drowns noise."""
    step = 3 * UNITS
    small = large = 0.0
    for _ in range(120):
        small += run_once([subject.command(UNITS)]).cpu_seconds
        large += run_once([subject.command(UNITS + step)]).cpu_seconds
    return (large / small - 1) / step


def ask_flamekit(flamekit: Path, way: str, old: list[str], new: list[str]) -> dict[str, Verdict]:
    options = ["--max-time", str(SECONDS), *(["--together"] if way == "together" else [])]
    commands = map(shlex.join, (old, new))
    report = json.loads(
        subprocess.check_output([flamekit, "compare", "-q", "--json", *options, *commands])
    )
    word = report["verdict"]
    if word == "changed":
        word = "more" if report["ratio"] > 0 else "less"
    high = math.inf if report["ratio_high"] is None else report["ratio_high"]
    first = report["rows"][0]
    function = first["function"] if first["is_cause"] else ""
    return {way: Verdict(word, report["ratio_low"], high, report["elapsed"] / 1e9, function)}


def ask_hyperfine(folder: Path, old: list[str], new: list[str]) -> dict[str, Verdict]:
    """It gives no verdict. People go by the ± that it prints, or run Welch's test on its times."""
    runs = int(SECONDS / 2 / run_once([old]).seconds) - 1
    results = folder / "hyperfine.json"
    options = ["--warmup", "1", "--runs", str(runs), "--export-json", str(results)]
    seconds = run_once([["hyperfine", *options, shlex.join(old), shlex.join(new)]]).seconds
    before, after = (each["times"] for each in json.loads(results.read_text())["results"])
    ratio = fmean(after) / fmean(before)
    spread = ratio * math.sqrt(sum(variance(t) / fmean(t) ** 2 for t in (before, after)))

    def verdict(margin: float) -> Verdict:
        low, high = ratio - 1 - margin, ratio - 1 + margin
        return Verdict(
            "more" if low > 0 else "less" if high < 0 else "undecided", low, high, seconds
        )

    student = 2.05  # for 95%, at about 30 degrees of freedom
    return {
        "hyperfine's ±": verdict(spread),
        "hyperfine, Welch": verdict(student * spread / math.sqrt(runs)),
    }


def cells(
    same: Sequence[Verdict], risen: Sequence[Verdict], truth: float, function: str
) -> list[str]:
    def count(verdicts: Sequence[Verdict], test: Callable[[Verdict], bool]) -> str:
        return str(sum(map(test, verdicts)))

    return [
        count(same, lambda v: v.word in ("more", "less")),
        count(same, lambda v: v.word == "same"),
        count(same, lambda v: v.low <= 0 <= v.high),
        count(risen, lambda v: v.word == "more"),
        count(risen, lambda v: v.word == "more" and v.first_function == function),
        count(risen, lambda v: v.low <= truth <= v.high),
        f"{median(v.seconds for v in [*same, *risen]):.1f} s",
    ]


def print_rows(machine: str, subject: Subject, judges: list[Judge], trials: int) -> None:
    slope = rise_per_unit(subject)
    units = round(RISE / slope)
    old, new = subject.command(UNITS), subject.command(UNITS + units)
    for judge in judges:
        results = [(judge(old, old), judge(old, new)) for _ in range(trials)]
        for way in results[0][0]:
            same, risen = ([pair[side][way] for pair in results] for side in (0, 1))
            row = [machine, subject.name, f"{units * slope:.2%}", way, str(trials)]
            print(
                "|",
                " | ".join(row + cells(same, risen, units * slope, subject.function)),
                "|",
                flush=True,
            )


def print_verdicts(
    flamekit: Path, cache: Path, machines: Sequence[str], ways: Sequence[str], trials: int
) -> None:
    folder = current_folder(cache)
    load = build(SOURCES / "load.c", folder)
    hyperfine = partial(ask_hyperfine, folder)
    judges: list[Judge] = [
        hyperfine if way == "hyperfine" else partial(ask_flamekit, flamekit, way) for way in ways
    ]
    headings = ["Machine", "Subject", "True rise", "Way", "Trials of each"]
    headings += ["Unchanged: called changed", "called the same", "interval holds"]
    headings += ["Risen: found", "and named first", "interval holds", "Median time"]
    print("\n|", " | ".join(headings), "|\n" + "|---" * len(headings) + "|", flush=True)
    for machine in machines:
        with neighbours(load, NEIGHBOURS[machine]):
            for subject in subjects_in(folder):
                print_rows(machine, subject, judges, trials)
