"""Checks answers from anywhere, as files or DataFrames, and turns them into the analysis's tables.

No Django.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from analysis.engine.inputs import ASSIGNMENT_COLUMNS, MEASURE_COLUMNS, Settings, Tables
from analysis.readers import wide
from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import as_messages
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import columns
from blindtaste.core.tables.columns import Layout, plain
from blindtaste.core.tables.reading import as_text, from_frame, read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import NO_VALUE, Table
from blindtaste.core.tables.writing import unescaped
from panels.attributes import identifies
from panels.bands import WITHHELD
from panels.files import POPULATION, checked_population

Reader = Callable[[str, Layout], Table | None]
PARTICIPANT = (
    "respondent",
    "respondent_id",
    "response_id",
    "subject",
    "subject_id",
    "pid",
    *columns.USER,
    *columns.ID,
)
QUESTIONS = Layout(
    {
        "question": ("code", "item", "variable"),
        "construct": ("factor", "dimension"),
        "reversed": (
            "reverse",
            "reverse_coded",
            "reverse_scored",
            "reverse_keyed",
            "is_reversed",
            "is_reverse",
            "rev",
            "反向",
            "反向计分",
            "反向計分",
        ),
        "min": ("minimum", "lowest"),
        "max": ("maximum", "highest"),
        "labels": (),
        "text": ("wording",),
    },
    [["question"], ["construct"], ["min"], ["max"]],
)
RESPONSES = {
    "participant": PARTICIPANT,
    "algorithm": (*columns.ALGORITHM, "condition"),
    "left": ("list_a",),
    "right": ("list_b",),
    "position": ("order",),
    "question": ("item", "code"),
    "value": ("answer", "response", "rating"),
}
PARTICIPANTS = Layout(
    {"participant": PARTICIPANT, "included": ("include",), "excluded": ("exclude",), "status": ()},
    [["participant"]],
)
SUFFIXES = [".csv", ".tsv", ".txt", ".xlsx", ".xls", ".parquet", ".jsonl", ".json"]


def folder_reader(folder: Path) -> Reader:
    if not folder.is_dir():
        raise Refusal(_("%(folder)s is not a folder.") % {"folder": folder})
    files = {path.name.lower(): path for path in folder.iterdir()}

    def read(name: str, layout: Layout) -> Table | None:
        path = next((files[name + suffix] for suffix in SUFFIXES if name + suffix in files), None)
        if path is None:
            return None
        table = read_table(Source.from_path(path), layout, empty_ok=True)
        frame = pd.DataFrame({column: unescaped(table.frame[column]) for column in table.frame})
        return replace(
            table, frame=frame.set_axis(unescaped(pd.Series(frame.columns, dtype="str")), axis=1)
        )

    return read


def frame_reader(frames: Mapping[str, pd.DataFrame | None]) -> Reader:
    return lambda name, layout: (
        None if (frame := frames.get(name)) is None else from_frame(name, frame, layout)
    )


def needed(read: Reader, name: str, layout: Layout) -> Table:
    if (table := read(name, layout)) is None:
        raise Refusal(_("There is no %(name)s.csv.") % {"name": name})
    return table


def checked_questions(table: Table) -> pd.DataFrame:
    table.unique(["question"])
    questions = pd.DataFrame(
        {
            "question": table.ids("question"),
            "construct": table.names("construct"),
            "reversed": table.flags("reversed", False).astype(int),
            "min": table.numbers("min"),
            "max": table.numbers("max"),
            "text": table.optional("text"),
            "labels": table.optional("labels"),
        }
    )
    table.refuse(
        questions["min"] >= questions["max"], "max", _("the maximum must be above the minimum.")
    )
    first = questions.groupby("construct")[["min", "max"]].transform("first")
    table.refuse(
        (first != questions[["min", "max"]]).any(axis=1),
        "construct",
        _("the questions of “%(value)s” must share one scale."),
    )
    miscounted = (questions["labels"] != "") & (
        questions["labels"].str.count(r"\|") != questions["max"] - questions["min"]
    )
    table.refuse(
        miscounted, "labels", _("give one label per point, lowest first, with | between them.")
    )
    return questions.reset_index(drop=True)


def checked_responses(table: Table, questions: pd.DataFrame) -> pd.DataFrame:
    shown = ["left", "right"] if "left" in table or "right" in table else ["algorithm"]
    responses = pd.DataFrame(
        {"participant": table.ids("participant"), **{name: table.names(name) for name in shown}}
    )
    if len(shown) == 2:
        cause = _(
            "the algorithm is withheld, because too few people had answered. Export again later, "
            "or after unblinding."
        )
        table.refuse(responses["left"] == WITHHELD, "left", cause)
        table.refuse(
            responses["left"] == responses["right"], "left", _("“%(value)s” is on both sides.")
        )
    if len(names := pd.unique(responses[shown].to_numpy().ravel())) > 50:
        raise Refusal(
            _("%(file)s names more than 50 algorithms: %(names)s.")
            % {"file": table.name, "names": some(names)}
        )
    position = (
        table.numbers("position", least=0)
        if table.optional("position").ne("").any()
        else pd.Series(0, responses.index)
    )
    table.refuse(
        (position % 1 != 0) | (position > 1000),
        "position",
        _("the position must be a whole number up to 1000."),
    )
    responses = responses.assign(position=position.astype(int), question=table.ids("question"))
    table.refuse(
        ~responses["question"].isin(questions["question"]),
        "question",
        _("“%(value)s” is not in the questions table."),
    )
    table.refuse(
        responses.duplicated(),
        "question",
        _("a second answer to “%(value)s”. Tell repeated ratings apart with a position."),
    )
    return responses.assign(value=wide.answer_values(table, questions)).dropna(subset="value")


def checked_participants(table: Table | None, responses: Table, settings: Settings) -> pd.DataFrame:
    answering = responses.frame["participant"]
    if table is None:
        table = Table(responses.name, pd.DataFrame({"participant": answering.drop_duplicates()}))
    named = [name for name in [settings.strata, *settings.rake, settings.importance] if name]
    table = table.respelled(named)[0]
    table.ids("participant")
    table.unique(["participant"])
    responses.refuse(
        ~answering.isin(table.frame["participant"]),
        "participant",
        _("“%(value)s” is not in the participants table."),
    )
    # Without the column, whoever gave no answer at all is a non-respondent and must not take a
    # share of the weights.
    included = (
        table.flags("included", True)
        if "included" in table
        else table.frame["participant"].isin(answering)
    )
    included &= ~table.flags("excluded", False)
    for name in named:
        table.require(name)
    kept = [
        name
        for name in table.frame
        if name in {"participant", "status", *named} or not identifies(table, name)
    ]
    people = table.frame[kept].drop(columns="excluded", errors="ignore").assign(included=included)
    for name in people.columns.difference(
        ["participant", "included", settings.strata or "", *settings.rake]
    ):
        if table.is_numeric(name):
            people[name] = as_text(table.numbers(name, required=False))
    if settings.importance:
        table.only(included).numbers(settings.importance, least=0)
        people[settings.importance] = as_text(
            table.numbers(settings.importance, required=False, least=0)
        )
    return people.reset_index(drop=True)


def with_missing_as_blank(
    people: pd.DataFrame, population: pd.DataFrame, names: list[str]
) -> pd.DataFrame:
    """R writes a missing value as NA, but NA is also North America: the population
    table decides.
    """
    for name in names:
        categories = population.loc[population["variable"] == name, "category"]
        people[name] = people[name].mask(
            people[name].isin(NO_VALUE) & ~people[name].isin(categories), ""
        )
    return people


def detail_table(
    read: Reader, name: str, names: list[str], numeric: set[str]
) -> dict[str, pd.DataFrame]:
    table = read(name, Layout(dict.fromkeys(names, ()), [[column] for column in names]))
    if table is None:
        return {}
    return {
        name: pd.DataFrame(
            {
                column: table.numbers(column) if column in numeric else table.frame[column]
                for column in names
            }
        )
    }


def doubts(questions: Table, people: pd.DataFrame, settings: Settings) -> Iterator[str]:
    """Columns that look as if they were meant to count, and do not."""
    unread = [name for name in questions.frame if name not in questions.headers]
    if unread and "reversed" not in questions:
        yield _(
            "%(file)s has no column “reversed”, so nothing is reversed. Not used: %(columns)s."
        ) % {
            "file": questions.name,
            "columns": some(unread),
        }
    if (
        "weight" in people
        and people.loc[people["included"], "weight"].nunique() > 1
        and not (settings.strata or settings.rake or settings.importance)
    ):
        yield _(
            "The participants' weight column is not used. To use it, give it as the importance."
        )


def read_tables(read: Reader, settings: Settings, pair: str | None = None) -> Tables:
    asked = needed(read, "questions", QUESTIONS)
    questions = checked_questions(asked)
    for name in {settings.primary, *settings.composite, *settings.better} - {
        None,
        *questions["construct"],
    }:
        raise Refusal(_("“%(name)s” is not one of the study's constructs.") % {"name": name})
    given = needed(
        read, "responses", Layout(dict.fromkeys(questions["question"], ()) | RESPONSES, [])
    )
    participants = read("participants", PARTICIPANTS)
    for table in (asked, participants):
        if table is not None and len(given) and not len(table):
            raise Refusal(_("%(file)s has a header but no rows.") % {"file": table.name})
    if pair:
        given = wide.with_sides(given, pair, settings.algorithms)
    if not ("question" in given and "value" in given):
        given, attributes = wide.lengthened(given, list(questions["question"]))
        participants = attributes if participants is None else participants
    responses = checked_responses(given, questions)
    people = checked_participants(participants, given, settings)
    margins = [name for name in [settings.strata, *settings.rake] if name]
    counts = needed(read, "population", POPULATION) if margins else None
    population = (
        checked_population(counts).frame
        if counts
        else pd.DataFrame(columns=["variable", "category", "count"])
    )
    spelling = {plain(name): name for name in margins}
    population["variable"] = [spelling.get(plain(name), name) for name in population["variable"]]
    return Tables(
        responses,
        questions,
        with_missing_as_blank(people, population, margins),
        population,
        notes=as_messages(doubts(asked, people, settings)),
        **detail_table(read, "measures", MEASURE_COLUMNS, {"position", "value"}),
        **detail_table(read, "assignments", ASSIGNMENT_COLUMNS, {"position", "reached"}),
    )
