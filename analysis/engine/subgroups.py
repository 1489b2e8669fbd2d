"""Every construct, split by the attributes that were named, or else by those weighted by."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from analysis.engine import tabulate
from analysis.engine.estimate import Analysis
from analysis.stats.subgroups import break_down
from blindtaste.core.errors import some
from blindtaste.core.i18n.translation import Message, gettext_noop
from panels import sampling

FEWEST_GROUPS = 2
MOST_GROUPS = 30
NO_GROUPS = gettext_noop("These do not split the people into 2 to 30 subgroups: %(names)s.")


@dataclass(frozen=True)
class SubgroupTables:
    scores: pd.DataFrame
    differences: pd.DataFrame
    tests: pd.DataFrame
    notes: list[Message]


def tables_of(analysis: Analysis) -> SubgroupTables:
    ratings = analysis.ratings
    watched_alpha = analysis.settings.watched_alpha
    settings = analysis.settings
    wanted = settings.subgroups or [name for name in [settings.strata, *settings.rake] if name]
    attributes = groupings(analysis.people, wanted)
    breakdowns = {}
    for construct, y in ratings.scores.items():
        ends = ratings.scale(construct)
        breakdowns[construct] = break_down(
            ratings, y, analysis.weights, attributes, ends, watched_alpha
        )
    weighted_by = {*settings.study.strata, *settings.rake}  # few people may leave these one group
    unused = sorted(set(settings.subgroups) - set(attributes) - weighted_by)
    return SubgroupTables(
        notes=[Message(NO_GROUPS, {"names": some(unused)})] if unused else [],
        scores=tabulate.subgroup_scores(breakdowns),
        differences=tabulate.subgroup_differences(breakdowns),
        tests=tabulate.subgroup_tests(breakdowns),
    )


def groupings(people: pd.DataFrame, attributes: Sequence[str]) -> dict[str, pd.Series]:
    """Each person's group, by attribute. Numbers are cut into thirds, unless they have bands."""
    by_attribute: dict[str, pd.Series] = {}
    for name in people.columns.intersection(attributes):
        values = people.get(f"{name}_band", people[name])
        stated = values[values != ""]
        if needs_bands(stated):
            values = in_bands(values)
        groups = values[values != ""].nunique()
        is_an_id = groups >= len(stated)
        if FEWEST_GROUPS <= groups <= MOST_GROUPS and not is_an_id:
            by_attribute[name] = values
    return by_attribute


def needs_bands(values: pd.Series) -> bool:
    """Whether they are all numbers, and too many different ones for a group each."""
    if values.nunique() <= sampling.MOST_UNBANDED_VALUES:
        return False
    return bool(pd.to_numeric(values, errors="coerce").notna().all())


def in_bands(values: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(values, errors="coerce")
    cuts = sampling.quantile_cuts(numbers, sampling.DEFAULT_BANDS)
    return sampling.banded(numbers, cuts)
