"""The participants table: who counts, and the attributes to weight or split them by."""

from collections.abc import Sequence

import pandas as pd

from analysis.engine.inputs import Settings
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import columns
from blindtaste.core.tables.columns import Layout
from blindtaste.core.tables.reading import as_text
from blindtaste.core.tables.table import NO_VALUE, Table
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
PARTICIPANTS = Layout(
    aliases={
        "participant": PARTICIPANT,
        "included": ("include",),
        "excluded": ("exclude",),
        "status": (),
    },
    required=[["participant"]],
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
    table, _renamed = table.respelled(weighting)
    participants = table.ids("participant")
    table.unique(["participant"])
    cause = _("“%(value)s” is not in the participants table.")
    responses.refuse(~answering.isin(participants), "participant", cause)
    included = who_is_included(table, answering)
    for name in weighting:
        table.require(name)

    always_kept = {"participant", "status", *weighting}
    kept = [name for name in table.frame if name in always_kept or not identifies(table, name)]
    people = table.frame[kept].drop(columns="excluded", errors="ignore")
    people = people.assign(included=included)

    # Numbers are rewritten in one form, but a margin's categories must match the population's.
    as_written = ["participant", "included", *margin_columns(settings)]
    for name in people.columns.difference(as_written):
        if table.is_numeric(name):
            people[name] = as_text(table.numbers(name, required=False))
    if settings.importance:
        people[settings.importance] = checked_importance(table, settings.importance, included)
    return people.reset_index(drop=True)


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


def with_missing_as_blank(
    people: pd.DataFrame, population: pd.DataFrame, margins: Sequence[str]
) -> pd.DataFrame:
    """R writes a missing value as NA, but NA is also North America: the population decides."""
    people = people.copy()
    for name in margins:
        categories = population.loc[population["variable"] == name, "category"]
        missing = people[name].isin(NO_VALUE) & ~people[name].isin(categories)
        people[name] = people[name].mask(missing, "")
    return people
