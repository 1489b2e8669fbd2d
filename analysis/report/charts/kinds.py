"""Each kind of plot in Altair, in the frame that all charts share."""

from collections.abc import Callable
from typing import Any

import altair as alt

from analysis.report.charts import colours, diagram, diverging, intervals, lines, radar, scatter
from analysis.report.charts.lettering import wrapped
from analysis.report.charts.marks import WIDTH
from analysis.report.charts.plots import Plot

KINDS: dict[str, Callable[[Any], alt.LayerChart]] = {
    "diagram": diagram.chart,
    "diverging": diverging.chart,
    "intervals": intervals.chart,
    "lines": lines.chart,
    "radar": radar.chart,
    "scatter": scatter.chart,
}
FONTS = (
    "Helvetica, Arial, 'Liberation Sans', 'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', "
    "sans-serif"
)
TITLE_COLUMNS = 54
SMALL_TEXT = {
    "labelColor": colours.SOFT,
    "labelFontSize": 11,
    "titleColor": colours.SOFT,
    "titleFontWeight": 400,
}
STYLE = {
    "aria": False,  # the table beside a chart serves better than a label on every mark
    "font": FONTS,
    "background": colours.PAPER,
    "view": {"stroke": None},
    "title": {
        "anchor": "start",
        "frame": "bounds",
        "fontSize": 12,
        "color": colours.INK,
        "offset": 8,
    },
    "axis": {
        **SMALL_TEXT,
        "gridColor": colours.LINE,
        "domain": False,
        "ticks": False,
        "labelPadding": 6,
    },
    "legend": {
        **SMALL_TEXT,
        "orient": "bottom",
        "title": None,
        "offset": 10,
        "layout": {"bottom": {"anchor": "start"}},
    },
    "text": {"color": colours.INK},
    "locale": {
        "number": {
            "decimal": ".",
            "thousands": ",",
            "grouping": [3],
            "currency": ["", ""],
            "minus": "−",
        }
    },
}


def specification(plot: Plot) -> dict[str, Any]:
    """In Vega-Lite. To check it against the schema would take longer than to draw it."""
    with alt.utils.schemapi.debug_mode(False):
        described = KINDS[plot.kind](plot).to_dict(validate=False)
    frame = {
        "title": {"text": wrapped(plot.title, TITLE_COLUMNS)},
        "width": WIDTH,
        "autosize": {"type": "fit-x", "contains": "padding"},
    }
    return frame | described | {"config": STYLE}
