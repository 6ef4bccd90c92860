"""Memory of a recording with as many samples as an hour gives, beside one with a tenth."""

import os
import re
import subprocess
import time
from itertools import product
from pathlib import Path

from measure import MAXRSS_PER_MIB
from overhead import build_steps
from recordings import build_program
from workloads import current_folder

SAMPLES_IN_AN_HOUR = 999 * 3600  # of one busy thread, at the default rate
FREQUENCY = 20_000  # on every core, so that the hour passes in a minute or two


def samples_by_stack(flamekit: Path, path: Path) -> list[int]:
    """Each thread's stacks count apart."""
    options = ["--metric", "samples", "--by", "thread", "--to", "folded"]
    command = [str(flamekit), "-q", str(path), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as reader:
        return [int(line.rsplit(b" ", 1)[1]) for line in reader.stdout or []]


def peaks_in_mib(command: list[str], seconds: float) -> tuple[float, float]:
    """Up to the end of sampling, and with the writing of the output."""
    recorder = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    time.sleep(seconds)
    status = Path(f"/proc/{recorder.pid}/status").read_text()
    recorder.terminate()
    _, wait_status, usage = os.wait4(recorder.pid, 0)
    if code := os.waitstatus_to_exitcode(wait_status):
        raise subprocess.CalledProcessError(code, command)
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024, usage.ru_maxrss / MAXRSS_PER_MIB


def print_long_recording(flamekit: Path, cache: Path, scale: float) -> None:
    folder = current_folder(cache)
    programs = {
        "A few stacks": build_steps(folder),
        "Many stacks": build_program(folder / "busy", 100, flags=("-fno-omit-frame-pointer",)),
    }
    cores = min(os.cpu_count() or 1, 8)
    # The programs end within seconds, so what each process leaves behind counts too.
    script = 'while "$0" >/dev/null; do :; done & ' * cores + "wait"
    path = folder / "hour.flame"
    options = ["-e", "cpu-clock", "-F", str(FREQUENCY), "--stacks", "fp", "-o", str(path)]
    print("\n| Program | Samples | Distinct stacks | Peak while sampling | Peak while writing |")
    print("|---|--:|--:|--:|--:|")
    for (name, program), share in product(programs.items(), (0.1, 1)):
        seconds = SAMPLES_IN_AN_HOUR * scale * share / FREQUENCY / cores
        command = [str(flamekit), "record", *options, "--", "sh", "-c", script, str(program)]
        sampling, writing = peaks_in_mib(command, seconds)
        samples = samples_by_stack(flamekit, path)
        counts = f"{sum(samples):,} | {len(samples):,}"
        print(f"| {name} | {counts} | {sampling:.0f} MiB | {writing:.0f} MiB |", flush=True)
