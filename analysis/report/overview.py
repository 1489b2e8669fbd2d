"""The scorecard's radar: every algorithm on every construct."""

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Chart, Grid
from analysis.report.charts import colours
from analysis.report.charts.plots import Radar
from analysis.report.construct_names import arm_header, name_of
from analysis.report.numbers import number
from analysis.report.rows import Score, rows_of
from analysis.stats.scoring import COMPOSITE

FEWEST_SPOKES = 3  # fewer enclose no shape


def charts(results: Results) -> list[Chart]:
    summary = results.summary
    constructs = [construct for construct in summary.constructs if construct != COMPOSITE]
    if len(constructs) < FEWEST_SPOKES or len(summary.algorithms) > len(colours.SERIES):
        return []
    shares: dict[str, list[float]] = {algorithm: [] for algorithm in summary.algorithms}
    rows = {algorithm: [algorithm] for algorithm in summary.algorithms}
    for construct in constructs:
        low, high = summary.scales[construct]
        for score in rows_of(results.scores, Score, construct=construct):
            shares[score.algorithm].append((score.estimate - low) / (high - low))
            rows[score.algorithm].append(number(score.estimate))
    names = [name_of(construct) for construct in constructs]
    title = _("Overview: the centre is the scale's lowest value")
    plot = Radar(title=title, spokes=names, series=shares)
    table = Grid(_("Scores"), [arm_header(results), *names], list(rows.values()))
    return [Chart("overview", plot, table)]
