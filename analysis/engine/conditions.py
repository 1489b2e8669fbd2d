"""Which conditions go to the same people, where some factors vary between people."""

from collections.abc import Sequence

import pandas as pd

from analysis.engine.inputs import Settings, Tables
from analysis.stats.factors import ALGORITHM

ARM_COLUMNS = ["algorithm", "left", "right"]


def rated_in(responses: pd.DataFrame) -> set[str]:
    columns = [column for column in ARM_COLUMNS if column in responses]
    return {name for column in columns for name in responses[column].unique()}


def has_factors(tables: Tables, settings: Settings) -> bool:
    return bool(settings.study.factors or (tables.conditions["factor"] != ALGORITHM).any())


def levels_of(tables: Tables, conditions: Sequence[str]) -> pd.DataFrame:
    """A row for each of these, and a column per factor. There are none if the table is missing."""
    listed = tables.conditions
    levels = listed.pivot(index="condition", columns="factor", values="level")
    return levels.reindex(index=conditions, columns=listed["factor"].unique())


def groups_of(tables: Tables, settings: Settings, conditions: Sequence[str]) -> list[list[str]]:
    """A study's settings name its groups. For other answers, the table of conditions tells them."""
    named = settings.groups
    if not named and not settings.study.are_of_a_study and has_factors(tables, settings):
        named = as_the_answers_show(tables)
    number_of = {name: number for number, group in enumerate(named) for name in group}
    groups: dict[int | None, list[str]] = {}
    for name in conditions:
        groups.setdefault(number_of.get(name), []).append(name)
    return list(groups.values())


def as_the_answers_show(tables: Tables) -> list[list[str]]:
    """A factor varies between people if nobody has rated two of its levels."""
    responses = tables.responses
    levels = tables.conditions.pivot(index="condition", columns="factor", values="level")
    shown = [
        responses[["participant", column]].drop_duplicates().rename(columns={column: "condition"})
        for column in ARM_COLUMNS
        if column in responses
    ]
    seen = pd.concat(shown).astype("str")
    levels_seen = levels.reindex(seen["condition"]).groupby(seen["participant"].to_numpy())
    most_levels = levels_seen.nunique().max()
    between = list(most_levels.index[most_levels == 1])
    if not between:
        return []
    return [list(group.index) for _levels, group in levels.rename_axis(index=None).groupby(between)]
