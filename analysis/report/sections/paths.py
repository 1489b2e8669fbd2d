"""The path model: how the constructs go together, and which parts of a gap go through them."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.engine.tabulate import BETWEEN_STEPS, DIRECT
from analysis.report.apa import estimate_text
from analysis.report.blocks import Block, Chart, Charts, Grid, Section, Text
from analysis.report.charts.plots import Arrow, Diagram
from analysis.report.construct_names import name_of
from analysis.report.estimates import effect_cells, effect_headers
from analysis.report.numbers import absent, interval, number
from analysis.report.rows import Difference, Effect, Estimate, rows_of
from surveys.path_model import constructs_in

MOST_ROWS = 400  # in the table of all pairs


@dataclass(frozen=True, kw_only=True)
class Slope(Effect):
    """Points of the outcome per point of this construct."""

    outcome: str
    construct: str
    se: float


@dataclass(frozen=True, kw_only=True)
class Path(Estimate):
    """The part of a pair's gap in the outcome that goes this way."""

    a: str
    b: str
    via: str
    outcome: str

    @property
    def route(self) -> str:
        if self.via == DIRECT:
            text = _("In %(outcome)s, directly")
        else:
            text = _("In %(outcome)s, through %(via)s")
        return text % {"outcome": name_of(self.outcome), "via": self.steps}

    @property
    def steps(self) -> str:
        return " → ".join(map(name_of, self.via.split(BETWEEN_STEPS)))


def section(results: Results) -> Section:
    outcome = results.summary.outcome
    slopes = rows_of(results.regression, Slope)
    if outcome is None or all(absent(slope.se) for slope in slopes):
        return Section("paths", "")
    title = _("Paths: what goes with %(outcome)s") % {"outcome": name_of(outcome)}
    parts = list(blocks(results, outcome, slopes))
    return Section("paths", title, parts, unfolded=results.summary.one_arm)


def blocks(results: Results, outcome: str, slopes: list[Slope]) -> Iterator[Block]:
    explanation = _(
        "These are associations, not causes: only the conditions were assigned at random. Each "
        "slope holds the condition, the position and the outcome's other predictors equal."
    )
    if results.summary.one_arm:
        explanation = _(
            "These are associations, not causes. Each slope holds the outcome's other predictors "
            "equal."
        )
    yield Text(explanation)
    if results.settings.watched_alpha:
        yield Text(_("The intervals here do not allow for the looks at the results."), "caution")
    if pair := widest_pair(results, outcome):
        paths = paths_of(results, pair)
        if caution := chosen_afterwards(results, pair):
            yield Text(caution, "caution")
        yield Charts([diagram(results, pair, slopes, paths)])
        yield path_grid(_("The parts of the gap %(pair)s") % {"pair": pair.label}, paths)
    elif not results.paths.empty:
        text = _("There is no clear gap in %(outcome)s to split into parts.")
        yield Text(text % {"outcome": name_of(outcome)})
    yield slope_grid(slopes)
    if len(results.paths) > MOST_ROWS:
        yield Text(_("The export's paths.csv has every pair."), "made")
    elif len(results.summary.algorithms) > 2:
        yield path_grid(_("Every pair"), rows_of(results.paths, Path), of_all_pairs=True)


def for_the_paper(results: Results) -> Iterator[str]:
    """The indirect effects of a model that the researcher gave."""
    outcome = results.summary.outcome
    pair = widest_pair(results, outcome) if outcome and results.settings.model else None
    if not pair:
        return
    text = _("For %(pair)s, the indirect effect on %(outcome)s through %(via)s was %(figures)s.")
    for path in paths_of(results, pair):
        if path.via != DIRECT and not absent(path.low):
            names = {"pair": pair.label, "outcome": name_of(path.outcome), "via": path.steps}
            yield text % (names | {"figures": estimate_text(path, "b")})
    if caution := chosen_afterwards(results, pair):
        yield caution


