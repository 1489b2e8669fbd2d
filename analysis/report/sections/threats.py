"""What could have produced the verdicts, other than the algorithms: order, drop-out, exclusions."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.engine.sensitivity import FIRST_LIST
from analysis.report.blocks import Block, Cell, Grid, Lazily, Section, Text
from analysis.report.construct_names import arm_header, name_of
from analysis.report.estimates import effect_cells, effect_headers
from analysis.report.numbers import absent, p_value, percent
from analysis.report.rows import Effect, Row, rows_of
from analysis.report.variants import flag_variants, variant_grid


@dataclass(frozen=True, kw_only=True)
class OrderEffect(Effect):
    """The list in this position against the first."""

    construct: str
    position: int


@dataclass(frozen=True, kw_only=True)
class Dropout(Row):
    algorithm: str
    reached: int
    left: int
    rate: float


def section(results: Results) -> Section:
    return Section("threats", _("Threats to the verdict"), Lazily(blocks(results)))


def blocks(results: Results) -> Iterator[Block]:
    order_effects = rows_of(results.order_effects, OrderEffect)
    if order_effects:
        yield order_grid(order_effects)
    yield from variant_grid(results, _("First list only"), [FIRST_LIST])

    dropouts = rows_of(results.dropout, Dropout)
    if dropouts:
        yield dropout_grid(dropouts, results.summary.dropout_p, arm_header(results))

    with_excluded = variant_grid(results, _("Excluded people put back"), ["with_excluded"])
    if with_excluded:
        yield from with_excluded
    else:
        yield Text(_("Nobody was excluded."))
    yield from variant_grid(results, _("Flagged people left out"), flag_variants())


def order_grid(effects: list[OrderEffect]) -> Grid:
    caption = _("Order effects: a later list against the first")
    headers = [_("Construct"), _("Position"), *effect_headers()]
    rows: list[list[Cell]] = [
        [name_of(effect.construct), effect.position, *effect_cells(effect)] for effect in effects
    ]
    return Grid(caption, headers, rows, strong=[effect.clear for effect in effects])


def dropout_grid(dropouts: list[Dropout], p: float | None, arm_name: str) -> Grid:
    caption = _("Drop-out by algorithm")
    if p is not None and not absent(p):
        caption += f" (χ² p {p_value(p)})"
    headers = [arm_name, _("Reached its list"), _("Stopped there"), _("Share")]
    rows = [(arm.algorithm, arm.reached, arm.left, percent(arm.rate)) for arm in dropouts]
    return Grid(caption, headers, rows)
