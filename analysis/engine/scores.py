"""The main result: each construct's scores and differences, and the notes on how far they hold."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from analysis.engine import balance, tabulate
from analysis.engine.estimate import Analysis
from analysis.stats.comparisons import differences_of, scores_of
from analysis.stats.thresholds import enough_for_interval
from blindtaste.core.errors import some
from blindtaste.core.i18n.translation import Message, gettext_noop

HIGH_DESIGN_EFFECT = 3
MOST_NAMES = 12  # in one note

ONE_PERSON = gettext_noop("Only one person has completed the study, so there are no intervals.")
TOO_FEW = gettext_noop("Where the effective n is below 5, only the estimate is given.")
TOO_FEW_PEOPLE = gettext_noop("With fewer than 5 people, only the estimate is given.")
UNRATED = gettext_noop("Nobody has rated: %(names)s.")
NO_VARIATION = gettext_noop(
    "Where all answers are identical, or rest on one person, no interval can be given."
)
UNEQUAL_WEIGHTS = gettext_noop(
    "The weights are very unequal (design effect %(value)s), so intervals may be too narrow."
)
SIDES_NEVER_CHANGED = gettext_noop(
    "The lists never changed sides, so position bias cannot be told apart from the strengths."
)
GROUPS_NEVER_MET = gettext_noop(
    "Conditions that went to different people never stood side by side. Strengths add up to 0 "
    "within each group of conditions, and cannot be compared from one group to another."
)


@dataclass(frozen=True)
class ScoreTables:
    scores: pd.DataFrame
    differences: pd.DataFrame
    notes: list[Message]


def tables_of(analysis: Analysis) -> ScoreTables:
    algorithms = analysis.algorithms
    watched_alpha = analysis.settings.watched_alpha
    scores = {}
    differences = {}
    for construct, scored in analysis.scored.items():
        scores[construct] = scores_of(scored, algorithms)
        differences[construct] = differences_of(scored, algorithms, watched_alpha)
    score_table = tabulate.scores(scores)
    notes = [
        *notes_on_missing_figures(score_table, analysis),
        *notes_on_weights(analysis),
        *notes_on_sides(analysis),
    ]
    return ScoreTables(score_table, tabulate.differences(differences), notes)


def notes_on_missing_figures(scores: pd.DataFrame, analysis: Analysis) -> Iterator[Message]:
    enough = scores["n_eff"].map(enough_for_interval).astype(bool)
    too_few = (scores["n_eff"] > 0) & ~enough
    if len(analysis.people) == 1:
        yield Message(ONE_PERSON)
    elif too_few.any():
        yield Message(TOO_FEW if analysis.settings.weighted else TOO_FEW_PEOPLE)

    n_in_all_constructs = scores.groupby("algorithm")["n"].transform("sum")
    unrated = scores.loc[n_in_all_constructs == 0, "algorithm"].unique()
    if len(unrated):
        yield Message(UNRATED, {"names": some(unrated, MOST_NAMES)})

    if (enough & scores["se"].isna()).any():
        yield Message(NO_VARIATION)


def notes_on_weights(analysis: Analysis) -> Iterator[Message]:
    design_effect = analysis.weights.design_effect
    if design_effect > HIGH_DESIGN_EFFECT:
        yield Message(UNEQUAL_WEIGHTS, {"value": f"{design_effect:.1f}"})
    yield from balance.notes(analysis.weights, analysis.settings.variable_names)


def notes_on_sides(analysis: Analysis) -> Iterator[Message]:
    fitted = [strengths for strengths in analysis.strengths.values() if strengths.fit.n.any()]
    if any(strengths.side is None for strengths in fitted):
        yield Message(SIDES_NEVER_CHANGED)
    if fitted and len(analysis.ratings.groups) > 1:
        yield Message(GROUPS_NEVER_MET)
