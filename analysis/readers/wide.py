"""Answers as survey tools export them, with a column per question.

There is either a row per list, with a column that names its algorithm, or a row per person, with
the algorithm in each header.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.table import Table

LIST_COLUMNS = ["algorithm", "left", "right", "position"]
HEADER_SEPARATOR = r"[_.:\s-]+"
QUALTRICS_EXTRA_ROWS = 2


@dataclass(frozen=True)
class AnswerColumn:
    header: str
    code: str  # the question's
    algorithm: str = ""  # blank if each row names its own


def lengthened(table: Table, codes: Sequence[str]) -> tuple[Table, Table]:
    """A row per answer, and a row per person with the columns that describe them.

    Row numbers are kept, so that an error still names the row of the file.
    """
    frame = without_qualtrics_rows(table.frame)
    list_columns = [name for name in LIST_COLUMNS if name in frame]
    keys = ["participant", *list_columns]
    headers = frame.columns.difference(keys, sort=False)
    row_per_list = "algorithm" in frame or "left" in frame
    if row_per_list:
        columns = [AnswerColumn(header, code=header) for header in headers if header in codes]
    else:
        columns = columns_with_algorithms(headers, codes)
    check_every_question(table, columns, codes)

    if row_per_list:
        table.require("participant")
    elif "participant" not in frame:
        frame = frame.assign(participant=frame.index.astype("str"))
    check_every_algorithm(table, columns, codes)

    answers = stacked(frame, keys, columns)
    answer_headers = [column.header for column in columns]
    people = attributes_in(frame.drop(columns=[*answer_headers, *list_columns]))
    return replace(table, frame=answers, headers={}), replace(table, frame=people)


def without_qualtrics_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """Qualtrics puts the questions' texts, and then its own ids, under the header."""
    if len(frame) < QUALTRICS_EXTRA_ROWS:
        return frame
    second_row = frame.iloc[1]
    if second_row.str.startswith('{"ImportId"').any():
        return frame.iloc[QUALTRICS_EXTRA_ROWS:]
    return frame


def columns_with_algorithms(headers: Sequence[str], codes: Sequence[str]) -> list[AnswerColumn]:
    columns = [split_header(header, codes) for header in headers if header not in codes]
    return [column for column in columns if column is not None]


def split_header(header: str, codes: Sequence[str]) -> AnswerColumn | None:
    """`novelty_1.als` and `als_novelty_1` both give the question and the algorithm."""
    # The longest first, as one code may be part of another.
    for code in sorted(codes, key=len, reverse=True):
        code_first = re.escape(code) + HEADER_SEPARATOR + "(.+)"
        code_last = "(.+?)" + HEADER_SEPARATOR + re.escape(code)
        for pattern in (code_first, code_last):
            if match := re.fullmatch(pattern, header, re.IGNORECASE):
                return AnswerColumn(header, code, algorithm=match[1])
    return None


def check_every_question(
    table: Table, columns: Sequence[AnswerColumn], codes: Sequence[str]
) -> None:
    missing = set(codes) - {column.code for column in columns}
    if not missing:
        return
    text = _(
        "%(file)s needs the columns question and value, or a column for each question: "
        "%(codes)s. With a row per person, add an algorithm column or put the algorithm into each "
        "header, as in %(example)s. If one column names a pair, give it as --pair."
    )
    values = {"file": table.name, "codes": some(sorted(missing)), "example": f"{codes[0]}.als"}
    raise Refusal(text % values)


def check_every_algorithm(
    table: Table, columns: Sequence[AnswerColumn], codes: Sequence[str]
) -> None:
    """Each needs a column for every question. This catches a typo, and `trust_1_time`."""
    present = {(column.code, plain(column.algorithm)) for column in columns}
    for column in columns:
        algorithm = plain(column.algorithm)
        lacking = [code for code in codes if (code, algorithm) not in present]
        if lacking:
            text = _(
                "%(file)s: the column “%(column)s” makes “%(name)s” an algorithm, but it has no "
                "column for: %(codes)s."
            )
            values = {
                "file": table.name,
                "column": column.header,
                "name": column.algorithm,
                "codes": some(lacking),
            }
            raise Refusal(text % values)


def stacked(frame: pd.DataFrame, keys: list[str], columns: Sequence[AnswerColumn]) -> pd.DataFrame:
    """A row for each cell of these columns that is filled, in the file's order."""
    first_spellings: dict[str, str] = {}
    parts = []
    for column in columns:
        part = frame[keys].assign(question=column.code, value=frame[column.header])
        if column.algorithm:
            spelling = first_spellings.setdefault(plain(column.algorithm), column.algorithm)
            part = part.assign(algorithm=spelling)
        parts.append(part)
    answers = pd.concat(parts).sort_index(kind="stable")
    return answers[answers["value"] != ""]


def attributes_in(frame: pd.DataFrame) -> pd.DataFrame:
    """A row per person, with the columns that never vary within a person."""
    most_values_per_person = frame.groupby("participant").nunique().max()
    constant = most_values_per_person.index[most_values_per_person <= 1]
    return frame[["participant", *constant]].drop_duplicates("participant")
