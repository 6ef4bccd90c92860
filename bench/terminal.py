"""Times the terminal's screen through a pseudo-terminal: its first picture, and each key."""

import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import termios
import time
from collections import defaultdict
from pathlib import Path

from measure import run_once

ROWS, COLUMNS = 50, 160
QUIET_SECONDS = 0.25  # after which a key's picture counts as finished

# Each step is timed key by key, under its name. They follow on from one another.
STEPS = [
    ("move", "jjjjjjjjlhkj"),
    ("zoom", "w\r\rsswsdad"),
    ("search", "/e\x7fa\rnnnN\x1b\x1b"),
    ("table", "2jjjjoo"),
    ("calls", "3j\rk\r"),
    ("focus, ignore", "2jjfujiu"),
    ("hide, reverse", "2jjHurr"),
]


class Session:
    def __init__(self, command: list[str]) -> None:
        self.outer, inner = pty.openpty()
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        self.start = time.perf_counter()
        self.child = subprocess.Popen(
            command,
            stdin=inner,
            stdout=inner,
            stderr=inner,
            env={**os.environ, "TERM": "xterm-256color"},
        )
        os.close(inner)

    def await_first_picture(self) -> float:
        seen = b""
        while b"quit" not in seen:
            seen += os.read(self.outer, 1 << 16)
        return time.perf_counter() - self.start

    def press(self, key: str) -> tuple[float, float] | None:
        """The seconds to the first and to the last byte of its answer, if it has one."""
        start = time.perf_counter()
        os.write(self.outer, key.encode())
        times = []
        while select.select([self.outer], [], [], QUIET_SECONDS)[0]:
            os.read(self.outer, 1 << 16)
            times.append(time.perf_counter() - start)
        return (times[0], times[-1]) if times else None

    def close(self) -> None:
        self.child.terminate()
        self.child.wait()
        os.close(self.outer)


def print_terminal(flamekit: Path, profile: Path, runs: int) -> None:
    command = [str(flamekit), "view", "--terminal", str(profile)]
    screens, pictures = [], []
    for _ in range(3 * runs):
        pictures.append(run_once([[str(flamekit), str(profile), "--to", "svg"]]).seconds)
        session = Session(command)
        screens.append(session.await_first_picture())
        session.close()
    screen, picture = statistics.median(screens), statistics.median(pictures)
    print(f"\nFirst screen of {profile.name}: {screen * 1000:.0f} ms,", end=" ")
    print(f"{screen / picture:.2f} times its SVG's {picture * 1000:.0f} ms\n")

    answers: dict[tuple[str, int], list[tuple[float, float]]] = defaultdict(list)
    for _ in range(3):
        session = Session(command)
        session.await_first_picture()
        session.press("")
        for name, keys in STEPS:
            for place, key in enumerate(keys):
                # ncurses has to wait for what may follow an Escape.
                if (answer := session.press(key)) and key != "\x1b":
                    answers[name, place].append(answer)
        session.close()
    print("| Keys | Median | Slowest | Slowest to first answer |\n|---|--:|--:|--:|")
    for name, _ in STEPS:
        each = [times for (step, _), times in answers.items() if step == name]
        firsts, lasts = ([statistics.median(t[end] for t in key) for key in each] for end in (0, 1))
        cells = (statistics.median(lasts), max(lasts), max(firsts))
        print(f"| {name} |", " | ".join(f"{cell * 1000:.1f} ms" for cell in cells), "|")
