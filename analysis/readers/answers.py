"""Checks answers from anywhere, as files or DataFrames, and makes the analysis's tables of them."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from analysis.engine.inputs import ASSIGNMENT_COLUMNS, MEASURE_COLUMNS, Settings, Tables
from analysis.readers import pairs, wide
from analysis.readers.participants import (
    PARTICIPANTS,
    checked_participants,
    margin_columns,
    weighting_columns,
    with_missing_as_blank,
)
from analysis.readers.questions import QUESTIONS, checked_questions
from analysis.readers.responses import checked_responses, responses_layout
from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import as_messages
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.columns import Layout, plain
from blindtaste.core.tables.reading import from_frame, read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table
from blindtaste.core.tables.writing import unescaped
from panels.files import POPULATION, checked_population

# Gives the table of a name, such as "responses", or None if there is none.
Reader = Callable[[str, Layout], Table | None]
# In order of preference.
SUFFIXES = [".csv", ".tsv", ".txt", ".xlsx", ".xls", ".parquet", ".jsonl", ".json"]


def folder_reader(folder: Path) -> Reader:
    if not folder.is_dir():
        text = _("%(folder)s is not a folder.")
        raise Refusal(text % {"folder": folder})
    paths = {path.name.lower(): path for path in folder.iterdir()}

    def read(name: str, layout: Layout) -> Table | None:
        for suffix in SUFFIXES:
            if path := paths.get(name + suffix):
                table = read_table(Source.from_path(path), layout, empty_ok=True)
                return without_escapes(table)
        return None

    return read


def without_escapes(table: Table) -> Table:
    """Our exports escape the cells and headers that a spreadsheet would take for formulas."""
    frame = pd.DataFrame({column: unescaped(table.frame[column]) for column in table.frame})
    headers = unescaped(pd.Series(frame.columns, dtype="str"))
    return replace(table, frame=frame.set_axis(headers, axis=1))


def frame_reader(frames: Mapping[str, pd.DataFrame | None]) -> Reader:
    def read(name: str, layout: Layout) -> Table | None:
        frame = frames.get(name)
        return None if frame is None else from_frame(name, frame, layout)

    return read


def read_tables(read: Reader, settings: Settings, pair: str | None = None) -> Tables:
    """`pair` is the column, if any, that names both algorithms of a side-by-side answer."""
    question_table = read_required(read, "questions", QUESTIONS)
    questions = checked_questions(question_table)
    check_constructs(settings, set(questions["construct"]))
    codes = list(questions["question"])

    response_table = read_required(read, "responses", responses_layout(codes))
    participant_table = read("participants", PARTICIPANTS)
    # A study that nobody has answered yet exports empty tables, and that is no fault.
    if len(response_table):
        check_has_rows(question_table)
        if participant_table is not None:
            check_has_rows(participant_table)

    if pair:
        response_table = pairs.with_sides(response_table, pair, settings.algorithms)
    is_long = "question" in response_table and "value" in response_table
    if not is_long:
        response_table, attribute_table = wide.lengthened(response_table, codes)
        if participant_table is None:
            participant_table = attribute_table
    responses = checked_responses(response_table, questions)

    people = checked_participants(participant_table, response_table, settings)
    margins = margin_columns(settings)
    population = read_population(read, margins)
    people = with_missing_as_blank(people, population, margins)

    return Tables(
        responses=responses,
        questions=questions,
        participants=people,
        population=population,
        measures=read_details(read, "measures", MEASURE_COLUMNS, {"position", "value"}),
        assignments=read_details(read, "assignments", ASSIGNMENT_COLUMNS, {"position", "reached"}),
        notes=as_messages(doubts(question_table, people, settings)),
    )


def read_required(read: Reader, name: str, layout: Layout) -> Table:
    table = read(name, layout)
    if table is None:
        text = _("There is no %(name)s.csv.")
        raise Refusal(text % {"name": name})
    return table


def check_has_rows(table: Table) -> None:
    if not len(table):
        text = _("%(file)s has a header but no rows.")
        raise Refusal(text % {"file": table.name})


def check_constructs(settings: Settings, constructs: Collection[str]) -> None:
    for name in [settings.primary, *settings.composite, *settings.better]:
        if name is not None and name not in constructs:
            text = _("“%(name)s” is not one of the study's constructs.")
            raise Refusal(text % {"name": name})


def read_population(read: Reader, margins: Sequence[str]) -> pd.DataFrame:
    """Its variables are spelt as the settings spell them. With no margins, it is not read."""
    population = pd.DataFrame(columns=["variable", "category", "count"])
    if margins:
        table = read_required(read, "population", POPULATION)
        if len(table):
            population = checked_population(table).frame
    spellings = {plain(name): name for name in margins}
    variables = [spellings.get(plain(name), name) for name in population["variable"]]
    return population.assign(variable=variables)


def read_details(
    read: Reader, name: str, columns: Sequence[str], numeric: Collection[str]
) -> pd.DataFrame:
    """One of the further tables that our own exports have. It is empty if there is none."""
    layout = Layout(aliases=dict.fromkeys(columns, ()), required=[[column] for column in columns])
    table = read(name, layout)
    if table is None:
        return pd.DataFrame(columns=columns)
    cells = {}
    for column in columns:
        cells[column] = table.numbers(column) if column in numeric else table.frame[column]
    return pd.DataFrame(cells)


def doubts(questions: Table, people: pd.DataFrame, settings: Settings) -> Iterator[str]:
    """Columns that look as if they were meant to count, and do not."""
    unread = [name for name in questions.frame if name not in questions.headers]
    if unread and "reversed" not in questions:
        text = _(
            "%(file)s has no column “reversed”, so nothing is reversed. Not used: %(columns)s."
        )
        yield text % {"file": questions.name, "columns": some(unread)}
    if "weight" in people and not weighting_columns(settings):
        weights = people.loc[people["included"], "weight"]
        if weights.nunique() > 1:
            yield _(
                "The participants' weight column is not used. To use it, give it as the importance."
            )
