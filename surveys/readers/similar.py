"""Reads an item-to-item table: how similar a model finds each item's neighbours. No Django."""

from dataclasses import replace

import pandas as pd

from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import columns
from blindtaste.core.tables.frugal import among
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.reading import read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table

SIMILAR = Layout(
    name="similar",
    aliases={
        "item_id": columns.ITEM,
        "similar_id": ("similar_item_id", "similar_item", "similar", "neighbour", "neighbor"),
        "score": columns.SCORE,
    },
    required=[["item_id"], ["similar_id"], ["score"]],
)


def read_similar(source: Source, known_items: pd.Series) -> Table:
    """A row per item and neighbour. Each item's rows stand together, the most similar first."""
    table = read_table(source, SIMILAR)
    for column in ["item_id", "similar_id"]:
        ids = table.ids(column)
        if len(known_items):
            cause = _("item “%(value)s” is not in the catalogue.")
            table.refuse(~among(ids, known_items), column, cause)
    table = table.once_each(["item_id", "similar_id"])
    frame = table.frame[["item_id", "similar_id"]].assign(score=table.numbers("score"))
    frame = frame.sort_values(["item_id", "score"], ascending=[True, False], kind="stable")
    return replace(table, frame=frame)
