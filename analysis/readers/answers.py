"""Checks answers from anywhere, as files or DataFrames, and makes the analysis's tables of them."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import pandas as pd

from analysis.engine.conditions import rated_in
from analysis.engine.inputs import (
    ASSIGNMENT_COLUMNS,
    COMMENT_COLUMNS,
    MEASURE_COLUMNS,
    Decision,
    Settings,
    Tables,
)
from analysis.readers import pairs, survey_tools, wide
from analysis.readers.comments import read_comments
from analysis.readers.conditions import read_conditions
from analysis.readers.inputs import Reader
from analysis.readers.participants import (
    PARTICIPANTS,
    as_in_population,
    checked_participants,
    margin_columns,
    weighting_columns,
)
from analysis.readers.persons import read_persons
from analysis.readers.questions import QUESTIONS, checked_questions
from analysis.readers.responses import checked_responses, responses_layout
from analysis.readers.survey_tools import Export
from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import as_messages
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import refusals
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.table import Table
from panels.files import POPULATION, checked_population
from surveys.path_model import check_model

MOST_NAMED = 32


def read_tables(read: Reader, settings: Settings, pair: str | None = None) -> Tables:
    """`pair` is the column, if any, that names both algorithms of a side-by-side answer."""
    question_table = read_required(read, QUESTIONS)
    questions = checked_questions(question_table)
    check_constructs(settings, set(questions["construct"]))
    codes = list(questions["question"])

    response_table = read_required(read, responses_layout(codes))
    participant_table = read(PARTICIPANTS)
    # A study that nobody has answered yet exports empty tables, and that is no fault.
    if len(response_table):
        check_has_rows(question_table)
        if participant_table is not None:
            check_has_rows(participant_table)

    is_long = "question" in response_table and "value" in response_table
    export = Export(response_table) if is_long else survey_tools.recognised(response_table)
    response_table = export.table
    if pair:
        response_table = pairs.with_sides(response_table, pair, settings.algorithms)
    if not is_long:
        export = replace(export, table=response_table)
        response_table, attribute_table = wide.lengthened(export, questions)
        if participant_table is None:
            participant_table = attribute_table
    responses = checked_responses(response_table, questions)

    people = checked_participants(participant_table, response_table, settings)
    margins = margin_columns(settings)
    population = read_population(read, margins)
    people_account = (response_table if participant_table is None else participant_table).account
    people = as_in_population(people, population, margins, people_account).reset_index(drop=True)
    conditions = read_conditions(read, responses)
    person_questions, person_responses = read_persons(read, people)
    assignments = read.details("assignments", ASSIGNMENT_COLUMNS, {"position", "reached"})
    comments = pd.DataFrame(columns=COMMENT_COLUMNS)
    if settings.decision:
        check_decision(settings.decision, responses, settings.algorithms)
        check_margin(settings, settings.decision, questions)
        comments = read_comments(read, responses if "algorithm" in responses else assignments)
    of_files = [doubt for account in read.accounts for doubt in account.doubts]

    return Tables(
        responses=responses,
        questions=questions,
        participants=people,
        population=population,
        measures=read.details("measures", MEASURE_COLUMNS, {"position", "value"}),
        assignments=assignments,
        conditions=conditions,
        person_questions=person_questions,
        person_responses=person_responses,
        comments=comments,
        notes=as_messages([*of_files, *doubts(question_table, people, settings)]),
    )


def read_required(read: Reader, layout: Layout) -> Table:
    table = read(layout)
    if table is None:
        text = _("There is no %(name)s.csv.")
        raise Refusal(text % {"name": layout.name})
    return table


def check_has_rows(table: Table) -> None:
    if not len(table):
        raise refusals.no_rows(table.name)


def check_constructs(settings: Settings, constructs: Collection[str]) -> None:
    check_model(settings.model, constructs)
    guardrails = settings.decision.guardrails if settings.decision else []
    for name in [settings.primary, *settings.composite, *settings.better, *guardrails]:
        if name is not None and name not in constructs:
            text = _("“%(name)s” is not one of the study's constructs.")
            raise Refusal(text % {"name": name})


def check_decision(decision: Decision, responses: pd.DataFrame, listed: Sequence[str]) -> None:
    names = {*listed, *rated_in(responses)}
    if decision.baseline not in names:
        text = _("The baseline “%(name)s” must be one of: %(names)s.")
        raise Refusal(text % {"name": decision.baseline, "names": some(sorted(names), MOST_NAMED)})


def check_margin(settings: Settings, decision: Decision, questions: pd.DataFrame) -> None:
    if not 0 <= decision.margin < math.inf:
        raise Refusal(_("The margin is a number of points, 0 or more."))
    primary = settings.primary or next(iter(questions["construct"]), "")
    deciding = questions[questions["construct"].isin([primary, *decision.guardrails])]
    width = (deciding["max"] - deciding["min"]).min()
    if decision.margin >= width:
        text = _("The margin is in points, and must be less than the scale's %(width)s.")
        raise Refusal(text % {"width": f"{width:g}"})


def read_population(read: Reader, margins: Sequence[str]) -> pd.DataFrame:
    """Its variables are spelt as the settings spell them. With no margins, it is not read."""
    population = pd.DataFrame(columns=["variable", "category", "count"])
    if margins:
        table = read_required(read, POPULATION)
        if len(table):
            population = checked_population(table).frame
    spellings = {plain(name): name for name in margins}
    variables = [spellings.get(plain(name), name) for name in population["variable"]]
    return population.assign(variable=variables)


def doubts(questions: Table, people: pd.DataFrame, settings: Settings) -> Iterator[str]:
    """Columns that look as if they were meant to count, and do not."""
    unread = questions.others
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
