"""Side by side: how often each algorithm won, and whether people favoured a side."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Block, Grid, Section, Text
from analysis.report.construct_names import name_of
from analysis.report.numbers import interval, number, p_value, percent
from analysis.report.rows import Estimate, Row, rows_of


@dataclass(frozen=True, kw_only=True)
class WinShares(Row):
    """The people who lean to a (win), to neither (tie) and to b (loss)."""

    construct: str
    a: str
    b: str
    win: float
    win_low: float
    win_high: float
    win_n: int
    tie: float
    tie_low: float
    tie_high: float
    tie_n: int
    loss: float
    loss_low: float
    loss_high: float
    loss_n: int


@dataclass(frozen=True, kw_only=True)
class PositionBias(Estimate):
    construct: str
    p: float


def section(results: Results) -> Section:
    return Section("sides", _("Wins, ties and position bias"), list(blocks(results)))


def blocks(results: Results) -> Iterator[Block]:
    pairs = rows_of(results.win_shares, WinShares)
    if not pairs:
        return
    explanation = _(
        "A strength is how far the answers lean to an algorithm, in scale points. The "
        "strengths add up to 0."
    )
    yield Text(explanation)
    yield share_grid(pairs)
    yield bias_grid(rows_of(results.position_bias, PositionBias))


def share_cell(share: float, low: float, high: float, people: int) -> str:
    return f"{percent(share)} {interval(low, high, percent)} ({people})"


def share_grid(pairs: list[WinShares]) -> Grid:
    caption = _("Shares, with the number of people in brackets")
    headers = [_("Construct"), "a", "b", _("a wins"), _("Tie"), _("b wins")]
    rows = [
        [
            name_of(pair.construct),
            pair.a,
            pair.b,
            share_cell(pair.win, pair.win_low, pair.win_high, pair.win_n),
            share_cell(pair.tie, pair.tie_low, pair.tie_high, pair.tie_n),
            share_cell(pair.loss, pair.loss_low, pair.loss_high, pair.loss_n),
        ]
        for pair in pairs
    ]
    return Grid(caption, headers, rows, labels=3)


def bias_grid(biases: list[PositionBias]) -> Grid:
    caption = _("Position bias: above 0 favours the list on the right")
    headers = [_("Construct"), _("Estimate"), _("Interval (95%)"), "p"]
    rows = [
        [
            name_of(bias.construct),
            number(bias.estimate),
            interval(bias.low, bias.high),
            p_value(bias.p),
        ]
        for bias in biases
    ]
    return Grid(caption, headers, rows)
