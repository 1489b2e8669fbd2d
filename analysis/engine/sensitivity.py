"""The same differences under other choices, to show a verdict that rests on one of them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.engine import tabulate
from analysis.engine.estimate import COMPLETE, Analysis
from analysis.stats.comparisons import Difference, differences_of
from analysis.stats.designs import score_constructs
from analysis.stats.margins import Stop
from analysis.stats.scoring import Ratings
from analysis.stats.weighting import Weights
from surveys import flags

ANY_FLAG = "flagged"
FIRST_LIST = "first_list"

Variant = tuple[str, Analysis]  # with its name


@dataclass(frozen=True)
class SensitivityTables:
    differences: pd.DataFrame
    people: dict[str, int]  # in each variant


def tables_of(analysis: Analysis) -> SensitivityTables:
    watched_alpha = analysis.settings.watched_alpha
    differences = {}
    people = {}
    variants = [*other_weights(analysis), *with_excluded(analysis), *without_flagged(analysis)]
    for name, variant in variants:
        people[name] = int(variant.included.sum())
        with suppress(Stop):  # the report shows a variant that could not be weighted as missing
            differences[name] = all_differences(variant.ratings, variant.weights, watched_alpha)

    ratings = analysis.ratings
    if len(ratings.later_positions):
        first_lists = ratings.of_rows(ratings.position == ratings.position.min())
        people[FIRST_LIST] = ratings.people
        differences[FIRST_LIST] = all_differences(first_lists, analysis.weights, watched_alpha)
    return SensitivityTables(tabulate.sensitivity(differences), people)


def all_differences(
    ratings: Ratings, weights: Weights, watched_alpha: float | None
) -> dict[str, list[Difference]]:
    return {
        construct: differences_of(scored, ratings.algorithms, watched_alpha)
        for construct, scored in score_constructs(ratings, weights).items()
    }


def other_weights(analysis: Analysis) -> Iterator[Variant]:
    """No weights at all; and the population's alone, where the study adds importance to them."""
    settings = analysis.settings
    to_population = bool(settings.strata or settings.rake)
    if settings.weighted:
        unweighted = replace(settings, strata=None, rake=[], importance=None)
        yield "unweighted", analysis.reweighted(unweighted)
    if to_population and settings.importance:
        yield "population", analysis.reweighted(replace(settings, importance=None))


def with_excluded(analysis: Analysis) -> Iterator[Variant]:
    """Everyone who finished and can be weighted, if that adds anyone."""
    participants = analysis.tables.participants
    if "status" in participants:
        finished = (participants["status"] == COMPLETE).to_numpy()
    else:
        finished = np.isin(np.arange(len(participants)), analysis.everyones_ratings.person)
    if analysis.settings.importance:
        has_importance = (participants[analysis.settings.importance] != "").to_numpy()
        finished = finished & has_importance
    if (finished & ~analysis.included).any():
        yield "with_excluded", analysis.of_people(finished | analysis.included)


def without_flagged(analysis: Analysis) -> Iterator[Variant]:
    """Without each flag's people, and without them all.

    A variant is left out if it keeps nobody, or the same people as an earlier one.
    """
    participants = analysis.tables.participants
    if "flags" not in participants:
        return
    which, combinations = pd.factorize(participants["flags"], use_na_sentinel=False)
    flagged = (
        pd.Series(combinations).str.get_dummies("|").filter(flags.NAMES).astype(bool).take(which)
    )
    flagged[ANY_FLAG] = flagged.any(axis=1)
    tried = [analysis.included]
    for flag, has_flag in flagged.items():
        kept = analysis.included & ~has_flag.to_numpy()
        is_new = not any(np.array_equal(kept, earlier) for earlier in tried)
        if kept.any() and is_new:
            tried.append(kept)
            yield f"without_{flag}", analysis.of_people(kept)
