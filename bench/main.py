"""Times flamekit beside a yardstick and each peer on PATH, and prints a Markdown table."""

import argparse
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from agreement import describe_agreement
from annotate import print_annotate
from growth import print_growth, print_stream
from heap_overhead import print_heap_overhead
from jobs import DWARF, FOLDED, FRAME_POINTER, JOBS, TEXT, TRACE, Job
from long_recording import print_long_recording
from measure import Pipeline, compare
from noise import print_noise
from overhead import print_overhead
from readers import print_readers
from spellings import all_spellings
from terminal import print_terminal
from verdicts import NEIGHBOURS, WAYS, print_verdicts
from viewer import print_viewer
from wait_overhead import print_wait_overhead
from workloads import Input

NAMES = [*JOBS, "viewer", "record", "agreement", "noise", "readers", "growth", "stream", "hour"]
NAMES += ["heap", "terminal", "annotate"]
BY_NAME_ONLY = ["compare", "waits"]  # the first takes hours, and the second needs root


def is_real_peer(program: str) -> bool:
    """On PATH, and not one of the links through which flamekit stands in for a script."""
    found = shutil.which(program)
    return found is not None and Path(found).resolve().name != "flamekit"


def contenders(job: Job, flamekit: Path) -> dict[str, Pipeline]:
    pipelines = {job.yardstick: [shlex.split(job.yardstick.replace("flamekit", str(flamekit)))]}
    pipelines[f"flamekit {job.arguments}"] = [[str(flamekit), *shlex.split(job.arguments)]]
    for peer in job.peers:
        pipeline = [command.split() for command in peer.split("|")]
        if all(is_real_peer(command[0]) for command in pipeline):
            pipelines[peer] = pipeline
    return pipelines


def fed(pipeline: Pipeline, job: Job, path: Path) -> Pipeline:
    if job.piped:
        return [["cat", str(path)], *pipeline]
    return [pipeline[0] + [str(path)] * job.copies, *pipeline[1:]]


def check_weight(job: Job, flamekit: Path, source: Input) -> None:
    """Makes sure that skipped work cannot pass for speed. It also warms the page cache."""
    add_up = ["awk", '{ total += $NF } END { printf "%.0f", total }']
    pipeline = fed([[str(flamekit), "-q", "--to", "folded"], add_up], job, source.path)
    script = " | ".join(map(shlex.join, pipeline))
    total = int(subprocess.check_output(["bash", "-o", "pipefail"], input=script.encode()))
    if total != (wanted := source.total_weight * job.copies):
        sys.exit(f"bench: flamekit's total for {source.path} is {total}, not {wanted}")


def run_job(name: str, options: argparse.Namespace) -> None:
    job = JOBS[name]
    # In a process of its own, or its memory would count toward every later child's peak.
    with ProcessPoolExecutor(1) as pool:
        source = pool.submit(job.workload.prepare, options.scale, options.cache).result()
    check_weight(job, options.flamekit, source)

    tools = contenders(job, options.flamekit)
    costs = compare({tool: fed(tools[tool], job, source.path) for tool in tools}, options.runs)
    for tool, cost in costs.items():
        cells = [
            name,
            f"{source.path.stat().st_size * job.copies / 1e6:.3g} MB",
            "`" + tool.replace("|", "\\|") + "`",
            f"{cost.seconds * 1000:,.1f} ms",
            f"{cost.seconds / costs[job.yardstick].seconds:.3g}",
            f"{cost.cpu_seconds * 1000:,.1f} ms",
            f"{cost.peak_mib:.0f} MiB",
        ]
        print("|", " | ".join(cells), "|", flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument(
        "jobs",
        nargs="*",
        metavar="JOB",
        help=f"{', '.join(NAMES)} (default: all of those), {', '.join(BY_NAME_ONLY)}",
    )
    parser.add_argument("--flamekit", type=Path, required=True, help="the binary to time")
    parser.add_argument("--cache", type=Path, required=True, help="where workloads are kept")
    parser.add_argument("--runs", type=int, default=7, help="runs of each tool (default: 7)")
    parser.add_argument("--scale", type=float, default=1, help="workload size (default: 1)")
    parser.add_argument("--profile", type=Path, help="your own, for `terminal` or `annotate`")
    parser.add_argument("--formats", nargs="+", help="the only readers for `readers` and `growth`")
    parser.add_argument(
        "--instructions", action="store_true", help="for `growth`: count them, in place of time"
    )
    parser.add_argument(
        "--machines", nargs="+", choices=NEIGHBOURS, default=list(NEIGHBOURS), help="for `compare`"
    )
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS, help="for `compare`")
    parser.add_argument("--trials", type=int, default=100, help="for `compare` (default: 100)")
    options = parser.parse_args()
    if unknown := set(options.formats or ()) - {each.format for each in all_spellings()}:
        parser.error(f"bench/spellings has no format named {min(unknown)}")
    if unknown := [name for name in options.jobs if name not in NAMES + BY_NAME_ONLY]:
        parser.error(f"no job named {unknown[0]}; the jobs are {', '.join(NAMES + BY_NAME_ONLY)}")
    if min(options.runs, options.trials) < 1 or options.scale <= 0:
        parser.error("--runs, --trials and --scale must be positive")
    return options


def main() -> None:
    options = parse_options()
    print("| Job | Input | Tool | Median time | Times the yardstick | CPU time | Peak memory |")
    print("|---|--:|---|--:|--:|--:|--:|", flush=True)
    try:
        names = options.jobs or NAMES
        for name in names:
            if name in JOBS:
                run_job(name, options)
        # Before those that make this process large, since its children inherit its peak memory.
        spellings = [
            s for s in all_spellings() if not options.formats or s.format in options.formats
        ]
        if "readers" in names:
            print_readers(options.flamekit, spellings, options.runs, options.scale)
        if "growth" in names:
            chosen = spellings if options.formats else None
            print_growth(options.flamekit, chosen, options.scale, options.instructions)
        if "stream" in names:
            text = TEXT.prepare(1, options.cache)
            print_stream(options.flamekit, text.path, text.total_weight, options.scale)
        if "hour" in names:
            print_long_recording(options.flamekit, options.cache, options.scale)
        if "viewer" in names:
            workloads = (FOLDED, FRAME_POINTER, TRACE)
            untimed, *timed = (
                each.prepare(options.scale, options.cache).path for each in workloads
            )
            print_viewer(options.flamekit, untimed, timed)
        if "terminal" in names:
            stacks = options.profile or FOLDED.prepare(options.scale, options.cache).path
            print_terminal(options.flamekit, stacks, options.runs)
        if "annotate" in names:
            recording = options.profile or DWARF.prepare(options.scale, options.cache).path
            print_annotate(options.flamekit, recording, options.runs)
        if "record" in names:
            print_overhead(options.flamekit, options.cache, options.runs)
        if "heap" in names:
            print_heap_overhead(options.flamekit, options.cache, options.runs)
        if "waits" in names:
            print_wait_overhead(options.flamekit, options.cache, options.runs)
        if "agreement" in names:
            recording = DWARF.prepare(options.scale, options.cache).path
            print("\n" + describe_agreement(options.flamekit, recording))
        if "noise" in names:
            print_noise(options.flamekit, options.cache)
        if "compare" in names:
            print_verdicts(
                options.flamekit, options.cache, options.machines, options.ways, options.trials
            )
    except subprocess.CalledProcessError as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
