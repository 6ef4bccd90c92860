"""Draws a flame graph for each service of a fleet.

    spark-submit flame_graphs.py PROFILES OUT [FLAMEKIT OPTION...]

PROFILES has a folder for each service, with profiles in any formats. OUT must be new. It gets
SERVICE.svg and SERVICE.folded, and in rows/ the Parquet table that they were made from. Each
executor needs flamekit on its PATH, and both folders at the same paths as the driver has them.
"""

import math
import re
import subprocess
import sys
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

from pyspark.sql import SparkSession

# One run of flamekit makes one Parquet file of this many profiles. Lower it if they are large.
BATCH_SIZE = 500

# Batches with different formats may differ in their default metric and in having thread roots.
# This settles both for a whole service, as flamekit does when it merges.
CHOICES = """
WITH offers AS (
  SELECT service, input, measure, max_by(metric, (is_default, metric)) AS metric,
         max(unit) AS unit, any(is_default) AS is_default, any(root IS NOT NULL) AS has_root
  FROM rows GROUP BY service, input, measure),
services AS (
  SELECT service, count(DISTINCT input) AS inputs, any(has_root) AS has_roots
  FROM offers GROUP BY service),
shared AS (
  SELECT service, has_roots, measure, max(unit) AS unit,
         rank() OVER (PARTITION BY service ORDER BY measure LIKE 'samples of %', measure) AS place
  FROM offers JOIN services USING (service) GROUP BY service, has_roots, inputs, measure
  HAVING count(*) = inputs AND any(is_default))
SELECT input, metric, shared.unit, has_roots
FROM offers JOIN shared USING (service, measure) WHERE place = 1
"""

STACKS = """
SELECT service, choices.unit, if(has_roots, coalesce(root, thread), NULL) AS root, stack,
       sum(weight) AS weight
FROM rows JOIN choices USING (input, metric) GROUP BY ALL
"""


def batches_of(service: Path) -> list[list[str]]:
    files = sorted(f"./{service.name}/{file.name}" for file in service.glob("*"))
    count = math.ceil(len(files) / BATCH_SIZE)
    return [files[first::count] for first in range(count)]


def convert(profiles: Path, files: list[str], target: Path, options: list[str]) -> list[str]:
    """Returns flamekit's complaints. A batch that fails is halved, so a bad file costs no other."""
    command = ["flamekit", *files, *options, "-o", f"{target}.parquet"]
    done = subprocess.run(command, cwd=profiles, capture_output=True, errors="replace")
    if done.returncode == 0:
        return [line for line in done.stderr.splitlines() if not line.startswith("flamekit: note")]
    if len(files) == 1:
        return [f"left out {files[0]}: {done.stderr.strip()}"]
    middle = len(files) // 2
    return [
        *convert(profiles, files[:middle], Path(f"{target}a"), options),
        *convert(profiles, files[middle:], Path(f"{target}b"), options),
    ]


def folded_line(root: str | None, stack: list[str], weight: Decimal) -> str:
    names = ([root] if root else []) + stack or ["[no stack]"]
    text = ";".join(name.translate(str.maketrans(";\r\n", ":  ")) for name in names)
    text = re.sub(r"^#([ \t]|$)", "#\N{NO-BREAK SPACE}", text)  # or the line would be a comment
    return f"{text} {weight:f}\n"


def draw(out: Path, service: str, unit: str, lines: Iterable[str]) -> str:
    folded, picture = f"{out}/{service}.folded", f"{out}/{service}.svg"
    flamekit = ["flamekit", "--quiet", "--from=folded", f"--unit={unit}"]
    subprocess.run([*flamekit, "-o", folded], input="".join(lines).encode(), check=True)
    subprocess.run([*flamekit, folded, f"--title={service}", "-o", picture], check=True)
    return service


def main(spark: SparkSession, profiles: Path, out: Path, options: list[str]) -> int:
    services = sorted(profiles.iterdir())
    batches = list(enumerate(batch for service in services for batch in batches_of(service)))
    out.mkdir(parents=True)
    table = out / "rows"
    table.mkdir()

    spark.sparkContext.setJobDescription("convert")
    complaints = (
        spark.sparkContext.parallelize(batches, max(len(batches), 1))
        .flatMap(lambda batch: convert(profiles, batch[1], table / str(batch[0]), options))
        .collect()
    )
    for complaint in complaints:
        print(complaint, file=sys.stderr)
    if not any(table.iterdir()):
        sys.exit(f"{profiles} has no folder with a profile in it")

    spark.sparkContext.setJobDescription("draw")
    rows = spark.read.parquet(f"file://{table}")
    rows.selectExpr("split(input, '/')[1] AS service", "*").createOrReplaceTempView("rows")
    spark.sql(CHOICES).createOrReplaceTempView("choices")
    drawn = (
        spark.sql(STACKS)
        .rdd.map(
            lambda row: ((row.service, row.unit), folded_line(row.root, row.stack, row.weight))
        )
        .groupByKey(min(len(services), spark.sparkContext.defaultParallelism))
        .map(lambda group: draw(out, *group[0], group[1]))
        .collect()
    )
    missing = [service.name for service in services if service.name not in drawn]
    for name in missing:
        print(f"left out {name}: it holds no profiles with a metric in common", file=sys.stderr)
    return 1 if missing or any(line.startswith("left out") for line in complaints) else 0


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    folders = [Path(name).resolve() for name in sys.argv[1:3]]
    with SparkSession.builder.appName("flame graphs").getOrCreate() as session:
        sys.exit(main(session, folders[0], folders[1], sys.argv[3:]))
