"""How often `flamekit diff` flags real recordings of one program, and finds a planted regression."""

import itertools
import json
import os
import random
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from recordings import build_program
from workloads import current_folder

RUNS = 12  # of each variant
DRAWS = 100


def answer(*command: str | Path) -> Any:
    return json.loads(subprocess.check_output([*command, "-q", "--json"]))


class Recorder:
    def __init__(self, flamekit: Path, cache: Path) -> None:
        self.flamekit = flamekit
        self.folder = current_folder(cache)
        self.program = build_program(self.folder / "noisy", 500, flags=("-fno-omit-frame-pointer",))

    def record(self, name: str, steps: float) -> Path:
        """About 20,000 samples, with so many steps of `checksum` in each round."""
        path = self.folder / f"{name}.flame"
        options = ["-q", "-e", "cpu-clock", "-F", "10000", "--stacks", "fp", "-o", str(path)]
        environment = os.environ | {"CHECKSUM_STEPS": str(round(steps))}
        subprocess.run(
            [self.flamekit, "record", *options, self.program], env=environment, check=True
        )
        return path

    def planted_share(self, *paths: Path) -> float:
        return float(answer(self.flamekit, "top", *paths, "--focus", "checksum")["kept_share"])


def verdicts(
    flamekit: Path, before: Sequence[Path], after: Sequence[Path], flags: list[str]
) -> tuple[bool, bool]:
    """Whether anything is flagged, and whether `checksum` is found to have grown."""
    report = answer(flamekit, "diff", *flags, "--before", *before, "--after", *after)
    changed = [row for row in report["rows"] if row["verdict"] not in ("same", "noise")]
    grown = any("checksum" in row["function"] and row["verdict"] == "more" for row in changed)
    return bool(changed) or report["significant"], grown


def print_noise(flamekit: Path, cache: Path) -> None:
    recorder = Recorder(flamekit, cache)
    pilot = recorder.planted_share(*(recorder.record(f"pilot{i}", 100_000) for i in range(3)))
    steps_for_even_share = 100_000 * (1 - pilot) / pilot
    same, slower = [], []
    for run in range(RUNS):
        same.append(recorder.record(f"same{run}", steps_for_even_share * 10 / 90))
        slower.append(recorder.record(f"slower{run}", steps_for_even_share * 12 / 88))
    shares = (recorder.planted_share(*paths) for paths in (same, slower))
    print("\nThe planted function goes from {:.1%} to {:.1%}.\n".format(*shares))

    print("| Runs a side | Flags | False alarms | Regressions found |\n|--:|---|--:|--:|")
    rng = random.Random(1)
    for size, flags in itertools.product((1, 5), ([], ["--normalize"])):
        alarms = found = 0
        for _ in range(DRAWS):
            runs = rng.sample(same, 2 * size)
            alarms += verdicts(flamekit, runs[:size], runs[size:], flags)[0]
            found += verdicts(flamekit, runs[:size], rng.sample(slower, size), flags)[1]
        print(f"| {size} | {' '.join(flags)} | {alarms / DRAWS:.0%} | {found / DRAWS:.0%} |")
