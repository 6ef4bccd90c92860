"""A redis-server of our own on loopback, and a client that loads it."""

import csv
import io
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Server:
    port: int

    def ask(self, *words: str) -> str:
        command = ["redis-cli", "-h", "127.0.0.1", "-p", str(self.port), *words]
        return subprocess.run(command, capture_output=True, text=True).stdout

    def pid(self) -> int:
        return int(self.ask("info", "server").split("process_id:")[1].split()[0])

    def switches(self) -> int:
        lines = Path(f"/proc/{self.pid()}/status").read_text().splitlines()
        return sum(int(line.split()[1]) for line in lines if "ctxt_switches" in line)

    def seconds_for(self, requests: int, options: str, prefix: list[str]) -> float:
        """How long it takes to serve so many of each kind."""
        address = ["-h", "127.0.0.1", "-p", str(self.port)]
        command = ["redis-benchmark", *address, "--csv", "-n", str(requests), *options.split()]
        table = subprocess.check_output([*prefix, *command], text=True)
        return sum(requests / float(row["rps"]) for row in csv.DictReader(io.StringIO(table)))


@contextmanager
def serving(prefix: list[str], folder: Path) -> Iterator[Server]:
    # Debian's redis-tools has the server under another name, and starts no service.
    program = folder / "redis-server"
    program.unlink(missing_ok=True)
    program.symlink_to(shutil.which("redis-server") or shutil.which("redis-check-rdb") or "")
    with socket.create_server(("127.0.0.1", 0)) as free:
        server = Server(free.getsockname()[1])
    options = ["--bind", "127.0.0.1", "--port", str(server.port), "--save", ""]
    quiet = subprocess.DEVNULL
    with subprocess.Popen([*prefix, program, *options], cwd=folder, stdout=quiet, stderr=quiet):
        try:
            deadline = time.monotonic() + 10
            while "PONG" not in server.ask("ping") and time.monotonic() < deadline:
                time.sleep(0.05)
            yield server
        finally:
            server.ask("shutdown", "nosave")