def chosen_afterwards(results: Results, pair: Difference) -> str:
    if pair.clear or len(results.summary.algorithms) <= 2:
        return ""
    text = _(
        "%(pair)s is the widest of several gaps, none of them clear. The intervals of its parts "
        "do not allow for that choice."
    )
    return text % {"pair": pair.label}


def widest_pair(results: Results, outcome: str) -> Difference | None:
    """Of those that have paths, and with a decision, of the baseline's. The higher comes first.

    The widest of several gaps in noise would seem to have parts. So it takes one that is not clear
    only for a model that the researcher gave.
    """
    if results.paths.empty:
        return None
    with_paths = set(zip(results.paths["a"], results.paths["b"], strict=True))
    pairs = rows_of(results.differences, Difference, construct=outcome)
    pairs = [pair for pair in pairs if (pair.a, pair.b) in with_paths and not absent(pair.estimate)]
    if decision := results.settings.decision:
        pairs = [pair for pair in pairs if decision.baseline in (pair.a, pair.b)]
    clear_pairs = [pair for pair in pairs if pair.clear]
    if clear_pairs or (len(pairs) > 1 and not results.settings.model):
        pairs = clear_pairs
    return max(
        (pair.higher_first() for pair in pairs), key=lambda pair: pair.estimate, default=None
    )


def paths_of(results: Results, pair: Difference) -> list[Path]:
    turned = [path.negated() for path in rows_of(results.paths, Path, a=pair.b, b=pair.a)]
    return turned or rows_of(results.paths, Path, a=pair.a, b=pair.b)


def gap_in(results: Results, construct: str, pair: Difference) -> Estimate:
    turned = rows_of(results.differences, Difference, construct=construct, a=pair.b, b=pair.a)
    if turned:
        return turned[0].turned_round()
    return rows_of(results.differences, Difference, construct=construct, a=pair.a, b=pair.b)[0]


def diagram(results: Results, pair: Difference, slopes: list[Slope], paths: list[Path]) -> Chart:
    """The first box is the pair, from which each construct's direct gap leads."""
    model: dict[str, list[str]] = {}
    for slope in slopes:
        model.setdefault(slope.outcome, []).append(slope.construct)
    box_of = {construct: box for box, construct in enumerate(constructs_in(model), 1)}
    direct: dict[str, Estimate] = {path.outcome: path for path in paths if path.via == DIRECT}
    direct |= {name: gap_in(results, name, pair) for name in box_of if name not in model}
    arrows = [arrow(0, box_of[name], direct[name]) for name in box_of if name in direct]
    arrows += [arrow(box_of[slope.construct], box_of[slope.outcome], slope) for slope in slopes]
    title = _("Direct gaps and slopes (dashed: may be 0)")
    boxes = [pair.label, *map(name_of, box_of)]
    return Chart("paths", Diagram(title=title, boxes=boxes, arrows=arrows))


def arrow(start: int, end: int, figure: Estimate) -> Arrow:
    return Arrow(start=start, end=end, text=number(figure.estimate), solid=figure.leaves_out_zero)


def slope_grid(slopes: list[Slope]) -> Grid:
    rows = [
        [f"{name_of(slope.construct)} → {name_of(slope.outcome)}", *effect_cells(slope)]
        for slope in slopes
    ]
    caption = _("Slopes: points of the second per point of the first")
    return Grid(
        caption, [_("Path"), *effect_headers()], rows, strong=[slope.clear for slope in slopes]
    )


def path_grid(caption: str, paths: list[Path], of_all_pairs: bool = False) -> Grid:
    rows = []
    for path in paths:
        label = f"{path.a} − {path.b}: {path.route}" if of_all_pairs else path.route
        rows.append([label, number(path.estimate), interval(path.low, path.high)])
    headers = [_("Path"), _("Estimate"), _("Interval (95%)")]
    return Grid(
        caption, headers, rows, strong=[path.leaves_out_zero for path in paths], folded=of_all_pairs
    )
