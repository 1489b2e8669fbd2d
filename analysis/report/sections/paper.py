"""For the paper: methods and results in words, the participant flow, tables, and the appendix."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from analysis.engine.facts import Departure
from analysis.engine.results import Results
from analysis.report import apa, appendix, latex, methods
from analysis.report.blocks import Block, Code, Grid, Lazily, Section, Text
from analysis.report.construct_names import arm_header, name_of
from analysis.report.estimates import size_cells, size_headers, worth_showing
from analysis.report.factor_effects import FactorEffects
from analysis.report.methods.course import setting_label
from analysis.report.numbers import MISSING, degrees, interval, number, p_value
from analysis.report.rows import Difference, Score, rows_of
from analysis.report.sections import flow, measurement, moderators, paths


def section(results: Results) -> Section:
    return Section("paper", _("For the paper"), Lazily(blocks(results)))


def blocks(results: Results) -> Iterator[Block]:
    yield Text(_("Method"), "subhead")
    yield Text(methods.paragraph(results), "methods")
    if departures := results.settings.study.departures:
        yield departure_grid(departures)
    further = [" ".join(part.for_the_paper(results)) for part in (paths, moderators)]
    if paragraphs := [*apa.paragraphs(results), *filter(None, further)]:
        yield Text(_("Results"), "subhead")
        yield from (Text(paragraph, "methods") for paragraph in paragraphs)
        if results.settings.watched_alpha and not results.summary.one_arm:
            yield Text(
                _("Here, “significant” follows the rule that allows for looks, and not p."),
                "caution",
            )

    participant_flow = flow.grid(results)
    grids = [*construct_grids(results), *measurement.scale_grids(results), participant_flow]
    yield participant_flow
    yield Code(_("Tables in LaTeX"), latex.tables(grids))
    yield Code(_("Tables in Markdown"), "\n\n".join(grid.markdown() for grid in grids))
    if scales := appendix.scales_of(results):
        yield Code(_("Appendix of the items in LaTeX"), appendix.as_latex(scales))
        yield Code(_("Appendix of the items in Markdown"), appendix.as_markdown(scales))


def departure_grid(departures: Sequence[Departure]) -> Grid:
    rows = [
        [setting_label(each.key), each.registered or MISSING, each.actual or MISSING]
        for each in departures
    ]
    headers = [_("What"), _("As registered"), _("Now")]
    return Grid(_("Changes since the plan was registered"), headers, rows, labels=3)


def construct_grids(results: Results) -> Iterator[Grid]:
    for construct in results.summary.constructs:
        named = {"name": name_of(construct)}
        yield score_grid(_("%(name)s: scores") % named, results, construct)
        effects = FactorEffects(results, construct)
        if effects.lead:
            yield effects.test_grid(_("%(name)s: effects") % named)
            yield effects.mean_grid(_("%(name)s: marginal means") % named, effects.main_means)
        if not results.summary.one_arm:
            yield difference_grid(_("%(name)s: differences") % named, results, construct)


def score_grid(caption: str, results: Results, construct: str) -> Grid:
    """Side by side, the SD is that of the residuals."""
    mean = _("Strength") if results.summary.side_by_side else "M"
    headers = [arm_header(results), mean, "SD", _("Interval (95%)"), *size_headers(results)]
    rows = [
        [
            score.algorithm,
            number(score.estimate),
            number(score.sd),
            interval(score.low, score.high),
            *size_cells(score, results),
        ]
        for score in rows_of(results.scores, Score, construct=construct)
    ]
    return Grid(caption, headers, rows)


def difference_grid(caption: str, results: Results, construct: str) -> Grid:
    """Every pair is subtracted the same way round in every table, as in differences.csv."""
    pairs = worth_showing(rows_of(results.differences, Difference, construct=construct), results)
    headers = [_("Pair"), _("Difference"), _("Interval (95%)"), "t", "df", _("Holm p"), "d"]
    if results.settings.watched_alpha:
        headers.append(_("Allowing for looks"))
    rows = []
    for pair in pairs:
        test = [number(pair.t), degrees(pair.df), p_value(pair.p_holm), number(pair.d)]
        cells = [pair.label, number(pair.estimate), interval(pair.low, pair.high), *test]
        rows.append([*cells, interval(*pair.deciding_limits)] if pair.watched else cells)
    return Grid(caption, headers, rows)
