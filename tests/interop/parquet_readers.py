"""parquet_readers.py READER [ARG...]: reads the Parquet files in the folder `tables`.

READER.json gets every row, and the answers to the manual's recipes in recipes.json. Spark
starts slowly, so the same session then runs the script that the further arguments name.
"""

import decimal
import json
import runpy
import sys
from pathlib import Path
from typing import Any

Rows = list[dict[str, Any]]

TOTALS = "SELECT input, metric, sum(weight) AS weight FROM rows GROUP BY input, metric"
RECIPES = json.loads(Path("recipes.json").read_text())

# Wrong statistics would lose rows here, as each reader skips row groups by them.
FILTERS = [
    "weight > 135000 AND weight <= 135002 AND input = 'many names'",
    "weight < 0 AND input = 'extreme weights'",
    "time < 0 AND input = 'jumping times'",
    "time IS NULL AND input = 'no stack'",
    "NOT is_default AND metric = 'events' AND input = 'spans'",
]


def read_with_duckdb() -> dict[str, Any]:
    import duckdb

    def ask(statement: str) -> Rows:
        result = duckdb.sql(statement)
        return [dict(zip(result.columns, row)) for row in result.fetchall()]

    duckdb.sql("CREATE VIEW rows AS FROM 'tables/*.parquet'")
    return {
        "rows": ask("FROM rows"),
        "totals": ask(TOTALS),
        "counts": [len(ask(f"FROM rows WHERE {condition}")) for condition in FILTERS],
        "recipes": [ask(recipe) for recipe in RECIPES["sql"]],
    }


def read_with_pyarrow() -> dict[str, Any]:
    import pyarrow.parquet

    table = pyarrow.parquet.read_table("tables")
    table.validate(full=True)
    decimal.getcontext().prec = 38
    totals = table.to_pandas().groupby(["input", "metric"], as_index=False).weight.sum()
    return {"rows": table.to_pylist(maps_as_pydicts="strict"), "totals": totals.to_dict("records")}


def read_with_spark() -> dict[str, Any]:
    from pyspark.sql import DataFrame, SparkSession

    def rows_of(frame: DataFrame) -> Rows:
        return [row.asDict() for row in frame.collect()]

    def follow(recipe: str) -> Rows:
        names: dict[str, Any] = {"spark": spark}
        exec(recipe, names)
        return rows_of(names["result"])

    spark = SparkSession.builder.getOrCreate()
    rows = spark.read.parquet("tables")
    rows.createTempView("rows")
    found = {
        "rows": rows_of(rows),
        "totals": rows_of(spark.sql(TOTALS)),
        "counts": [rows.where(condition).count() for condition in FILTERS],
        "recipes": [follow(recipe) for recipe in RECIPES["python"]],
    }
    spark.catalog.dropTempView("rows")
    return found


def exact(value: Any) -> Any:
    """Numbers become text, as JavaScript would round them."""
    if isinstance(value, dict):
        return {key: exact(each) for key, each in value.items()}
    if isinstance(value, list):
        return [exact(each) for each in value]
    if value is None or isinstance(value, (bool, str)):
        return value
    return str(value) if isinstance(value, int) else f"{value:f}"


if __name__ == "__main__":
    reader = sys.argv[1]
    read = {"duckdb": read_with_duckdb, "pyarrow": read_with_pyarrow, "spark": read_with_spark}
    Path(f"{reader}.json").write_text(json.dumps(exact(read[reader]())))
    if len(sys.argv) > 2:
        sys.argv = sys.argv[2:]
        runpy.run_path(sys.argv[0], run_name="__main__")
