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
LARGEST_DRIFT = 3  # the machine alone never makes the usual step this many times slower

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


def build_steps(folder: Path) -> Path:
    program = folder / "steps"
    flags = ["-O2", "-fno-omit-frame-pointer"]
    subprocess.run(["gcc", *flags, PROGRAMS / "steps.c", "-o", program], check=True)
    return program


def time_steps(command: list[str], folder: Path) -> list[int]:
    # py-spy often fails as it waits for a program that it has recorded well.
    done = subprocess.run(command, cwd=folder, capture_output=True, check="py-spy" not in command)
    return [int(line) for line in done.stdout.splitlines() if line.isdigit()]


def usual_loss(steps: list[int], unrecorded_step: float) -> float:
    """The first quartile of the stretches, as the machine's neighbours only ever add."""
    losses = []
    for stretch in zip(*[iter(steps)] * STEPS_IN_A_STRETCH):
        most_are_hit = median(stretch) > LARGEST_DRIFT * unrecorded_step
        losses.append(fmean(stretch) / (unrecorded_step if most_are_hit else median(stretch)) - 1)
    return quantiles(losses, n=4)[0]


def usual_losses(
    commands: dict[str, list[str]], prefix: list[str], folder: Path, runs: int
) -> dict[str, float]:
    steps: dict[str, list[int]] = {name: [] for name in commands}
    for _ in range(runs):
        for name, words in commands.items():
            steps[name] += time_steps([*prefix, *words], folder)
    return {name: usual_loss(each, median(steps["None"])) for name, each in steps.items()}


def command_for(recorder: str, flamekit: Path) -> list[str]:
    name, *options = recorder.split()
    if name == "flamekit":
        return [str(flamekit), *options, "-o", "steps.flame", "--"]
    files = ["--raw-file", "steps.gz", "--file"] if name == "rbspy" else ["-o"]
    return [name, *options, *files, f"steps.{name}", "--"]


def print_overhead(flamekit: Path, cache: Path, runs: int) -> None:
    folder = current_folder(cache)
    programs = {
        "C": [str(build_steps(folder))],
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
