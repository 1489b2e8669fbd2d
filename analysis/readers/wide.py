"""Answers as survey tools export them, with a column per question.

There is either a row per list, with a column that names its algorithm, or a row per person, with
the algorithm in each header.
"""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from analysis.readers.answer_columns import (
    AnswerColumn,
    Questions,
    answer_columns,
    check_every_algorithm,
    one_per_question,
)
from analysis.readers.survey_tools import Export
from blindtaste.core.errors import some
from blindtaste.core.file_settings import SettingNeeded
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import refusals
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.table import Table

LIST_COLUMNS = ["algorithm", "left", "right", "position"]


def lengthened(export: Export, questions: pd.DataFrame) -> tuple[Table, Table]:
    """A row per answer, and a row per person with the columns that describe them.

    Row numbers are kept, so that an error still names the row of the file.
    """
    table = export.table
    list_columns = [name for name in LIST_COLUMNS if name in table]
    keys = ["participant", *list_columns]
    columns = columns_of(export, keys, Questions(questions))
    table = with_participants(export)
    table = without_tools_codes(table, columns, export, questions)
    for column in columns:
        question = f"{column.code}, {column.algorithm}" if column.algorithm else column.code
        table.account.use([table.header_of(column.name)], question)

    answer_names = [column.name for column in columns]
    has_no_answer = (table.frame[answer_names] == "").all(axis=1)
    table.account.leave_out(table.frame.index[has_no_answer], _("no answer"))
    answers = stacked(table.frame, keys, columns)
    not_attributes = [*answer_names, *list_columns, *export.own_columns]
    people = attributes_in(table.frame.drop(columns=not_attributes, errors="ignore"))
    return replace(table, frame=answers, headers={}), replace(table, frame=people)


def names_its_lists(table: Table) -> bool:
    """Whether each row says which algorithm it is about."""
    return "algorithm" in table or "left" in table


def columns_of(export: Export, keys: list[str], questions: Questions) -> list[AnswerColumn]:
    table = export.table
    names = list(table.frame.columns.difference(keys, sort=False))
    found = answer_columns(names, export.labels, questions)
    if names_its_lists(table):
        columns = one_per_question(table.name, found)
    else:
        columns = [column for column in found if column.algorithm]
        if found and not columns:
            raise refusals.unmapped(table.name, "algorithm", present=table.account.headers)
    check_every_question(table, columns, questions.codes)
    if any(column.algorithm.isdecimal() for column in columns):
        text = _("%(file)s: the numbers in headers such as “%(column)s” are taken for algorithms.")
        table.account.doubt(text % {"file": table.name, "column": columns[0].name})
    check_every_algorithm(table.name, columns, questions.codes)
    return columns


def with_participants(export: Export) -> Table:
    """Rows that name their algorithm may be several of one person's, unless a survey tool's."""
    table = export.table
    if "participant" in table:
        return table
    if names_its_lists(table) and not export.tool:
        table.require("participant")
    table.account.tell(_("Each row is taken for one person."))
    return table.with_columns({"participant": table.frame.index.astype("str")})


def without_tools_codes(
    table: Table, columns: Sequence[AnswerColumn], export: Export, questions: pd.DataFrame
) -> Table:
    """A tool's number for no answer is one only where the scale does not reach it."""
    lowest = dict(zip(questions["question"], questions["min"], strict=True))
    marks = pd.Series(export.no_answer, dtype="str")
    numbers = pd.to_numeric(marks, errors="coerce")
    for column in columns if export.no_answer else []:
        codes = marks[~(numbers >= lowest[column.code])]
        cells = table.frame[column.name]
        table = table.changed(column.name, cells.mask(cells.isin(codes), ""), _("no answer"))
    return table


def check_every_question(
    table: Table, columns: Sequence[AnswerColumn], codes: Sequence[str]
) -> None:
    found = {column.code for column in columns}
    missing = [code for code in codes if code not in found]
    if not missing:
        return
    if not found and ("question" in table) != ("value" in table):
        table.require("question")
        table.require("value")
    text = _(
        "%(file)s needs the columns question and value, or a column for each question: "
        "%(codes)s. With a row per person, add an algorithm column or put the algorithm into each "
        "header, as in %(example)s. If one column names a pair, give it as --pair. It has: "
        "%(columns)s."
    )
    values = {
        "file": table.name,
        "codes": some(missing),
        "example": f"{codes[0]}.als",
        "columns": some(table.account.headers, refusals.MOST_COLUMNS_NAMED),
    }
    raise SettingNeeded(text % values, table.name, refusals.mapping_of(missing[0]))


def stacked(frame: pd.DataFrame, keys: list[str], columns: Sequence[AnswerColumn]) -> pd.DataFrame:
    """A row for each cell of these columns that is filled, in the file's order."""
    first_spellings: dict[str, str] = {}
    parts = []
    for column in columns:
        part = frame[keys].assign(question=column.code, value=frame[column.name])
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
