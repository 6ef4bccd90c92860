"""logs.py N: parses lines of a log, and writes a report. Only the work of `parse` follows N."""

import json
import re
import sys
from collections import Counter

LINE = re.compile(r'(\S+) \[(\d+)\] "(\w+) (\S+)" (\d+) (\d+)')
LINES_IN_UNIT = 45
BATCHES = 20


def make_line(number: int) -> str:
    status = 404 if number % 17 == 0 else 200
    return f'10.0.{number % 7}.{number % 250} [{number}] "GET /items/{number % 90}" {status} 512'


def parse(lines: list[str], count: int) -> Counter[str]:
    bytes_by_path: Counter[str] = Counter()
    for number in range(count):
        if match := LINE.match(lines[number % len(lines)]):
            _, _, method, path, status, size = match.groups()
            if method.upper() == "GET" and int(status) < 400:
                bytes_by_path[path.rstrip("/")] += int(size)
    return bytes_by_path


def render(bytes_by_path: Counter[str]) -> int:
    rows = [{"path": path, "bytes": size} for path, size in bytes_by_path.most_common()]
    return sum(len(json.dumps(rows, indent=2)) for _ in range(27))


def main() -> None:
    lines = [make_line(number) for number in range(1000)]
    count = round(float(sys.argv[1]) * LINES_IN_UNIT)
    print(sum(render(parse(lines, count)) for _ in range(BATCHES)))


main()
