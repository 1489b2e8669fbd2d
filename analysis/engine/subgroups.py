"""Every construct, split by every attribute of the participants that makes readable groups."""

from dataclasses import dataclass

import pandas as pd

from analysis.engine import persons, tabulate
from analysis.engine.estimate import Analysis
from analysis.engine.inputs import BOOKKEEPING
from analysis.stats.subgroups import break_down
from panels import sampling

FEWEST_GROUPS = 2
MOST_GROUPS = 30


@dataclass(frozen=True)
class SubgroupTables:
    scores: pd.DataFrame
    differences: pd.DataFrame
    tests: pd.DataFrame


def tables_of(analysis: Analysis) -> SubgroupTables:
    ratings = analysis.ratings
    watched_alpha = analysis.settings.watched_alpha
    # An export's participants have these scores beside their attributes.
    scores = list(persons.scales_of(analysis.tables))
    attributes = groupings(analysis.people.drop(columns=scores, errors="ignore"))
    breakdowns = {}
    for construct, y in ratings.scores.items():
        ends = ratings.scale(construct)
        breakdowns[construct] = break_down(
            ratings, y, analysis.weights, attributes, ends, watched_alpha
        )
    return SubgroupTables(
        scores=tabulate.subgroup_scores(breakdowns),
        differences=tabulate.subgroup_differences(breakdowns),
        tests=tabulate.subgroup_tests(breakdowns),
    )


def groupings(people: pd.DataFrame) -> dict[str, pd.Series]:
    """Each person's group, by attribute. Numbers are cut into thirds, unless they have bands."""
    attributes = people.columns.difference(BOOKKEEPING, sort=False)
    # The stratum may only repeat an attribute, whose own name says more. So it comes last.
    stratum_last = sorted(attributes, key=lambda name: name == "stratum")
    by_attribute: dict[str, pd.Series] = {}
    for name in stratum_last:
        values = people[name]
        stated = values[values != ""]
        if needs_bands(stated):
            if f"{name}_band" in people:
                continue
            values = in_bands(values)
        groups = values[values != ""].nunique()
        is_readable = FEWEST_GROUPS <= groups <= MOST_GROUPS
        is_an_id = groups >= len(stated)
        if not is_readable or is_an_id:
            continue
        is_a_repeat = any(values.equals(earlier) for earlier in by_attribute.values())
        if not is_a_repeat:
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
