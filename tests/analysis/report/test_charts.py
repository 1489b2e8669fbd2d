"""Where the marks stand in the drawn SVG, read off against the axis as a person would."""

import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from analysis.report.charts import drawing
from analysis.report.charts.plots import (
    Arrow,
    Diagram,
    Diverging,
    Intervals,
    Lines,
    Point,
    Radar,
    Scatter,
)
from analysis.report.document import Document
from blindtaste.api import analyze
from tests.support.reference import factorial_tables

pytestmark = pytest.mark.drawn

X, Y = 0, 1
PIXEL = 1.01  # grid lines are put on whole pixels


def numbers_in(text):
    return [float(number) for number in re.findall(r"-?[\d.]+(?:e-?\d+)?", text)]


def place_of(element):
    return numbers_in(element.get("transform"))[:2]


class Drawn:
    def __init__(self, plot):
        self.svg = ElementTree.fromstring(drawing.svg_of(plot))

    def groups(self, name):
        return [group for group in self.svg.iter() if name in group.get("class", "").split()]

    def marks(self, layer):
        (group,) = self.groups(f"{layer}_marks")
        return list(group)

    def labels(self, direction):
        """Those of the axis that runs that way, each with its place along it."""
        for group in self.groups("role-axis-label"):
            if len({place_of(label)[direction] for label in group}) > 1:
                return [("".join(label.itertext()), place_of(label)[direction]) for label in group]
        raise LookupError("no such axis")

    def pixels(self, direction, values):
        """Where the axis says that these values are: its grid lines go with its labels."""
        ticks = [float(text.replace("−", "-")) for text, _place in self.labels(direction)]
        for grid in self.groups("role-axis-grid"):
            lines = [place_of(line)[direction] for line in grid]
            if len(set(lines)) > 1:
                places = np.polyval(np.polyfit(ticks, lines, 1), values)
                return pytest.approx(places.tolist(), abs=PIXEL)
        raise LookupError("no such grid")

    def places(self, layer, direction):
        return [place_of(mark)[direction] for mark in self.marks(layer)]

    def ends(self, layer, direction):
        reach = ["x2", "y2"][direction]
        return [place_of(mark)[direction] + float(mark.get(reach)) for mark in self.marks(layer)]

    def assert_shows(self, direction, estimates, lows, highs):
        assert self.places("points", direction) == self.pixels(direction, estimates)
        assert self.places("intervals", direction) == self.pixels(direction, lows)
        assert self.ends("intervals", direction) == self.pixels(direction, highs)


def figures_of(table):
    return [table[column].tolist() for column in ["estimate", "low", "high"]]


@pytest.fixture(scope="module")
def results():
    return analyze(**factorial_tables("between"), baseline="als/long", margin=0.3)


def drawn(results, name):
    (chart,) = [chart for chart in Document(results).charts() if chart.name == name]
    return Drawn(chart.plot)


def test_each_score_and_its_interval_stand_in_its_conditions_row(results):
    chart = drawn(results, "scores-1")
    names, heights = zip(*chart.labels(Y), strict=True)
    scores = results.scores.query("construct == 'accuracy'").set_index("algorithm")
    chart.assert_shows(X, *figures_of(scores.loc[list(names)]))
    assert len(names) == 6
    assert chart.places("points", Y) == pytest.approx(heights, abs=6)


def test_an_interaction_plot_has_the_cells_means_and_intervals(results):
    chart = drawn(results, "interaction-2-1")
    cells = results.marginal_means.query("construct == 'variety' and by == 'length'")
    chart.assert_shows(Y, *figures_of(cells))
    across = dict(chart.labels(X))
    assert chart.places("points", X) == pytest.approx(cells["by_level"].map(across), abs=12)


def test_the_decision_has_the_gap_and_the_margin(results):
    chart = drawn(results, "decision-1")
    best = results.decision_gaps.nlargest(1, "estimate")
    chart.assert_shows(X, *figures_of(best))
    assert chart.places("threshold", X) == chart.pixels(X, [-0.3])


def test_a_missing_interval_is_not_drawn_and_an_unclear_gap_is_hollow():
    points = [
        Point(label="a", estimate=-0.5, low=-0.9, high=0.1, filled=False),
        Point(label="b", estimate=1, low=math.nan, high=math.nan),
    ]
    chart = Drawn(Intervals(title="Gaps", points=points))
    chart.assert_shows(X, [-0.5, 1], [-0.9], [0.1])
    hollow, filled = chart.marks("points")
    assert hollow.get("fill") != hollow.get("stroke")
    assert filled.get("fill") == filled.get("stroke")


def test_answers_spread_from_the_scales_midpoint():
    bars = {"low": [0.5, 0.3, 0.2], "high": [0.1, 0.3, 0.6]}
    chart = Drawn(Diverging(title="Answers", answers=["No", "Maybe", "Yes"], bars=bars))
    (midline,) = chart.places("midline", X)
    pieces = np.array([numbers_in(bar.get("d"))[:3] for bar in chart.marks("bars")])
    whole = pieces[:3, 2].sum()
    assert pieces[:, 2] / whole == pytest.approx([*bars["low"], *bars["high"]])
    starts = [-0.65, -0.15, 0.15, -0.25, -0.15, 0.15]
    assert (pieces[:, 0] - midline) / whole == pytest.approx(starts, abs=0.005)


def test_a_curves_dot_is_at_its_end():
    series = {"a": [(1, 10), (2, 30)], "b": [(5, 20)]}
    chart = Drawn(Scatter(title="Trade-off", x_label="x", y_label="y", series=series))
    assert chart.places("points", X) == chart.pixels(X, [2, 5])
    assert chart.places("points", Y) == chart.pixels(Y, [30, 20])


def test_a_diagram_writes_each_figure_between_its_two_boxes():
    arrows = [
        Arrow(start=0, end=1, text="0.50", solid=True),
        Arrow(start=1, end=2, text="0.25", solid=False),
    ]
    chart = Drawn(Diagram(title="Paths", boxes=["first", "second", "third"], arrows=arrows))
    texts = [text for group in chart.groups("role-mark") for text in group if text.text]
    heights = {text.text: place_of(text)[Y] for text in texts}
    assert sorted(heights, key=heights.get) == ["first", "0.50", "second", "0.25", "third"]


@pytest.mark.parametrize("name", ["<b>'\"]+alert(1)\\", "if", "constructor"])
def test_names_stay_text_in_every_kind_of_chart(name):
    point = Point(label=name, estimate=1, low=0, high=2)
    plots = [
        Intervals(title="T", points=[point]),
        Lines(title="T", x_label="x", series={name: [point]}),
        Diverging(title="T", answers=["No", name], bars={name: [0.5, 0.5]}),
        Radar(title="T", spokes=["a", "b", "c"], series={name: [0.5, 0.5, 1]}),
        Scatter(title="T", x_label="x", y_label="y", series={name: [(1, 2)]}),
        Diagram(title="T", boxes=[name], arrows=[]),
    ]
    for plot in plots:
        assert name in "".join(Drawn(plot).svg.itertext())
