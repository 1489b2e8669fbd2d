"""Each candidate against the baseline: the decision, who prefers which, and what people wrote."""

import math
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from analysis.engine import comments
from analysis.engine.estimate import Analysis
from analysis.engine.inputs import Decision
from analysis.engine.tabulate import Cells
from analysis.stats import decision
from analysis.stats.comparisons import differences_of
from analysis.stats.decision import Rule, Trial
from analysis.stats.side_by_side import TIE_DECIMALS, Strengths, shares_by_sign
from analysis.stats.thresholds import FEWEST_EFFECTIVE

SHARE_COLUMNS = ["prefer", "prefer_neither", "prefer_baseline"]


@dataclass(frozen=True)
class DecisionTables:
    decisions: pd.DataFrame = field(default_factory=pd.DataFrame)
    gaps: pd.DataFrame = field(default_factory=pd.DataFrame)
    comments: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def is_reached(self) -> bool:
        """Whether something can be shipped, or nothing will be."""
        words = set(self.decisions.get("decision", []))
        return bool(words & decision.SHIPPABLE) or words == {decision.WORSE}


def tables_of(analysis: Analysis) -> DecisionTables:
    wanted = analysis.settings.decision
    if not wanted or not analysis.ratings.constructs:
        return DecisionTables()
    contest = Contest(analysis, wanted)
    return DecisionTables(
        decisions=pd.DataFrame(map(contest.decision_row, contest.candidates)),
        gaps=pd.DataFrame([row for k in contest.candidates for row in contest.gap_rows(k)]),
        comments=comments.drawn(analysis),
    )


class Contest:
    """Candidates go by their index among the algorithms."""

    def __init__(self, analysis: Analysis, wanted: Decision) -> None:
        self.analysis = analysis
        self.names = analysis.algorithms
        self.baseline = self.names.index(wanted.baseline)
        self.candidates = [k for k in range(len(self.names)) if k != self.baseline]
        self.primary = analysis.ratings.constructs[0]
        self.constructs = list(dict.fromkeys([self.primary, *wanted.guardrails]))
        watched_alpha = analysis.settings.watched_alpha
        self.rule = Rule(wanted.margin, len(self.candidates), watched_alpha)
        pairs = differences_of(analysis.scored[self.primary], self.names, watched_alpha)
        self.clear_pairs = [{pair.a, pair.b} for pair in pairs if pair.clear]

    def trials(self, k: int) -> list[Trial]:
        """The primary construct's comes first."""
        lower_is_better = self.analysis.settings.lower_is_better
        return [
            Trial.of(
                self.rule, self.analysis.scored[name], (k, self.baseline), lower_is_better(name)
            )
            for name in self.constructs
        ]

    def gap_rows(self, k: int) -> list[Cells]:
        return [
            {
                "algorithm": self.names[k],
                "construct": construct,
                "estimate": trial.gap.estimate,
                "low": trial.limits[0],
                "high": trial.limits[1],
                "outcome": trial.outcome,
                "disputed": int(trial.is_disputed),
            }
            for construct, trial in zip(self.constructs, self.trials(k), strict=True)
        ]

    def decision_row(self, k: int) -> Cells:
        trials = self.trials(k)
        is_clear = {self.names[k], self.names[self.baseline]} in self.clear_pairs
        word = decision.decide(trials[0], is_clear, trials[1:])
        more_people = math.nan
        growth = decision.growth_to_decide(trials)
        if word == decision.UNDECIDED and math.isfinite(growth):
            more_people = math.ceil((growth - 1) * len(self.analysis.people))
        row = {"algorithm": self.names[k], "decision": word, "more_people": more_people}
        return row | self.share_cells(k)

    def share_cells(self, k: int) -> Cells:
        """Of the people who rated both. If nobody did, the chances for one person from each arm."""
        weights = self.analysis.weights
        leaning = self.leaning(k)
        rated_both = ~np.isnan(leaning)
        is_apart = not rated_both.any() and not self.analysis.ratings.paired
        if np.count_nonzero(weights.a[rated_both]) >= FEWEST_EFFECTIVE:
            shares = [share.figure.estimate for share in shares_by_sign(leaning, weights)]
        elif is_apart and not np.isnan(self.trials(k)[0].gain):
            shares = decision.chances_to_score_higher(*self.scores(k), weights.a)
        else:
            shares = [math.nan] * len(SHARE_COLUMNS)
        if self.analysis.settings.lower_is_better(self.primary):
            shares.reverse()
        return {
            **dict(zip(SHARE_COLUMNS, shares, strict=True)),
            "rated_both": int(rated_both.sum()),
        }

    def scores(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Each person's, for the candidate and for the baseline."""
        ratings = self.analysis.ratings
        table = ratings.by_person_and_algorithm(ratings.scores[self.primary]).round(TIE_DECIMALS)
        return table[:, k], table[:, self.baseline]

    def leaning(self, k: int) -> np.ndarray:
        """How far each person rates the candidate above the baseline."""
        scored = self.analysis.scored[self.primary]
        if not isinstance(scored, Strengths):
            return np.subtract(*self.scores(k))
        judgements = scored.judgements
        pair = judgements.pairs.index((min(k, self.baseline), max(k, self.baseline)))
        to_first = judgements.leanings()[:, pair]
        return to_first if k < self.baseline else -to_first
