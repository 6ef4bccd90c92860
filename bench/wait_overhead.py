"""What `record --off-cpu` costs a server that switches all the time, beside perf."""

import re
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from redis import serving
from workloads import current_folder

REQUESTS = 100_000

# With one client, the server waits once for each request.
LOADS = {
    "Server and client on one core": (["taskset", "-c", "0"], ["taskset", "-c", "0"]),
    "On a core each": (["taskset", "-c", "0"], ["taskset", "-c", "1"]),
    "Not pinned": ([], []),
}


@dataclass(frozen=True)
class Run:
    seconds: float
    switches: int
    lost: float


def recorders(flamekit: Path) -> dict[str, list[str]]:
    ours = [str(flamekit), "record", "--off-cpu", "-o", "waits.flame"]
    events = "cpu-clock/freq=999/,context-switches/period=1/,sched:sched_waking"
    # perf would mount tracefs for the whole machine.
    perf = ["unshare", "--mount", "perf", "record", "-e", events, "--switch-events"]
    perf += ["--call-graph", "dwarf,16384", "-o", "waits.data"]
    return {
        "None": [],
        "`flamekit record --off-cpu`": ours,
        "`perf record`": perf,
        "`flamekit record --off-cpu -F 99`": [*ours, "-F", "99"],
    }


def lost_share(messages: str) -> float:
    if found := re.search(r"and lost ([\d.]+)%", messages):
        return float(found[1]) / 100
    found = re.search(r"lost while recording: ([\d,]+) of ([\d,]+)", messages)
    return int(found[1].replace(",", "")) / int(found[2].replace(",", "")) if found else 0


def run_once(recorder: list[str], pins: tuple[list[str], list[str]], folder: Path) -> Run:
    with serving(pins[0], folder) as server:
        command = [*recorder, "-p", str(server.pid())] if recorder else ["sleep", "inf"]
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as recording:
            time.sleep(1)
            before = server.switches()
            seconds = server.seconds_for(REQUESTS, "-c 1 -t get", pins[1])
            switches = server.switches() - before
            recording.send_signal(signal.SIGINT)
            messages = recording.communicate()[1]
    (folder / "waits.data").unlink(missing_ok=True)
    return Run(seconds, switches, lost_share(messages))


def print_wait_overhead(flamekit: Path, cache: Path, runs: int) -> None:
    folder = current_folder(cache)
    print("\n| Load | Recorder | Switches a second | Time for a request | Samples lost |")
    print("|---|---|--:|--:|--:|")
    for load, pins in LOADS.items():
        commands = recorders(flamekit)
        rounds = [
            {name: run_once(words, pins, folder) for name, words in commands.items()}
            for _ in range(runs)
        ]
        for name in commands:
            own = [each[name] for each in rounds]
            rate = median(run.switches / run.seconds for run in own)
            request = median(run.seconds for run in own) / REQUESTS * 1e6
            lost = f"{sum(run.lost for run in own) / runs:.0%}" if commands[name] else ""
            print(f"| {load} | {name} | {rate:,.0f} | {request:.1f} µs | {lost} |", flush=True)
