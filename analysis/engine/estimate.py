"""The one analysis, up to scores and differences.

The job, `export`, `analyze` and notebooks all come through here.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from analysis.engine import balance
from analysis.engine.inputs import Settings, Tables
from analysis.engine.results import DIFFERENCE_COLUMNS, SCORE_COLUMNS, Results, Summary
from analysis.stats import designs, scoring
from analysis.stats.comparisons import Scored, difference_rows, labelled, score_rows
from analysis.stats.margins import Stop
from analysis.stats.scoring import Ratings
from analysis.stats.side_by_side import Strengths, unconnected
from analysis.stats.weighting import Weights, weigh, weigh_each_arm
from blindtaste.core.errors import some
from blindtaste.core.i18n.translation import Message, gettext_noop

HIGH_DESIGN_EFFECT = 3


@dataclass
class Analysis:
    """The people who count, their weights and their scores, each worked out when first needed."""

    tables: Tables
    settings: Settings
    wanted: np.ndarray  # a flag per participant

    @cached_property
    def algorithms(self) -> list[str]:
        columns = [
            self.tables.responses[name]
            for name in ("algorithm", "left", "right")
            if name in self.tables.responses
        ]
        return sorted(
            {*self.settings.algorithms, *(name for column in columns for name in column.unique())}
        )

    @cached_property
    def everyones_arm(self) -> np.ndarray | None:
        """Between subjects, each participant's algorithm, or -1 if no table tells.

        None in the other designs.
        """
        ratings, participants = self.everyones_ratings, self.tables.participants["participant"]
        if ratings.paired or ratings.within:
            return None
        persons, arms = [ratings.person], [ratings.arm]
        for table in (
            self.tables.assignments,
            self.tables.measures,
        ):  # for people who answered no graded question
            persons.append(scoring.codes(table["participant"], participants))
            arms.append(scoring.codes(table["algorithm"], self.algorithms))
        person, arm = np.concatenate(persons), np.concatenate(arms)
        known = (person >= 0) & (arm >= 0)
        own = np.full(len(participants), -1)
        own[person[known]] = arm[known]
        return own if known.any() and (own[person[known]] == arm[known]).all() else None

    @cached_property
    def included(self) -> np.ndarray:
        """Between subjects, someone in no arm is a non-respondent, and must not take a share of the
        weights.
        """
        return (
            self.wanted if self.everyones_arm is None else self.wanted & (self.everyones_arm >= 0)
        )

    @cached_property
    def arm(self) -> np.ndarray | None:
        return None if self.everyones_arm is None else self.everyones_arm[self.included]

    @cached_property
    def people(self) -> pd.DataFrame:
        return self.tables.participants[self.included].reset_index(drop=True)

    @cached_property
    def everyones_ratings(self) -> Ratings:
        questions = self.tables.questions
        questions = questions.iloc[
            np.argsort((questions["construct"] != self.settings.primary).to_numpy(), kind="stable")
        ]
        participants = self.tables.participants["participant"]
        return scoring.rate(
            self.tables.responses, questions, participants, self.algorithms, self.settings.composite
        )

    @cached_property
    def ratings(self) -> Ratings:
        return self.everyones_ratings.of_people(self.included)

    @cached_property
    def weights(self) -> Weights:
        settings = self.settings
        importance = (
            self.people[settings.importance].astype(float).to_numpy()
            if settings.importance
            else None
        )
        if importance is not None and not importance.any():
            raise Stop(gettext_noop("Every respondent's importance is 0."))
        population = self.tables.population_counts()
        if self.arm is None:
            return weigh(self.people, population, settings.strata, settings.rake, importance)
        return weigh_each_arm(
            self.people, population, settings.strata, settings.rake, importance, self.arm
        )

    @cached_property
    def scored(self) -> dict[str, Scored]:
        return designs.score_constructs(self.ratings, self.weights)

    @property
    def strengths(self) -> dict[str, Strengths]:
        """Empty unless side by side."""
        return {
            name: scored for name, scored in self.scored.items() if isinstance(scored, Strengths)
        }

    def variant(self, included: np.ndarray | None = None, **settings: Any) -> "Analysis":
        other = Analysis(
            self.tables,
            replace(self.settings, **settings),
            self.included if included is None else included,
        )
        other.algorithms, other.everyones_ratings = self.algorithms, self.everyones_ratings
        other.everyones_arm = self.everyones_arm
        if included is None:
            other.ratings = self.ratings
        return other


def start(tables: Tables, settings: Settings) -> Analysis:
    return Analysis(tables, settings, tables.participants["included"].to_numpy(bool))


def summary_of(analysis: Analysis, algorithms: list[str]) -> Summary:
    ratings, people = analysis.everyones_ratings, analysis.tables.participants
    constructs = list(ratings.scores)
    finished = (
        (people["status"] == "complete").to_numpy()
        if "status" in people
        else np.ones(len(people), bool)
    )
    return Summary(
        n=len(analysis.people),
        excluded=int((finished & ~analysis.included).sum()),
        constructs=constructs,
        scales={name: ratings.scale(name) for name in constructs},
        design="side-by-side" if ratings.paired else "within" if ratings.within else "between",
        algorithms=algorithms,
    )


def blank_results(analysis: Analysis, algorithms: list[str]) -> Results:
    """Every row that a reader expects, with no figures in it."""
    summary = summary_of(analysis, algorithms)
    scores = [
        {"construct": name, "algorithm": algorithm, "n": 0}
        for name in summary.constructs
        for algorithm in algorithms
    ]
    pairs = [
        {"construct": name, "a": a, "b": b, "clear": 0}
        for name in summary.constructs
        for a, b in combinations(algorithms, 2)
    ]
    return Results(
        pd.DataFrame(scores, columns=SCORE_COLUMNS),
        pd.DataFrame(pairs, columns=DIFFERENCE_COLUMNS),
        analysis.settings,
        summary,
        notes=list(analysis.tables.notes),
        questions=analysis.tables.questions,
    )


def require_connected(ratings: Ratings) -> None:
    if ratings.left is not None and len(ratings.person):
        apart = unconnected(ratings.left, ratings.arm, len(ratings.algorithms))
        if len(apart):
            text = gettext_noop(
                "The comparisons do not connect all algorithms: nothing links %(names)s to the "
                "others."
            )
            raise Stop(text, names=some(ratings.algorithms[k] for k in apart))


def estimate(analysis: Analysis) -> Results:
    """Weights, scores and differences. A stop is part of the results, not an exception."""
    results = blank_results(analysis, analysis.algorithms)
    if not len(analysis.people):
        results.notes.append(Message(gettext_noop("Nobody has completed the study yet.")))
        return results
    try:
        require_connected(analysis.ratings)
        weights = analysis.weights
    except Stop as stop:
        results.stop = stop.message
        results.scores["n"] = np.nan
        return results
    scores, differences = [], []
    for construct, scored in analysis.scored.items():
        scores += labelled(score_rows(scored, analysis.algorithms), construct=construct)
        gaps = difference_rows(scored, analysis.algorithms, analysis.settings.watched_alpha)
        differences += labelled(gaps, construct=construct)
    results.scores = pd.DataFrame(scores, columns=SCORE_COLUMNS)
    results.differences = pd.DataFrame(differences) if differences else results.differences
    results.weights = pd.Series(weights.a, analysis.people["participant"])
    results.summary.n_eff = weights.n_eff
    results.summary.design_effect = len(weights.a) / weights.n_eff
    results.notes += guard_notes(analysis, results)
    return results


def guard_notes(analysis: Analysis, results: Results) -> list[Message]:
    notes, scores = [], results.scores

    def note(text: str, **values: Any) -> None:
        notes.append(Message(text, values))

    if len(analysis.people) == 1:
        note(gettext_noop("Only one person has completed the study, so there are no intervals."))
    elif (scores["n_eff"].between(0, 5 - 1e-9, inclusive="right")).any():
        note(gettext_noop("Where the effective n is below 5, only the estimate is given."))
    if len(
        unrated := scores.loc[
            scores.groupby("algorithm")["n"].transform("sum") == 0, "algorithm"
        ].unique()
    ):
        note(gettext_noop("Nobody has rated: %(names)s."), names=some(unrated, 12))
    if ((scores["n_eff"] >= 5) & scores["se"].isna()).any():
        note(
            gettext_noop(
                "Where all answers are identical, or rest on one person, no interval can be given."
            )
        )
    design_effect = results.summary.design_effect
    if design_effect and design_effect > HIGH_DESIGN_EFFECT:
        text = gettext_noop(
            "The weights are very unequal (design effect %(value)s), so intervals may be too "
            "narrow."
        )
        note(text, value=f"{design_effect:.1f}")
    notes += balance.notes(analysis.weights, analysis.settings.variable_names)
    if any(scored.side is None and scored.fit.n.any() for scored in analysis.strengths.values()):
        note(
            gettext_noop(
                "The lists never changed sides, so position bias cannot be told apart from the "
                "strengths."
            )
        )
    return notes
