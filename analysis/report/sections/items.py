"""What people said of single items in the lists."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine import measures
from analysis.engine.results import Results
from analysis.report.blocks import Grid, Section
from analysis.report.construct_names import arm_header
from analysis.report.measure_charts import measure_charts
from analysis.report.rows import Row, rows_of


@dataclass(frozen=True, kw_only=True)
class UnwantedItem(Row):
    algorithm: str
    title: str
    shown: int
    unwanted: int  # times that someone objected


def section(results: Results) -> Section:
    blocks = measure_charts(results, {measures.ITEM_RATE}, "items")
    worst = rows_of(results.worst_items, UnwantedItem)
    if worst:
        caption = _("Items that people said should not be recommended")
        headers = [arm_header(results), _("Item"), _("Objections"), _("Shown")]
        rows = [(item.algorithm, item.title, item.unwanted, item.shown) for item in worst]
        blocks.append(Grid(caption, headers, rows, labels=2))
    return Section("items", _("Answers about single items"), blocks)
