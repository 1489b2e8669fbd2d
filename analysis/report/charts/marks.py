"""What several kinds of chart are made from."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence

import altair as alt

from analysis.report.charts import colours
from analysis.report.charts.lettering import columns_of, printable, wrapped

WIDTH = 360
PLOT_HEIGHT = 170
LINE_HEIGHT = 13
AROUND_LINES = 12
LABEL_COLUMNS = 22
WIDEST_LABEL = 150
LEGEND_WIDTH = 270
KEY_WIDTH = 26
LETTER_WIDTH = 6
DASHES = [[1, 0], [6, 3], [2, 3], [8, 3, 2, 3]]

Row = Mapping[str, object]


def chart_of(rows: Iterable[Row]) -> alt.Chart:
    values = [{name: plain(cell) for name, cell in row.items()} for row in rows]
    return alt.Chart({"values": values})


def plain(cell: object) -> object:
    if isinstance(cell, str):
        return printable(cell)
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def label_of_value(labels: Sequence[str | list[str]]) -> str:
    """An expression for Vega, which picks from these labels by number. A list is several lines."""

    def literal(label: str | Sequence[str | list[str]]) -> str:
        if isinstance(label, str):
            # Vega's parser takes some bare strings, such as "if", for its own words.
            return f"slice({json.dumps(' ' + label)}, 1)"
        return f"[{', '.join(map(literal, label))}]"

    return f"{literal(labels)}[datum.value]"


def labelled_rows(labels: Sequence[str]) -> tuple[alt.Y, alt.Step]:
    """The axis and the height for a row per label. The data number them in the field `row`."""
    lines = [wrapped(label, LABEL_COLUMNS) for label in labels]
    own_lines = label_of_value(lines)
    axis = alt.Axis(
        title=None,
        labelExpr=own_lines,
        labelOffset=alt.ExprRef(f"(1 - length({own_lines})) * {LINE_HEIGHT / 2}"),
        labelLineHeight=LINE_HEIGHT,
        labelLimit=WIDEST_LABEL,
        labelColor=colours.INK,
        labelFontSize=12,
        labelPadding=10,
    )
    y = alt.Y("row:O", axis=axis, scale=alt.Scale(domain=list(range(len(labels)))))
    return y, alt.Step(LINE_HEIGHT * max(map(len, lines), default=1) + AROUND_LINES)


def legend_of(labels: Sequence[str], symbol: str, width: int = LEGEND_WIDTH) -> alt.Legend:
    """For a field that numbers these labels. It has as many columns as fit."""
    names = [printable(label) for label in labels]
    widest = min(max(map(columns_of, names)) * LETTER_WIDTH, width)
    return alt.Legend(
        labelExpr=label_of_value(names),
        labelLimit=width,
        columns=max(width // (widest + KEY_WIDTH), 1),
        direction="horizontal",
        symbolType=symbol,
        symbolOpacity=1,
    )


def series_colour(labels: Sequence[str], symbol: str = "stroke") -> alt.Color:
    """The data number the series in the field `series`. One with no data keeps its colour."""
    numbers = list(range(len(labels)))
    scale = alt.Scale(domain=numbers, range=list(map(colours.of_series, numbers)))
    return alt.Color("series:N", scale=scale, legend=legend_of(labels, symbol))


def series_dash(labels: Sequence[str]) -> alt.StrokeDash:
    numbers = list(range(len(labels)))
    scale = alt.Scale(domain=numbers, range=[DASHES[number % len(DASHES)] for number in numbers])
    return alt.StrokeDash("series:N", scale=scale, legend=legend_of(labels, "stroke"))
