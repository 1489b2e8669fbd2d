"""Whether the conditions differ at all, and with factors, which of those they differ by."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from analysis.engine.estimate import Analysis
from analysis.engine.tabulate import Cells, figure_cells, interval_cells
from analysis.stats import boundary
from analysis.stats.comparisons import is_significant
from analysis.stats.contrasts import Contrasts, is_clear
from analysis.stats.factors import ALGORITHM, Term, overall_term, terms_of
from analysis.stats.figures import Figure
from analysis.stats.jackknife import Fit
from analysis.stats.scored import Scored
from analysis.stats.significance import holm
from analysis.stats.thresholds import ROUNDING
from analysis.stats.weighting import members_of

CONDITION = "condition"  # the one term, where there are factors but their levels are not known
MOST_FACTORS_WITH_MEANS = 2


@dataclass(frozen=True)
class EffectTables:
    omnibus: pd.DataFrame
    effects: pd.DataFrame
    marginal_means: pd.DataFrame
    marginal_differences: pd.DataFrame


class Terms:
    """Those that can be tested on one figure per condition."""

    def __init__(self, analysis: Analysis, fit: Fit) -> None:
        self.analysis = analysis
        self.fit = fit
        self.used = ~np.isnan(fit.theta)
        ratings = analysis.ratings
        # Side by side, each group's strengths add up to 0, and are on a scale of their own.
        self.scale = ratings.group if ratings.paired else np.zeros_like(ratings.group)
        self.overall = overall_term(
            CONDITION if analysis.has_factors else ALGORITHM, self.used, self.scale
        )
        self.of_factors = list(filter(self.is_on_one_scale, terms_of(analysis.levels, self.used)))

    def is_on_one_scale(self, term: Term) -> bool:
        totals = [term.contrasts[:, members].sum(axis=1) for members in members_of(self.scale)]
        return bool(np.abs(totals).max() < ROUNDING)

    @property
    def reported(self) -> list[Term]:
        return self.of_factors or [self.overall]

    def contrasts(self, matrix: np.ndarray) -> Contrasts:
        return Contrasts(self.fit, np.atleast_2d(matrix), self.analysis.samples)

    def test_cells(self, term: Term) -> Cells:
        test = self.contrasts(term.contrasts).test()
        clear = is_clear(test, self.analysis.settings.watched_alpha)
        figures = {"df1": test.df1, "df2": test.df2, "F": test.f, "p": test.p}
        return {"term": term.name, **figures, "clear": int(clear)}

    def mean_rows(self, term: Term, scored: Scored) -> Iterator[Cells]:
        """For an interaction, `by` is its second factor."""
        factor, by = [*term.factors, ""][:2]
        for cell, weights in zip(term.cells, term.averaging, strict=True):
            level, by_level = [*cell, ""][:2]
            labels = {"factor": factor, "level": level, "by": by, "by_level": by_level}
            yield {**labels, **interval_cells(scored.on_scale(self.contrasts(weights).figure()))}

    def difference_rows(self, term: Term) -> Iterator[Cells]:
        """The pairs of a main effect's levels are one family."""
        pairs = list(combinations(range(len(term.cells)), 2))
        gaps = [self.contrasts(term.averaging[a] - term.averaging[b]).figure() for a, b in pairs]
        for (a, b), gap, p_holm in zip(pairs, gaps, holm([gap.p for gap in gaps]), strict=True):
            labels = {"factor": term.name, "a": term.cells[a][0], "b": term.cells[b][0]}
            clear = self.passes(gap, p_holm, len(pairs))
            yield {**labels, **figure_cells(gap), "p_holm": p_holm, "clear": int(clear)}

    def passes(self, gap: Figure, p_holm: float, pairs: int) -> bool:
        if alpha := self.analysis.settings.watched_alpha:
            return abs(gap.estimate) > boundary.critical_t(gap.df, pairs, alpha) * gap.se
        return is_significant(p_holm)


def tables_of(analysis: Analysis) -> EffectTables:
    omnibus = []
    effects = []
    means = []
    differences = []
    for construct, scored in analysis.scored.items():
        terms = Terms(analysis, scored.fit)
        label = {"construct": construct}
        omnibus.append({**label, **terms.test_cells(terms.overall)})
        effects += [{**label, **terms.test_cells(term)} for term in terms.reported]
        for term in terms.of_factors:
            if len(term.factors) <= MOST_FACTORS_WITH_MEANS:
                means += [{**label, **row} for row in terms.mean_rows(term, scored)]
            if len(term.factors) == 1:
                differences += [{**label, **row} for row in terms.difference_rows(term)]
    return EffectTables(*map(pd.DataFrame, [omnibus, effects, means, differences]))
