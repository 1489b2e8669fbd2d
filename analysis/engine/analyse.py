"""Everything in a report below the verdicts: weights, subgroups, measurement, drivers and threats.

No Django.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd
from scipy import special

from analysis.engine import balance, measures
from analysis.engine.estimate import Analysis, estimate, start
from analysis.engine.inputs import BOOKKEEPING, Settings, Tables
from analysis.engine.results import Results
from analysis.stats import associations, reliability, subgroups
from analysis.stats.comparisons import Rows, labelled, with_holm
from analysis.stats.designs import all_differences
from analysis.stats.margins import Stop
from analysis.stats.scoring import person_means
from analysis.stats.side_by_side import win_shares
from blindtaste.core import progress
from blindtaste.core.i18n.translation import Message, gettext_noop
from panels import sampling

OUTCOME = "satisfaction"
MOST_GROUPS = 30
FLAGS = ["attention", "speeding", "straight-lining"]
ANY_FLAG = "flagged"


def analyse(tables: Tables, settings: Settings) -> Results:
    analysis = start(tables, settings)
    results = estimate(analysis)
    add_dropout(analysis, results)
    if results.summary.estimated:
        parts = [
            add_side_by_side,
            add_weights,
            add_sensitivity,
            add_subgroups,
            add_measurement,
            add_drivers,
            add_order,
            measures.add,
        ]
        for number, add in enumerate(parts, 1):
            add(analysis, results)
            progress.report(number / len(parts))
    return results


def add_side_by_side(analysis: Analysis, results: Results) -> None:
    sides: Rows = []
    shares: Rows = []
    direct: Rows = []
    fits: Rows = []
    for name, scored in analysis.strengths.items():
        if scored.side:
            sides.append({"construct": name, **vars(scored.side)})
        shares += labelled(win_shares(scored, analysis.algorithms), construct=name)
        if len(analysis.algorithms) > 2:  # with two, the strengths are the head-to-head result
            gaps = scored.head_to_head(analysis.algorithms, analysis.settings.watched_alpha)
            direct += labelled(gaps, construct=name)
            fits.append({"construct": name, **scored.test_of_fit()})
    results.position_bias = pd.DataFrame(sides)
    results.win_shares = pd.DataFrame(shares)
    results.head_to_head = pd.DataFrame(direct)
    results.ranking_fit = pd.DataFrame(fits)


def add_weights(analysis: Analysis, results: Results) -> None:
    weights, ratings = analysis.weights, analysis.ratings
    results.balance = balance.overall(weights)
    if analysis.arm is not None:
        results.arm_balance = balance.by_arm(weights, analysis.arm, analysis.algorithms)
    if analysis.settings.strata:
        strata = weights.margins[0]
        seen = np.zeros((len(strata.labels), len(ratings.algorithms)), bool)
        for arm in (ratings.arm, ratings.arm if ratings.left is None else ratings.left):
            seen[strata.codes[ratings.person], arm] = True
        empty = [
            {"stratum": strata.labels[h], "algorithm": ratings.algorithms[k]}
            for h, k in np.argwhere(~seen)
        ]
        results.empty_cells = pd.DataFrame(empty)


def variants(analysis: Analysis) -> Iterator[tuple[str, Analysis]]:
    settings, people = analysis.settings, analysis.tables.participants
    if settings.strata or settings.rake or settings.importance:
        yield "unweighted", analysis.variant(strata=None, rake=[], importance=None)
    if settings.importance and (settings.strata or settings.rake):
        yield "population", analysis.variant(importance=None)
    answered = np.isin(np.arange(len(people)), analysis.everyones_ratings.person)
    finished = (people["status"] == "complete").to_numpy() if "status" in people else answered
    if settings.importance:
        finished = finished & (people[settings.importance] != "").to_numpy()
    if (finished & ~analysis.included).any():
        yield "with_excluded", analysis.variant(included=finished | analysis.included)


def without_flagged(analysis: Analysis) -> Iterator[tuple[str, Analysis]]:
    """For each flag that people who count have, and for all together, unless that leaves nobody."""
    people = analysis.tables.participants
    if "flags" not in people:
        return
    flagged = people["flags"].str.get_dummies("|").filter(FLAGS).astype(bool)
    flagged[ANY_FLAG] = flagged.any(axis=1)
    tried = [analysis.included]
    for flag, has_it in flagged.items():
        kept = analysis.included & ~has_it.to_numpy()
        if kept.any() and not any(np.array_equal(kept, other) for other in tried):
            tried.append(kept)
            yield f"without_{flag}", analysis.variant(included=kept)


def add_sensitivity(analysis: Analysis, results: Results) -> None:
    """The same differences under other choices, to show a verdict that rests on one."""
    ratings, alpha = analysis.ratings, analysis.settings.watched_alpha
    rows: Rows = []
    people = {}  # per variant
    for name, variant in [*variants(analysis), *without_flagged(analysis)]:
        with suppress(Stop):  # the report shows a variant that could not be weighted as missing
            rows += labelled(all_differences(variant.ratings, variant.weights, alpha), variant=name)
        people[name] = int(variant.included.sum())
    if len(np.unique(ratings.position)) > 1:
        first = ratings.rows(ratings.position == ratings.position.min())
        rows += labelled(all_differences(first, analysis.weights, alpha), variant="first_list")
        people["first_list"] = ratings.people
    results.summary.variants = people
    results.sensitivity = pd.DataFrame(rows)


def groupings(people: pd.DataFrame) -> dict[str, pd.Series]:
    """Every attribute that splits people into a readable number of groups; numbers are cut into
    thirds.
    """
    found: dict[str, pd.Series] = {}
    for name in sorted(
        people.columns.difference(BOOKKEEPING, sort=False), key=lambda name: name == "stratum"
    ):
        values = people[name]
        given = values[values != ""]
        if (
            given.nunique() > sampling.MOST_UNBANDED_VALUES
            and pd.to_numeric(given, errors="coerce").notna().all()
        ):
            if f"{name}_band" in people:
                continue
            numbers = pd.to_numeric(values, errors="coerce")
            values = sampling.banded(
                numbers, sampling.quantile_cuts(numbers, sampling.DEFAULT_BANDS)
            )
        groups = values[values != ""].nunique()
        if (
            2 <= groups <= MOST_GROUPS
            and groups < len(given)
            and not any(values.equals(other) for other in found.values())
        ):
            found[name] = values
    return found


def add_subgroups(analysis: Analysis, results: Results) -> None:
    scores: Rows = []
    differences: Rows = []
    tests: Rows = []
    ratings, alpha = analysis.ratings, analysis.settings.watched_alpha
    attributes = groupings(analysis.people)
    for construct, y in ratings.scores.items():
        family = []
        for attribute, groups in attributes.items():
            found = subgroups.by_subgroup(
                ratings, y, analysis.weights, groups, ratings.scale(construct), alpha
            )
            scores += labelled(found.scores, construct=construct, attribute=attribute)
            differences += labelled(found.differences, construct=construct, attribute=attribute)
            family.append({"construct": construct, "attribute": attribute, **found.test})
        tests += with_holm(family)
    results.subgroup_scores, results.subgroup_differences = (
        pd.DataFrame(scores),
        pd.DataFrame(differences),
    )
    results.subgroup_tests = pd.DataFrame(tests)


def add_measurement(analysis: Analysis, results: Results) -> None:
    ratings, weights = analysis.ratings, analysis.weights
    results.reliability = pd.DataFrame(reliability.alphas(ratings, weights))
    results.item_rest = pd.DataFrame(reliability.item_rest(ratings, weights))
    results.correlations = pd.DataFrame(reliability.correlations(ratings, weights))
    results.distributions = pd.DataFrame(reliability.distributions(ratings, weights))
    for row in results.item_rest.to_dict("records"):
        if row["suspect"]:
            text = gettext_noop(
                "“%(question)s” runs against the other questions of its construct. Is it wrongly "
                "keyed?"
            )
            results.notes.append(Message(text, {"question": row["question"]}))
    if ratings.constructs and ratings.within and not ratings.paired:
        # For planning a later study: how alike one person's scores for different algorithms are.
        y = ratings.scores[ratings.constructs[0]]
        table = person_means(
            ratings.person, ratings.arm, y, (ratings.people, len(ratings.algorithms))
        ).T
        pairs = pd.Series(
            [
                reliability.correlation(x, other, weights.a)
                for k, x in enumerate(table)
                for other in table[:k]
            ]
        )
        results.summary.correlation = pairs.mean()


def add_drivers(analysis: Analysis, results: Results) -> None:
    constructs = analysis.ratings.constructs
    if len(constructs) > 1:
        outcome = next((name for name in constructs if name.casefold() == OUTCOME), constructs[0])
        slopes, parts = associations.drivers(
            analysis.ratings, outcome, analysis.scored, analysis.weights
        )
        results.regression, results.gap_parts = pd.DataFrame(slopes), pd.DataFrame(parts)
        results.summary.outcome = outcome


def add_order(analysis: Analysis, results: Results) -> None:
    rows: Rows = []
    if not analysis.ratings.paired and len(np.unique(analysis.ratings.position)) > 1:
        for construct, y in analysis.ratings.scores.items():
            rows += labelled(
                associations.order_effects(analysis.ratings, y, analysis.weights),
                construct=construct,
            )
    results.order_effects = pd.DataFrame(rows)


def add_dropout(analysis: Analysis, results: Results) -> None:
    """Of those who reached an algorithm's list, how many stopped with it as the last
    that they saw.
    """
    people, shown = analysis.tables.participants, analysis.tables.assignments
    shown = shown[shown["reached"] == 1]
    if "status" not in people or not len(shown):
        return
    last = shown["position"] == shown.groupby("participant", observed=True)["position"].transform(
        "max"
    )
    left = last & ~shown["participant"].isin(
        people.loc[people["status"] == "complete", "participant"]
    )
    per_person = left.groupby([shown["algorithm"], shown["participant"]], observed=True).any()
    counts = (
        per_person.groupby(level=0, observed=True)
        .agg(reached="size", left="sum")
        .reindex(analysis.algorithms, fill_value=0)
    )
    results.dropout = (
        counts.assign(rate=counts["left"] / counts["reached"])
        .rename_axis("algorithm")
        .reset_index()
    )
    counts = counts[counts["reached"] > 0]
    overall = counts["left"].sum() / counts["reached"].sum()
    expected = counts["reached"] * overall
    if len(counts) > 1 and expected.min() >= 2 and overall < 1:
        statistic = ((counts["left"] - expected) ** 2 / (expected * (1 - overall))).sum()
        p = special.chdtrc(len(counts) - 1, statistic)
        results.summary.dropout_p = p
        if p < 0.05:
            results.notes.append(
                Message(
                    gettext_noop("Drop-out differs by algorithm, which no weighting can correct.")
                )
            )
