"""Time and memory to import simulated files that stand at the stated limits.

python -m benchmarks.reading [--postgresql] [--share 0.1] [CASE …]
"""

import argparse
import json
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

from benchmarks.common import scratch_site, timed

ROWS = 10_000_000
ITEMS = 100_000
STUDY = "{slug: s, algorithms: [{name: a}, {name: b}]}"

Row = dict[str, object]


def recommended(row: int) -> Row:
    return {"user_id": f"u{row // 10}", "item_id": row * 7 % ITEMS, "score": 10 - row % 10}


def widely_recommended(row: int) -> Row:
    return recommended(row) | {f"note {letter}": row % 9999 for letter in "abcdefg"}


def titled(row: int) -> Row:
    item = row * 7 % ITEMS
    return {"user_id": f"u{row // 10}", "title": f"Example song {item}", "artist": f"Band {item}"}


def packed(row: int) -> Row:
    return {"user_id": row, "items": [(row + 7 * rank) % ITEMS for rank in range(10)]}


def spread(row: int) -> Row:
    return {"user_id": row} | {f"item_{rank}": (row + 7 * rank) % ITEMS for rank in range(1, 11)}


def nested(row: int) -> Row:
    items = [{"item_id": (row + 7 * rank) % ITEMS, "score": 10 - rank} for rank in range(10)]
    return {"user_id": row, "recommendations": items}


def rated(row: int) -> Row:
    return {"user_id": f"customer-{row // 20:012}", "item_id": f"product-{row:012}", "rating": 4.5}


def person(row: int) -> Row:
    return (
        {"user_id": f"u{row}"} | {f"answer {n}": (row * n) % 7919 for n in range(1, 9)} | {"f": "x"}
    )


def person_of_many_columns(row: int) -> Row:
    return {"user_id": f"u{row}"} | {f"answer {n}": (row * n) % 7919 for n in range(1, 1000)}


def item(row: int) -> Row:
    return {"item_id": row, "title": f"Example film {row}", "genres": f"G{row % 18}|H{row % 7}"}


def described_item(row: int) -> Row:
    return item(row) | {"description": f"Episode {row} of a café’s story. " * 28}


def outcome(row: int) -> Row:
    return {"user_id": row, "algorithm": "ab"[row % 2]} | {f"m{n}": row % 97 for n in range(8)}


def write_csv(path: Path, rows: Iterator[Row]) -> None:
    with path.open("w", encoding="utf-8") as file:
        for number, row in enumerate(rows):
            if not number:
                file.write(",".join(row) + "\n")
            cells = [f'"{cell}"' if isinstance(cell, list) else str(cell) for cell in row.values()]
            file.write(",".join(cells) + "\n")


def write_json_lines(path: Path, rows: Iterator[Row]) -> None:
    with path.open("w") as file:
        file.writelines(json.dumps(row, separators=",:") + "\n" for row in rows)


def write_json(path: Path, rows: Iterator[Row]) -> None:
    with path.open("w") as file:
        for number, row in enumerate(rows):
            file.write(("," if number else "[") + json.dumps(row, separators=",:"))
        file.write("]")


def write_parquet(path: Path, rows: Iterator[Row]) -> None:
    batch = pa.Table.from_pylist(list(islice(rows, 20_000)))
    with pq.ParquetWriter(path, batch.schema) as writer:
        while len(batch):
            writer.write_table(batch)
            batch = pa.Table.from_pylist(list(islice(rows, 20_000)))


def write_workbook(path: Path, rows: Iterator[Row]) -> None:
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(rows, 1):
            if number == 1:
                sheet.write_row(0, 0, list(row))
            sheet.write_row(number, 0, list(row.values()))


class Case(NamedTuple):
    kind: str
    write: Callable[[Path, Iterator[Row]], None]
    row: Callable[[int], Row]
    rows: int


CASES = {
    "lists": Case("lists", write_csv, recommended, ROWS - 1),
    "wide-lists": Case("lists", write_csv, widely_recommended, ROWS - 1),
    "titled-lists": Case("lists", write_csv, titled, ROWS - 1),
    "packed-lists": Case("lists", write_csv, packed, ROWS // 10),
    "spread-lists": Case("lists", write_csv, spread, ROWS // 10),
    "json-lines": Case("lists", write_json_lines, recommended, ROWS),
    "nested-json-lines": Case("lists", write_json_lines, nested, ROWS // 10),
    "json": Case("lists", write_json, nested, 300_000),
    "nested-parquet": Case("lists", write_parquet, nested, ROWS // 10),
    "workbook": Case("lists", write_workbook, widely_recommended, 1_000_000),
    "holdout": Case("holdout", write_csv, rated, ROWS - 1),
    "outcomes": Case("outcomes", write_csv, outcome, ROWS // 8),
    "panel": Case("panel", write_csv, person, ROWS - 1),
    "wide-panel": Case("panel", write_csv, person_of_many_columns, 99_999),
    "catalogue": Case("catalogue", write_csv, item, ROWS - 1),
    "long-catalogue": Case("catalogue", write_csv, described_item, 450_000),
    "long-parquet": Case("catalogue", write_parquet, described_item, 450_000),
}


def measure(name: str, share: float, postgresql: bool) -> None:
    case = CASES[name]
    rows = int(case.rows * share)
    with scratch_site(postgresql) as site:
        (site.folder / "study.yaml").write_text(STUDY)
        site.run("load_study", "study.yaml")
        path = site.folder / "a.dat"
        case.write(path, map(case.row, range(rows)))
        cost = timed(site, "add_file", "s", case.kind, path)
        megabytes = path.stat().st_size / 2**20
    print(
        f"{name}: {rows:,} rows, {megabytes:.0f} MB: {cost.seconds:.0f} s, {cost.gigabytes:.2f} GB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--share", type=float, default=1, help="of each file's rows")
    arguments = parser.parse_args()
    for name in arguments.cases:
        measure(name, arguments.share, arguments.postgresql)


if __name__ == "__main__":
    main()
