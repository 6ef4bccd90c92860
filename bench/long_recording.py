"""Peak memory of a recording with as many samples as an hour gives, beside one with a tenth."""

import os
import subprocess
from pathlib import Path

from measure import run_once
from recordings import build_program
from workloads import current_folder

SAMPLES_IN_AN_HOUR = 999 * 3600  # of one busy thread, at the default rate
FREQUENCY = 20_000  # on every core, so that the hour passes in a minute or two


def count_samples(flamekit: Path, path: Path) -> int:
    command = [str(flamekit), "-q", str(path), "--metric", "samples", "--to", "folded"]
    lines = subprocess.check_output(command).splitlines()
    return sum(int(line.rsplit(b" ", 1)[1]) for line in lines)


def print_long_recording(flamekit: Path, cache: Path, scale: float) -> None:
    folder = current_folder(cache)
    program = build_program(folder / "busy", 100, flags=("-fno-omit-frame-pointer",))
    cores = min(os.cpu_count() or 1, 8)
    # The program ends several times a second, so what each process leaves behind counts too.
    busy = ["sh", "-c", 'while "$0"; do :; done & ' * cores + "wait", str(program)]
    options = ["-e", "cpu-clock", "-F", str(FREQUENCY), "--stacks", "fp", "--metric", "samples"]
    print(
        "\n| Output | Samples | Peak memory | Samples | Peak memory | Bytes for each further one |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    for extension in ".flame", ".html", ".folded":
        path = folder / f"hour{extension}"
        runs: list[tuple[int, float]] = []
        for share in 0.1, 1:
            seconds = SAMPLES_IN_AN_HOUR * scale * share / FREQUENCY / cores
            record = [str(flamekit), "record", *options, "-d", f"{seconds:.3f}", "-o", str(path)]
            peak_mib = run_once([[*record, "--", *busy]]).peak_mib
            runs.append((count_samples(flamekit, path), peak_mib))
        (few, least), (many, most) = runs
        cells = [f"{samples:,} | {peak:.0f} MiB" for samples, peak in runs]
        growth = (most - least) * 2**20 / (many - few)
        print(f"| `{extension}` | {' | '.join(cells)} | {growth:.1f} |", flush=True)
