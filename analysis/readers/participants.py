"""The participants table: who counts, and the attributes to weight or split them by."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from analysis.engine.inputs import Settings
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import columns, guesses
from blindtaste.core.tables.account import Account
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.reading import as_text
from blindtaste.core.tables.table import NO_VALUE, Table
from panels import values
from panels.attributes import identifies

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
PARTICIPANT_GUESSES = [replace(guesses.USER[0], role="participant")]
PARTICIPANTS = Layout(
    name="participants",
    aliases={
        "participant": PARTICIPANT,
        "included": ("include",),
        "excluded": ("exclude",),
        "status": (),
    },
    required=[["participant"]],
    guesses=PARTICIPANT_GUESSES,
)


def margin_columns(settings: Settings) -> list[str]:
    """Those whose categories are weighted to the population's counts."""
    return [name for name in [settings.strata, *settings.rake] if name]


def weighting_columns(settings: Settings) -> list[str]:
    return [name for name in [*margin_columns(settings), settings.importance] if name]


def checked_participants(table: Table | None, responses: Table, settings: Settings) -> pd.DataFrame:
    """A row per person, without the columns that would identify them.

    If there is no table, the people are those who answered.
    """
    answering = responses.frame["participant"]
    if table is None:
        table = Table(responses.name, pd.DataFrame({"participant": answering.drop_duplicates()}))
    weighting = weighting_columns(settings)
    table, _renamed = table.respelled([*weighting, *settings.subgroups])
    participants = table.ids("participant")
    table.unique(["participant"])
    cause = _("“%(value)s” is not in the participants table.")
    responses.refuse(~answering.isin(participants), "participant", cause)
    included = who_is_included(table, answering)
    for name in weighting:
        table.require(name)
    if not settings.study.are_of_a_study:  # a study's report says which it lacks
        for name in settings.subgroups:
            table.require(name)

    always_kept = {"participant", "status", *weighting}
    kept = [name for name in table.frame if name in always_kept or not identifies(table, name)]
    attributes = [name for name in kept if name not in PARTICIPANTS.aliases]
    table.account.use(map(table.header_of, attributes))
    # A margin's categories must match the population's, so they stay as they are written.
    for name in attributes:
        if name not in weighting:
            table = tidied(table, name)
    people = table.frame[kept].drop(columns="excluded", errors="ignore")
    people = people.assign(included=included)
    if settings.importance:
        people[settings.importance] = checked_importance(table, settings.importance, included)
    return people


def tidied(table: Table, attribute: str) -> Table:
    if not table.is_numeric(attribute):
        return values.with_one_spelling(table, attribute)
    table = values.with_no_value_empty(table, attribute)
    if values.are_amounts(table.frame[attribute]):
        return table.with_columns({attribute: values.in_plain_numerals(table, attribute)})
    return table


def who_is_included(table: Table, answering: pd.Series) -> pd.Series:
    if "included" in table:
        included = table.flags("included", default=True)
    else:
        # Whoever gave no answer at all is a non-respondent, and must take no share of the weights.
        included = table.frame["participant"].isin(answering)
    return included & ~table.flags("excluded", default=False)


def checked_importance(table: Table, column: str, included: pd.Series) -> pd.Series:
    """Only those who are included must have one."""
    table.only(included).numbers(column, least=0)
    return as_text(table.numbers(column, required=False, least=0))


def as_in_population(
    people: pd.DataFrame, population: pd.DataFrame, margins: Sequence[str], account: Account
) -> pd.DataFrame:
    """The population decides how a category is spelt, and if NA is missing or North America."""
    table = Table(account.file, people, account=account)
    for name in margins:
        categories = population.loc[population["variable"] == name, "category"]
        spellings = dict(zip(categories.str.casefold(), categories, strict=True))
        cells = people[name]
        is_known = cells.isin(categories)
        cells = cells.mask(cells.isin(NO_VALUE) & ~is_known, "")
        table = table.changed(name, cells, _("no value made empty"))
        respelt = cells.mask(~is_known, cells.str.casefold().map(spellings)).fillna(cells)
        table = table.changed(name, respelt.astype("str"), _("spelt as in the population table"))
    return table.frame
