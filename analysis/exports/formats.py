"""An export as CSV or Parquet files, as an Excel workbook, or as an SPSS file."""

import sys
import tempfile
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import pandas as pd
from django.utils.translation import gettext as _

from analysis.engine import lavaan
from analysis.exports.folders import MAIN_RESULTS, Files, result_tables
from analysis.exports.long_and_wide import identifier
from analysis.exports.tables import Export
from blindtaste.core import progress
from blindtaste.core.errors import Refusal
from blindtaste.core.tables import writing
from blindtaste.core.tables.csv_text import csv_chunks
from surveys.design.questions.asked import Asked

# SPSS counts bytes, 256 and 120 of them, and a Chinese character takes three.
LONGEST_COLUMN_LABEL = 80
LONGEST_VALUE_LABEL = 40
USUAL_TABLES = 16  # beside the results; for the progress bar


def named_tables(
    export: Export, stamp: bool = False
) -> Iterator[tuple[str, Iterable[pd.DataFrame]]]:
    """The results and then the tables: each one's path without a suffix, and its parts."""
    results = [(path, [table]) for path, table in result_tables(export.results)]
    for number, (path, parts) in enumerate(chain(results, export.tables())):
        progress.report(min(max(number - len(results), 0) / USUAL_TABLES, 1))
        yield path, map(export.stamped, parts) if stamp else parts


def one_file(export: Export, file_format: str) -> Iterable[bytes]:
    """For a download from the admin."""
    if file_format == "xlsx":
        return [workbook(export)]
    if file_format == "sav":
        return [spss(export)]
    if file_format == "parquet":
        return writing.zip_chunks(parquet_files(export, stamp=True))
    files = csv_files(export, file_format == "excel-csv", stamp=file_format == "stamped-csv")
    return writing.zip_chunks(files)


def settings_file(export: Export) -> tuple[str, list[bytes]]:
    """What `analyze` needs to score the tables again."""
    return "analysis.json", [export.settings().to_json().encode()]


def csv_files(export: Export, for_excel: bool = False, stamp: bool = False) -> Files:
    yield settings_file(export)
    if lavaan.can_be_written(export.results):
        yield lavaan.FILE_NAME, [lavaan.script(export.results)]
    for path, parts in named_tables(export, stamp):
        yield f"{path}.csv", as_one_csv(parts, for_excel)


def parquet_files(export: Export, stamp: bool = False) -> Files:
    yield settings_file(export)
    for path, parts in named_tables(export, stamp):
        yield f"{path}.parquet", [writing.parquet(*parts)]


def as_one_csv(parts: Iterable[pd.DataFrame], for_excel: bool) -> Iterator[bytes]:
    for number, part in enumerate(parts):
        is_first = number == 0
        yield from csv_chunks(part, for_excel and is_first, header=is_first)


def workbook(export: Export) -> bytes:
    sheets = {
        name: table for name, table in export.results.tables().items() if name in MAIN_RESULTS
    }
    for name, parts in export.tables():
        sheets[name] = pd.concat(parts)
    return writing.workbook(sheets)


def spss_obstacle() -> str:
    """Empty if SPSS files can be made."""
    if find_spec("pyreadstat"):
        return ""
    text = _("SPSS files need an extra package: %(command)s")
    return text % {"command": f"{sys.executable} -m pip install pyreadstat"}


def spss(export: Export) -> bytes:
    """The long table, labelled with the questions' wording in the study's main language."""
    if obstacle := spss_obstacle():
        raise Refusal(obstacle)
    import pyreadstat

    long = export.long()
    language = export.study.language
    column_labels: dict[str, str | None] = {}
    value_labels = {}
    for column, asked in questions_by_column(export, long).items():
        options = asked.type.options(asked, language)
        column_labels[column] = asked.text(language)[:LONGEST_COLUMN_LABEL]
        value_labels[column] = {value: label[:LONGEST_VALUE_LABEL] for value, label in options}

    # SPSS has only two types: numbers and text.
    dtypes: dict[str, type] = {}
    for column in long.columns:
        dtypes[column] = float if pd.api.types.is_numeric_dtype(long[column]) else object
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.sav")
        pyreadstat.write_sav(
            long.astype(dtypes),
            path,
            column_labels=column_labels,
            variable_value_labels=value_labels,
        )
        return path.read_bytes()


def questions_by_column(export: Export, long: pd.DataFrame) -> dict[str, Asked]:
    """The long table starts with the ratings' columns, but may have had to rename them."""
    questions = export.collected.blueprint.questions
    names = zip(long.columns, export.ratings.columns, strict=False)
    of_lists = {column: questions[code] for column, code in names if code in questions}
    columns = {identifier(code): code for code in export.inputs.person_questions["question"]}
    in_numbers = long.select_dtypes("number").columns  # an attribute may have taken the name
    of_person = {name: questions[code] for name, code in columns.items() if name in in_numbers}
    return of_person | of_lists
