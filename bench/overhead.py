"""How much of a busy program's time each recorder takes away at 999 Hz.

Two runs differ by more than that on a shared machine. So each program times thousands of equal
steps, of which a sample hits few, and what they take beyond their median is lost time.
"""

import shutil
import subprocess
from pathlib import Path
from statistics import fmean, median, quantiles

from workloads import current_folder

PROGRAMS = Path(__file__).with_name("steps")
STEPS_IN_A_STRETCH = 300  # about 10 ms, in which the machine mostly keeps its speed

RECORDERS = {
    "C": [
        "flamekit record -F 999",
        "perf record -F 999 --call-graph dwarf,16384",
        "flamekit record -F 999 --stacks fp",
        "perf record -F 999 --call-graph fp",
        "flamekit record -F 999 --using ptrace",
    ],
    "Python": [
        "flamekit record -F 999",
        "py-spy record -r 999 --native",
        "py-spy record -r 999",
    ],
    "Ruby": ["flamekit record -F 999", "rbspy record -r 999 --silent --no-drop-root"],
}


def losses_by_stretch(command: list[str], folder: Path) -> list[float]:
    # py-spy often fails as it waits for a program that it has recorded well.
    done = subprocess.run(command, cwd=folder, capture_output=True, check="py-spy" not in command)
    steps = [int(line) for line in done.stdout.splitlines() if line.isdigit()]
    return [fmean(each) / median(each) - 1 for each in zip(*[iter(steps)] * STEPS_IN_A_STRETCH)]


def usual_losses(
    commands: dict[str, list[str]], prefix: list[str], folder: Path, runs: int
) -> dict[str, float]:
    """The first quartile, as the machine's neighbours only ever add. The commands take turns."""
    losses: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(runs):
        for name, words in commands.items():
            losses[name] += losses_by_stretch([*prefix, *words], folder)
    return {name: quantiles(each, n=4)[0] for name, each in losses.items()}


def command_for(recorder: str, flamekit: Path) -> list[str]:
    name, *options = recorder.split()
    if name == "flamekit":
        return [str(flamekit), *options, "-o", "steps.flame", "--"]
    files = ["--raw-file", "steps.gz", "--file"] if name == "rbspy" else ["-o"]
    return [name, *options, *files, f"steps.{name}", "--"]


def print_overhead(flamekit: Path, cache: Path, runs: int) -> None:
    folder = current_folder(cache)
    build = ["gcc", "-O2", "-fno-omit-frame-pointer", str(PROGRAMS / "steps.c"), "-o", "steps"]
    subprocess.run(build, cwd=folder, check=True)
    programs = {
        "C": [str(folder / "steps")],
        "Python": ["python3", str(PROGRAMS / "steps.py")],
        "Ruby": ["ruby", str(PROGRAMS / "steps.rb")],
    }
    print("\n| Program | Recorder | With a core to spare | On one core |\n|---|---|--:|--:|")
    for language, program in programs.items():
        commands: dict[str, list[str]] = {"None": []}
        commands |= {f"`{each}`": command_for(each, flamekit) for each in RECORDERS[language]}
        commands = {
            recorder: [*words, *program]
            for recorder, words in commands.items()
            if all(map(shutil.which, [*words[:1], program[0]]))
        }
        spare = usual_losses(commands, [], folder, runs)
        shared = usual_losses(commands, ["taskset", "--cpu-list", "0"], folder, runs)
        for name in commands:
            print(f"| {language} | {name} | {spare[name]:.1%} | {shared[name]:.1%} |", flush=True)
