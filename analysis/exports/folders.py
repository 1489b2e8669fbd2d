"""Writes results into a folder."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import fields
from pathlib import Path

from analysis.engine.results import Results
from blindtaste.core.tables import writing

Files = Iterator[tuple[str, Iterable[bytes]]]
OPTIONAL_FILES = ["arms.csv", "items_shown.csv", "free_text.csv", "preferences.csv"]


def result_files(results: Results, for_excel: bool = False) -> Files:
    for name, frame in results.tables().items():
        if name != "questions":
            yield (
                f"{'' if name in {'scores', 'differences'} else 'details/'}{name}.csv",
                writing.csv_chunks(frame, for_excel),
            )


def remove_earlier(folder: Path, names: Iterable[str] = ()) -> None:
    """What only some runs write must not outlive a later run into the same folder.

    No other file is touched.
    """
    report = folder / "report.html"
    charts = (
        re.findall(r'download="([\w-]+)\.svg"', report.read_text("utf-8", "replace"))
        if report.is_file()
        else []
    )
    details = [f"details/{known.name}.csv" for known in fields(Results)]
    for name in [
        *names,
        *details,
        *(f"charts/{chart}.{suffix}" for chart in charts for suffix in ("svg", "png")),
    ]:
        (folder / name).unlink(missing_ok=True)


def write_files(folder: Path, files: Files) -> None:
    for name, chunks in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("wb") as file:
            file.writelines(chunks)
