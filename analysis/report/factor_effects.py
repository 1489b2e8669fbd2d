"""One construct's main effects and interactions, in words, tables and charts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Block, Chart, Charts, Grid
from analysis.report.charts.plots import Intervals, Lines, Point
from analysis.report.construct_names import name_of
from analysis.report.estimates import effect_cells, effect_headers, point_of
from analysis.report.numbers import absent, degrees, interval, number, p_value
from analysis.report.rows import Effect, Estimate, TermTest, distinct, rows_of
from analysis.stats.factors import BETWEEN_FACTORS

MOST_PLOTS = 3


@dataclass(frozen=True, kw_only=True)
class MarginalMean(Estimate):
    factor: str
    level: str
    by: str  # an interaction's second factor
    by_level: str

    @property
    def term(self) -> str:
        return BETWEEN_FACTORS.join(filter(None, [self.factor, self.by]))


@dataclass(frozen=True, kw_only=True)
class LevelGap(Effect):
    """Level a minus level b, averaged over the other factors."""

    factor: str
    a: str
    b: str


def term_label(term: str) -> str:
    return term.replace(BETWEEN_FACTORS, " × ")


def test_cells(test: TermTest) -> list[str]:
    return [number(test.F), f"{degrees(test.df1)}, {degrees(test.df2)}", p_value(test.p)]


class FactorEffects:
    def __init__(self, results: Results, construct: str) -> None:
        self.results = results
        self.construct = construct
        self.tests = rows_of(results.effects, TermTest, construct=construct)
        self.means = rows_of(results.marginal_means, MarginalMean, construct=construct)
        self.gaps = rows_of(results.marginal_differences, LevelGap, construct=construct)

    @property
    def lead(self) -> bool:
        """Whether they say more than the conditions' own scores do."""
        has_several = len(self.tests) > 1
        return has_several and not all(absent(test.p) for test in self.tests)

    def sentences(self) -> Iterator[str]:
        """One for each clear effect."""
        for test in self.tests:
            if not test.clear:
                continue
            factors = test.term.split(BETWEEN_FACTORS)
            if len(factors) == 1:
                yield self.main_effect(test.term)
            else:
                text = _("The effect of %(factor)s depends on %(others)s.")
                yield text % {"factor": factors[0], "others": " × ".join(factors[1:])}

    def main_effect(self, factor: str) -> str:
        gaps = [gap for gap in self.gaps if gap.factor == factor and gap.clear]
        if not gaps:
            return _("The levels of %(factor)s differ.") % {"factor": factor}
        widest = max(gaps, key=lambda gap: abs(gap.estimate))
        higher, lower = (widest.a, widest.b) if widest.estimate > 0 else (widest.b, widest.a)
        if self.results.settings.lower_is_better(self.construct):
            text = _("By %(factor)s, %(b)s scores %(points)s points below %(a)s, which is better.")
        else:
            text = _("By %(factor)s, %(a)s scores %(points)s points above %(b)s.")
        return text % {
            "factor": factor,
            "a": higher,
            "b": lower,
            "points": number(abs(widest.estimate)),
        }

    def test_grid(self, caption: str) -> Grid:
        rows = [[term_label(test.term), *test_cells(test)] for test in self.tests]
        strong = [test.clear for test in self.tests]
        return Grid(caption, [_("Effect"), "F", "df", "p"], rows, strong=strong)

    def mean_grid(self, caption: str, means: Sequence[MarginalMean]) -> Grid:
        rows = [
            [level_label(mean), number(mean.estimate), interval(mean.low, mean.high)]
            for mean in means
        ]
        return Grid(caption, [_("Level"), _("Mean"), _("Interval (95%)")], rows)

    @property
    def main_means(self) -> list[MarginalMean]:
        return [mean for mean in self.means if not mean.by]

    def detail_grids(self) -> list[Block]:
        rows = [[f"{gap.factor}: {gap.a} − {gap.b}", *effect_cells(gap)] for gap in self.gaps]
        strong = [gap.clear for gap in self.gaps]
        return [
            self.mean_grid(_("Marginal means"), self.main_means),
            Grid(
                _("Differences between levels"),
                [_("Level"), *effect_headers()],
                rows,
                strong=strong,
            ),
        ]

    def charts(self, place: int) -> Charts:
        """The interactions that come nearest to being clear, or else the marginal means."""
        with_means = {mean.term for mean in self.means if mean.by}
        tests = [test for test in self.tests if test.term in with_means]
        tests.sort(key=lambda test: 1 if absent(test.p) else test.p)
        charts = [
            self.interaction_chart(test.term, f"interaction-{place}-{index}")
            for index, test in enumerate(tests[:MOST_PLOTS], 1)
        ]
        return Charts(charts or [self.mean_chart(f"interaction-{place}-1")])

    def interaction_chart(self, term: str, name: str) -> Chart:
        means = [mean for mean in self.means if mean.term == term]
        series: dict[str, list[Point]] = {
            level: [] for level in distinct(mean.level for mean in means)
        }
        for mean in means:
            series[mean.level].append(point_of(mean.by_level, mean))
        text = _("%(name)s by %(term)s, with 95%% intervals")
        title = text % {"name": name_of(self.construct), "term": term_label(term)}
        plot = Lines(title=title, x_label=means[0].by, series_label=means[0].factor, series=series)
        return Chart(name, plot, self.mean_grid(title, means))

    def mean_chart(self, name: str) -> Chart:
        title = f"{name_of(self.construct)}: {_('Marginal means')}"
        points = [point_of(level_label(mean), mean) for mean in self.main_means]
        return Chart(
            name, Intervals(title=title, points=points), self.mean_grid(title, self.main_means)
        )


def level_label(mean: MarginalMean) -> str:
    return f"{mean.level} × {mean.by_level}" if mean.by else f"{mean.factor}: {mean.level}"
