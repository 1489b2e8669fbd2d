"""Writes results into a folder, and clears away what an earlier run left there."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import fields
from pathlib import Path
from typing import IO

import pandas as pd

from analysis.engine.results import Results
from blindtaste.core.tables.csv_text import csv_chunks

# Each file's path within the folder, and its content in chunks.
Files = Iterable[tuple[str, Iterable[bytes]]]

MAIN_RESULTS = ["scores", "differences", "effects", "paths", "decision"]  # others go in details/
INPUTS = {"questions", "person_questions"}  # which the results carry only for the report
DETAILS = "details/"
PARQUET = "parquet/"  # apart, so that `analyze` finds each table once
CHUNKS_AHEAD = 32
FORMER_TABLES = ["gap_parts"]  # old folders still have them
OPTIONAL_FILES = [
    "actions.csv",
    "arms.csv",
    "choices.csv",
    "conditions.csv",
    "free_text.csv",
    "items_shown.csv",
    "lavaan.R",
    "person_questions.csv",
    "person_responses.csv",
    "person_scores.csv",
    "preferences.csv",
    "user_ids.csv",
]
# Every name that a report gives a chart. Keep one that falls out of use: old folders still have it.
CHART_NAME = re.compile(
    r"""
    overview
    | trade-off-(novelty|diversity|catalogue_coverage)
    | (scores|differences|answers|items|choices|behaviour|outcome|decision|moderator)-[1-9][0-9]*
    | interaction-[1-9][0-9]*-[1-9][0-9]*
    | paths
    """,
    re.VERBOSE,
)


def result_tables(results: Results) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each with its path, without a suffix."""
    for name, table in results.tables().items():
        if name not in INPUTS:
            yield path_of(name), table


def result_files(results: Results) -> Files:
    for path, table in result_tables(results):
        yield f"{path}.csv", csv_chunks(table)


def path_of(table: str) -> str:
    return table if table in MAIN_RESULTS else DETAILS + table


def earlier_charts(folder: Path) -> Iterator[Path]:
    """A run writes each chart as SVG and PNG, and a report. Without those it is the user's."""
    if not (folder / "report.html").exists():
        return
    for svg in folder.glob("charts/*.svg"):
        png = svg.with_suffix(".png")
        if CHART_NAME.fullmatch(svg.stem) and png.exists():
            yield from (svg, png, svg.with_suffix(".pdf"))


def remove_earlier(folder: Path, optional_files: Iterable[str] = ()) -> None:
    """Removes what only some runs write, so that it cannot outlive a later run into the folder.

    These files are known by their names. No other file is touched.
    """
    tables = [folder / name for name in optional_files]
    names = [*(field.name for field in fields(Results)), *FORMER_TABLES]
    results = [folder / f"{path_of(name)}.csv" for name in names]
    for path in [*tables, *results, *earlier_charts(folder)]:
        path.unlink(missing_ok=True)


def remove_parquet(folder: Path) -> None:
    """Call before the CSV files are replaced: an earlier run's Parquet has one beside each."""
    for path in list((folder / PARQUET).rglob("*.parquet")):
        if (folder / path.relative_to(folder / PARQUET)).with_suffix(".csv").exists():
            path.unlink()
            (folder / PARQUET / "analysis.json").unlink(missing_ok=True)


def write_files(folder: Path, files: Files) -> None:
    with ThreadPoolExecutor(1) as disk:
        for name, chunks in files:
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                write_while_making(file, chunks, disk)


def write_while_making(file: IO[bytes], chunks: Iterable[bytes], disk: Executor) -> None:
    """The next chunks are made while the last are being written."""
    under_way: deque[Future[int]] = deque()
    try:
        for chunk in chunks:
            under_way.append(disk.submit(file.write, chunk))
            if len(under_way) > CHUNKS_AHEAD:
                under_way.popleft().result()
    finally:
        for writing in under_way:
            writing.result()
