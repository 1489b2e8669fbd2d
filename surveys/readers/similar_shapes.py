"""Makes a row per item and neighbour of a table of pairs, of lists, or of a square matrix."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from blindtaste.core.file_settings import LAST_HEADER_ROW, NONE, FileSettings
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import refusals
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.frugal import among
from blindtaste.core.tables.grid import Grid
from blindtaste.core.tables.headers import NUMBER, find_heading, width
from blindtaste.core.tables.labelling import distinct_headers, labelled
from blindtaste.core.tables.reading import read_grid
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table
from blindtaste.core.tables.tidying import with_whole_ids
from surveys.readers.shapes import with_a_row_per_item
from surveys.readers.similar_layout import ENTRY, MATRIX, PAIR, SIMILAR

AS_LISTS = {"item_id": "user_id", "similar_id": "item_id"}  # an item owns its list of neighbours


def read_pairs(source: Source, known_items: pd.Series) -> Table:
    """As text, with `item_id`, `similar_id` and any numbers. Rows keep their number in the file."""
    source.account.start_over()
    grid = read_grid(source, SIMILAR)
    if "similar_id" not in source.settings.columns and (matrix := as_matrix(source, grid)):
        return cells_as_rows(matrix)
    settings = completed(source.settings, grid, known_items)
    table = labelled(grid, SIMILAR, settings, source.account)
    if not len(table):
        raise refusals.no_rows(source.name)
    return with_a_row_per_neighbour(table)


def completed(settings: FileSettings, grid: Grid, known_items: pd.Series) -> FileSettings:
    """With what only such a table can mean by two items, or by one name twice, in its first row."""
    names = [name.strip() for name in header_of(grid, settings)]
    may_be_data = grid.headers is None and not settings.header and len(names) > 1
    if may_be_data and among(pd.Series(names[:2], dtype="str"), known_items).all():
        return settings.updated(header=NONE)
    positions = SIMILAR.match(distinct_headers(names), settings.columns)
    places = {role: positions[role] for role in PAIR if role in positions}
    if len(places) == len(PAIR) and len({plain(names[place]) for place in places.values()}) == 1:
        numbers = {role: str(place + 1) for role, place in places.items()}
        return settings.updated(columns=numbers | settings.columns)
    return settings


def header_of(grid: Grid, settings: FileSettings) -> Sequence[str]:
    """Empty if it has none."""
    if grid.headers is not None:
        return grid.headers
    first_rows = grid.cells.head(LAST_HEADER_ROW).to_numpy().tolist()
    if not any(map(width, first_rows)):
        return []
    heading = find_heading(first_rows, SIMILAR, settings)
    return heading.names if heading.is_row else []


def with_a_row_per_neighbour(table: Table) -> Table:
    """Neighbours are packed into a cell, or spread over columns, in the ways that lists are."""
    header = table.header_of("similar_id")
    lists = with_whole_ids(renamed(table, AS_LISTS))
    entries = with_a_row_per_item(lists, ENTRY)
    table.account.use([header], "similar_id")
    return renamed(entries, {new: old for old, new in AS_LISTS.items()})


def renamed(table: Table, roles: Mapping[str, str]) -> Table:
    headers = {roles.get(role, role): header for role, header in table.headers.items()}
    unused = [name for name in table.others if name in {*roles.values(), "round", "context"}]
    frame = table.frame.drop(columns=unused).rename(columns=roles)
    return replace(table, frame=frame, headers=headers)


def as_matrix(source: Source, grid: Grid) -> Table | None:
    """If one column has the same ids as the header has above the others."""
    if len(grid.cells) > 2 * grid.cells.shape[1] or not len(grid.cells):
        return None
    is_in_first_row = grid.headers is None
    names = [name.strip() for name in grid.headers or grid.cells.iloc[0]]
    body = grid.cells.iloc[1:] if is_in_first_row else grid.cells
    if not names[-1]:  # R gives its row names no header, not even an empty one
        names = ["", *names[:-1]]
    for place in [0, len(names) - 1]:  # Parquet has the index last
        ids = set(body.iloc[:, place].str.strip()) - {""}
        others = {*names[:place], *names[place + 1 :]}
        if len(ids) > 1 and ids == others and not re.fullmatch(NUMBER, names[place]):
            corner = distinct_headers(names)[place]  # its number may be an item's id
            settings = source.settings.updated(header="1", columns={"item_id": corner})
            return labelled(grid, MATRIX, settings, source.account)
    return None


def cells_as_rows(matrix: Table) -> Table:
    matrix = matrix.once_each(["item_id"])
    neighbours = matrix.others
    matrix.account.use(neighbours)
    matrix.account.tell(_("It is a matrix: each row has one item's similarity to the others."))
    scores = np.column_stack([matrix.numbers(name, required=False) for name in neighbours])
    rows, places = np.nonzero(~np.isnan(scores))
    frame = matrix.frame[["item_id"]].take(rows)
    frame["similar_id"] = pd.array(neighbours, dtype="str").take(places)
    frame["score"] = scores[rows, places]
    doubt_distances(matrix, frame)
    is_empty = pd.Series(~matrix.frame.index.isin(frame.index))
    matrix = matrix.without(is_empty, _("no score"))
    return replace(matrix, frame=frame)


def doubt_distances(matrix: Table, pairs: pd.DataFrame) -> None:
    """Models that only blank their diagonal have as low a score elsewhere, as a rule."""
    is_own = pairs["item_id"] == pairs["similar_id"]
    if pairs["score"][is_own].max() < pairs["score"][~is_own].min():
        text = _(
            "%(file)s: each item is least similar to itself. If these are distances, make them "
            "negative, or the farthest items will come first."
        )
        matrix.account.doubt(text % {"file": matrix.name})
