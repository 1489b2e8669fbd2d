"""The one analysis, up to scores and differences. The job, `export`, `analyze` and notebooks all come through here."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from analysis.inputs import Settings, Tables
from analysis.results import DIFFERENCE_COLUMNS, SCORE_COLUMNS, Results
from analysis.stats import comparisons, scoring
from analysis.stats.comparisons import Scored, difference_rows, labelled, score_rows
from analysis.stats.scoring import Ratings
from analysis.stats.weighting import Stop, Weights, kish, weigh
from blindtaste.core.errors import some
from blindtaste.core.translation import Message, gettext_noop

HIGH_DESIGN_EFFECT = 3


@dataclass
class Analysis:
    """The people who count, their weights and their scores, each worked out when first needed."""

    tables: Tables
    settings: Settings
    included: np.ndarray

    @cached_property
    def algorithms(self) -> list[str]:
        columns = [
            self.tables.responses[name] for name in ("algorithm", "left", "right") if name in self.tables.responses
        ]
        return sorted({*self.settings.algorithms, *(name for column in columns for name in column.unique())})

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
        return scoring.rate(self.tables.responses, questions, participants, self.algorithms, self.settings.composite)

    @cached_property
    def ratings(self) -> Ratings:
        return self.everyones_ratings.of_people(self.included)

    @cached_property
    def weights(self) -> Weights:
        settings = self.settings
        importance = self.people[settings.importance].astype(float).to_numpy() if settings.importance else None
        if importance is not None and not importance.any():
            raise Stop(gettext_noop("Every respondent's importance is 0."))
        return weigh(self.people, self.tables.population_counts(), settings.strata, settings.rake, importance)

    @cached_property
    def scored(self) -> dict[str, Scored]:
        return {name: comparisons.score(self.ratings, y, self.weights) for name, y in self.ratings.scores.items()}

    def variant(self, included: np.ndarray | None = None, **settings: Any) -> "Analysis":
        other = Analysis(
            self.tables, replace(self.settings, **settings), self.included if included is None else included
        )
        other.algorithms, other.everyones_ratings = self.algorithms, self.everyones_ratings
        if included is None:
            other.ratings = self.ratings
        return other


def start(tables: Tables, settings: Settings) -> Analysis:
    return Analysis(tables, settings, tables.participants["included"].to_numpy(bool))


def summary_of(analysis: Analysis) -> dict[str, Any]:
    ratings, people = analysis.everyones_ratings, analysis.tables.participants
    constructs = list(ratings.scores)
    excluded = (people["status"] == "complete").to_numpy() if "status" in people else np.ones(len(people), bool)
    return {
        "n": len(analysis.people),
        "excluded": int((excluded & ~analysis.included).sum()),
        "constructs": constructs,
        "scales": {name: ratings.scale(name) for name in constructs},
        "design": "side-by-side" if ratings.paired else "within" if ratings.within else "between",
    }


def blank_results(analysis: Analysis, algorithms: list[str]) -> Results:
    """Every row that a reader expects, with no figures in it."""
    summary = summary_of(analysis) | {"algorithms": algorithms}
    scores = [
        {"construct": name, "algorithm": algorithm, "n": 0}
        for name in summary["constructs"]
        for algorithm in algorithms
    ]
    pairs = [
        {"construct": name, "a": a, "b": b} for name in summary["constructs"] for a, b in combinations(algorithms, 2)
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
        apart = comparisons.unconnected(ratings.left, ratings.arm, len(ratings.algorithms))
        if len(apart):
            text = gettext_noop("The comparisons do not connect all algorithms: nothing links %(names)s to the others.")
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
        scores += labelled(score_rows(scored.fit, analysis.algorithms), construct=construct)
        differences += labelled(difference_rows(scored, analysis.algorithms), construct=construct)
    results.scores = pd.DataFrame(scores, columns=SCORE_COLUMNS)
    results.differences = pd.DataFrame(differences, columns=DIFFERENCE_COLUMNS)
    results.weights = pd.Series(weights.a, analysis.people["participant"])
    results.summary |= {"n_eff": kish(weights.a), "design_effect": len(weights.a) / kish(weights.a)}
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
    if len(unrated := scores.loc[scores.groupby("algorithm")["n"].transform("sum") == 0, "algorithm"].unique()):
        note(gettext_noop("Nobody has rated: %(names)s."), names=some(unrated, 12))
    if ((scores["n_eff"] >= 5) & scores["se"].isna()).any():
        note(gettext_noop("Where all answers are identical, or rest on one person, no interval can be given."))
    if results.summary["design_effect"] > HIGH_DESIGN_EFFECT:
        text = gettext_noop("The weights are very unequal (design effect %(value)s), so intervals may be too narrow.")
        note(text, value=f"{results.summary['design_effect']:.1f}")
    for margin in analysis.weights.margins:
        if margin.merged:
            text = gettext_noop("Categories of “%(variable)s” with fewer than 3 respondents were merged: %(groups)s.")
            note(text, variable=margin.name, groups="; ".join(margin.merged))
    if analysis.ratings.paired and any(s.side is None and s.fit.n.any() for s in analysis.scored.values()):
        note(gettext_noop("The lists never changed sides, so position bias cannot be told apart from the strengths."))
    return notes
