"""Lays out what `analysis.stats` returns as the tables of `Results`: a function per table.

The columns and their order are what people export; docs/analysis.md lists them. A table with no
rows has no columns either, which marks it as not applying. Only `scores` and `differences` always
have theirs.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import pandas as pd

from analysis.engine.results import DIFFERENCE_COLUMNS, SCORE_COLUMNS
from analysis.stats.associations import Link, OrderEffect
from analysis.stats.comparisons import Difference, Score, is_significant
from analysis.stats.distributions import Distribution
from analysis.stats.figures import Figure
from analysis.stats.paths import Path, Slope
from analysis.stats.reliability import Correlation, ItemRest, Reliability
from analysis.stats.side_by_side import HeadToHead, Share, WinShares
from analysis.stats.significance import FTest
from analysis.stats.subgroups import Breakdown

Cells = dict[str, object]  # part of a row, by column
# In the column `via` of the paths.
BETWEEN_STEPS = ">"
DIRECT = "direct"


@dataclass(frozen=True)
class Measured:
    """The figures of one measure that is not a construct."""

    name: str
    kind: str
    answered: int  # people; more than any score's n where each saw only some algorithms
    scores: list[Score]
    differences: list[Difference]


# Columns that several tables share


def interval_cells(figure: Figure) -> Cells:
    return {
        "estimate": figure.estimate,
        "se": figure.se,
        "df": figure.df,
        "low": figure.low,
        "high": figure.high,
    }


def figure_cells(figure: Figure) -> Cells:
    return {**interval_cells(figure), "p": figure.p}


def holm_cells(p_holm: float) -> Cells:
    return {"p_holm": p_holm, "clear": int(is_significant(p_holm))}


def f_test_cells(test: FTest) -> Cells:
    return {"f": test.f, "df1": test.df1, "df2": test.df2, "p": test.p}


def score_cells(score: Score) -> Cells:
    """A score has no p: nobody asks whether it differs from 0."""
    return {
        "algorithm": score.algorithm,
        "n": score.n,
        "n_eff": score.n_eff,
        **interval_cells(score.figure),
    }


def difference_cells(difference: Difference) -> Cells:
    cells = {
        "a": difference.a,
        "b": difference.b,
        **figure_cells(difference.figure),
        "p_holm": difference.p_holm,
        "d": difference.d,
        "clear": int(difference.clear),
    }
    if difference.watched:
        cells["watched_low"], cells["watched_high"] = difference.watched
    return cells


# Scores and differences


def scores(by_construct: Mapping[str, Sequence[Score]]) -> pd.DataFrame:
    rows = []
    for construct, family in by_construct.items():
        rows += [{"construct": construct, **score_cells(score), "sd": score.sd} for score in family]
    return pd.DataFrame(rows, columns=SCORE_COLUMNS)


def differences(by_construct: Mapping[str, Sequence[Difference]]) -> pd.DataFrame:
    rows = []
    for construct, family in by_construct.items():
        rows += [{"construct": construct, **difference_cells(pair)} for pair in family]
    if not rows:
        return pd.DataFrame([], columns=DIFFERENCE_COLUMNS)
    return pd.DataFrame(rows)


def blank_scores(constructs: Sequence[str], algorithms: Sequence[str]) -> pd.DataFrame:
    rows = []
    for construct in constructs:
        rows += [{"construct": construct, "algorithm": name, "n": 0} for name in algorithms]
    return pd.DataFrame(rows, columns=SCORE_COLUMNS)


def blank_differences(constructs: Sequence[str], algorithms: Sequence[str]) -> pd.DataFrame:
    pairs = list(combinations(algorithms, 2))
    rows = []
    for construct in constructs:
        rows += [{"construct": construct, "a": a, "b": b, "clear": 0} for a, b in pairs]
    return pd.DataFrame(rows, columns=DIFFERENCE_COLUMNS)


def sensitivity(by_variant: Mapping[str, Mapping[str, Sequence[Difference]]]) -> pd.DataFrame:
    rows = []
    for variant, by_construct in by_variant.items():
        for construct, family in by_construct.items():
            labels = {"variant": variant, "construct": construct}
            rows += [{**labels, **difference_cells(pair)} for pair in family]
    return pd.DataFrame(rows)


def measure_scores(measures: Sequence[Measured]) -> pd.DataFrame:
    rows = []
    for measure in measures:
        labels = {"measure": measure.name, "kind": measure.kind}
        for score in measure.scores:
            rows.append({**labels, **score_cells(score), "answered": measure.answered})
    return pd.DataFrame(rows)


def measure_differences(measures: Sequence[Measured]) -> pd.DataFrame:
    rows = []
    for measure in measures:
        labels = {"measure": measure.name, "kind": measure.kind}
        rows += [{**labels, **difference_cells(pair)} for pair in measure.differences]
    return pd.DataFrame(rows)


# Side by side


def position_bias(by_construct: Mapping[str, Figure]) -> pd.DataFrame:
    rows = [{"construct": name, **figure_cells(side)} for name, side in by_construct.items()]
    return pd.DataFrame(rows)


def head_to_head(by_construct: Mapping[str, Sequence[HeadToHead]]) -> pd.DataFrame:
    rows = []
    for construct, pairs in by_construct.items():
        for pair in pairs:
            rows.append({"construct": construct, **difference_cells(pair.difference), "n": pair.n})
    return pd.DataFrame(rows)


def ranking_fit(by_construct: Mapping[str, FTest]) -> pd.DataFrame:
    rows = [{"construct": name, **f_test_cells(test)} for name, test in by_construct.items()]
    return pd.DataFrame(rows)


def win_shares(by_construct: Mapping[str, Sequence[WinShares]]) -> pd.DataFrame:
    rows = []
    for construct, pairs in by_construct.items():
        for pair in pairs:
            row = {
                "construct": construct,
                "a": pair.a,
                "b": pair.b,
                **share_cells("win", pair.win),
                **share_cells("tie", pair.tie),
                **share_cells("loss", pair.loss),
            }
            rows.append(row)
    return pd.DataFrame(rows)


def share_cells(name: str, share: Share) -> Cells:
    return {
        f"{name}_n": share.n,
        name: share.figure.estimate,
        f"{name}_low": share.figure.low,
        f"{name}_high": share.figure.high,
    }


# Subgroups


def subgroup_scores(by_construct: Mapping[str, Sequence[Breakdown]]) -> pd.DataFrame:
    rows = []
    for labels, breakdown in labelled_breakdowns(by_construct):
        for group in breakdown.groups:
            for score in group.scores:
                rows.append({**labels, "group": group.name, **score_cells(score)})
    return pd.DataFrame(rows)


def subgroup_differences(by_construct: Mapping[str, Sequence[Breakdown]]) -> pd.DataFrame:
    rows = []
    for labels, breakdown in labelled_breakdowns(by_construct):
        for group in breakdown.groups:
            for pair in group.differences:
                rows.append({**labels, "group": group.name, **difference_cells(pair)})
    return pd.DataFrame(rows)


def subgroup_tests(by_construct: Mapping[str, Sequence[Breakdown]]) -> pd.DataFrame:
    rows = [
        {
            **labels,
            "groups": breakdown.groups_tested,
            **f_test_cells(breakdown.test),
            **holm_cells(breakdown.p_holm),
        }
        for labels, breakdown in labelled_breakdowns(by_construct)
    ]
    return pd.DataFrame(rows)


def labelled_breakdowns(
    by_construct: Mapping[str, Sequence[Breakdown]],
) -> Iterator[tuple[Cells, Breakdown]]:
    for construct, breakdowns in by_construct.items():
        for breakdown in breakdowns:
            yield {"construct": construct, "attribute": breakdown.attribute}, breakdown


# Measurement


def reliability(scales: Sequence[Reliability]) -> pd.DataFrame:
    rows = [
        {
            "construct": scale.construct,
            "algorithm": scale.algorithm,
            "items": scale.items,
            "alpha": scale.alpha,
            "floor": scale.floor,
            "ceiling": scale.ceiling,
            "omega": scale.omega,
            "ave": scale.ave,
        }
        for scale in scales
    ]
    return pd.DataFrame(rows)


def correlations(pairs: Sequence[Correlation]) -> pd.DataFrame:
    return pd.DataFrame(
        [{"a": pair.a, "b": pair.b, "r": pair.r, "htmt": pair.htmt} for pair in pairs]
    )


def item_rest(items: Sequence[ItemRest]) -> pd.DataFrame:
    rows = []
    for item in items:
        labels = {"construct": item.construct, "question": item.question}
        figures = {"item_rest": item.r, "suspect": item.suspect, "loading": item.loading}
        rows.append({**labels, **figures})
    return pd.DataFrame(rows)


def distributions(bar_charts: Sequence[Distribution]) -> pd.DataFrame:
    rows = []
    for bars in bar_charts:
        labels = {"question": bars.question, "algorithm": bars.algorithm, "against": bars.against}
        rows += [{**labels, "value": value, "share": share} for value, share in bars.shares.items()]
    return pd.DataFrame(rows)


# Regressions


def regression(slopes: Sequence[Slope]) -> pd.DataFrame:
    rows = [
        {
            "construct": slope.construct,
            "n": slope.n,
            **figure_cells(slope.figure),
            **holm_cells(slope.p_holm),
            "outcome": slope.outcome,
        }
        for slope in slopes
    ]
    return pd.DataFrame(rows)


def paths(parts: Sequence[Path]) -> pd.DataFrame:
    rows = [
        {
            "a": part.a,
            "b": part.b,
            "via": BETWEEN_STEPS.join(part.via) or DIRECT,
            "outcome": part.outcome,
            "estimate": part.figure.estimate,
            "se": part.figure.se,
            "low": part.figure.low,
            "high": part.figure.high,
        }
        for part in parts
    ]
    return pd.DataFrame(rows)


def order_effects(by_construct: Mapping[str, Sequence[OrderEffect]]) -> pd.DataFrame:
    rows = []
    for construct, effects in by_construct.items():
        for effect in effects:
            labels = {"construct": construct, "position": effect.position}
            rows.append({**labels, **figure_cells(effect.figure), **holm_cells(effect.p_holm)})
    return pd.DataFrame(rows)


def associations(links: Sequence[Link]) -> pd.DataFrame:
    rows = []
    for link in links:
        labels = {"measure": link.measure, "construct": link.construct}
        rows.append({**labels, **link.slope, **holm_cells(link.p_holm)})
    return pd.DataFrame(rows)
