"""Workloads that the real perf records, from containers.cpp."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from workloads import Input, current_folder

SOURCE = Path(__file__).with_name("containers.cpp")


def build_program(path: Path, rounds: int, copies: int = 1, flags: tuple[str, ...] = ()) -> Path:
    if not path.exists():
        unit = path.with_suffix(".o")
        options = ["-std=c++20", "-O2", "-g", f"-DROUNDS={rounds}", *flags]
        subprocess.run(["c++", *options, "-c", SOURCE, "-o", unit], check=True)
        subprocess.run(["c++", *[unit] * copies, "-o", path], check=True)
    return path


@dataclass(frozen=True)
class Recording:
    name: str
    call_graph: str
    frequency: int
    rounds: int
    copies: int = 1

    def prepare(self, scale: float, cache: Path) -> Input:
        rounds = max(1, round(self.rounds * scale))
        program = current_folder(cache) / f"{rounds}-{self.name}"
        path = program.with_suffix(".data")
        if not path.exists():
            flags = ("-fno-omit-frame-pointer",) if self.call_graph == "fp" else ()
            build_program(program, rounds, self.copies, flags)
            options = [
                "-e",
                "cpu-clock",
                "-F",
                str(self.frequency),
                "--call-graph",
                self.call_graph,
            ]
            subprocess.run(
                ["perf", "record", "-q", "-N", *options, "-o", path, program], check=True
            )
        periods = subprocess.check_output(["perf", "script", "-G", "-F", "period", "-i", path])
        return Input(path, sum(map(int, periods.split())))
