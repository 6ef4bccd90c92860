"""Runs the viewer's benchmark, which drives Chromium and so is written in TypeScript."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def print_viewer(flamekit: Path, untimed: Path, timed: Sequence[Path]) -> None:
    # Beside node_modules, where its imports are found.
    script = ROOT / "node_modules/.cache/bench/main.mjs"
    options = [
        "--bundle",
        "--packages=external",
        "--format=esm",
        "--platform=node",
        "--log-level=error",
    ]
    esbuild = ROOT / "node_modules/.bin/esbuild"
    subprocess.run(
        [esbuild, ROOT / "bench/viewer/main.ts", *options, f"--outfile={script}"], check=True
    )
    subprocess.run(["node", script, flamekit, untimed, *timed], cwd=ROOT, check=True)
