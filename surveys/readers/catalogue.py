"""Reads what items are, from a catalogue or from lists that carry titles."""

from dataclasses import replace

import pandas as pd

from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.reading import read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import NO_VALUE, Table
from surveys.readers.layouts import CATALOGUE, MOVIELENS_GENRES

NO_CATEGORY = {"", "(no genres listed)"}
# As Python prints a list, ['Comedy', 'Drama'], or an array, ['Comedy' 'Drama'].
PRINTED_LIST = r"""\[(['"].*['"])?\]"""
BETWEEN_PRINTED_NAMES = r"""['"],?\s+['"]"""
WEB_ADDRESS = r"https?://\S"


def read_catalogue(source: Source) -> Table:
    return checked_catalogue(read_table(source, CATALOGUE))


def checked_catalogue(table: Table) -> Table:
    table.ids("item_id")
    table.unique(["item_id"])
    if all(genre in table for genre in MOVIELENS_GENRES):
        return with_genres_as_categories(table)
    return table


def with_genres_as_categories(table: Table) -> Table:
    """Turns MovieLens 100K's column per genre into one column of names."""

    def joined(flags: pd.Series) -> str:
        return "|".join(flags.index[flags]) + "|"

    real_genres = [genre for genre in MOVIELENS_GENRES if genre != "unknown"]
    has_genre = table.frame[real_genres] == "1"
    frame = table.frame.drop(columns=list(MOVIELENS_GENRES))
    return replace(table, frame=frame.assign(categories=has_genre.apply(joined, axis=1)))


def categories_of(table: Table) -> list[list[str]]:
    """The names in each row."""
    cells = unprinted(table.optional("categories"))
    separator = category_separator(cells)
    categories = []
    for cell in cells:
        names = map(str.strip, cell.split(separator))
        categories.append([name for name in names if name not in NO_CATEGORY])
    return categories


def unprinted(cells: pd.Series) -> pd.Series:
    """Rewrites each cell such as ['Comedy', 'Drama'] as Comedy|Drama|."""
    with_bars = cells.str.replace(BETWEEN_PRINTED_NAMES, "|", regex=True)
    bare = with_bars.str.strip("[]").str.strip("'\"")
    # The last bar settles the separator, even if no item has two categories.
    return cells.mask(cells.str.fullmatch(PRINTED_LIST), bare + "|")


def category_separator(cells: pd.Series) -> str:
    """One for the whole file. A comma is the last resort, since a name may have one in it."""
    for mark in ("|", ";"):
        if cells.str.contains(mark, regex=False).any():
            return mark
    return ","


def item_details(table: Table) -> pd.DataFrame:
    """One row per item, most popular first where the file says."""
    table = first_row_of_each_item(table)
    images = optional_value(table, "image")
    not_an_address = (images != "") & ~images.str.match(WEB_ADDRESS)
    table.refuse(not_an_address, "image", _("“%(value)s” is not an http(s) address."))
    items = pd.DataFrame(
        {
            "key": table.frame["item_id"],
            "title": table.frame["title"],
            "subtitle": subtitles_with_years(table),
            "categories": categories_of(table),
            "description": table.optional("description"),
            "image": images,
        }
    )
    if "popularity" not in table:
        return items
    popularity = table.numbers("popularity", required=False)
    most_popular_first = popularity.sort_values(ascending=False, kind="stable")
    return items.loc[most_popular_first.index]


def first_row_of_each_item(table: Table) -> Table:
    """A file of lists repeats its items, and must give each the same title every time."""
    table.filled("title")
    seen_before = table.frame["item_id"].duplicated()
    retitled = seen_before & ~table.frame.duplicated(["item_id", "title"])
    table.refuse(retitled, "item_id", _("item “%(value)s” has another title in an earlier row."))
    return table.only(~seen_before)


def optional_value(table: Table, column: str) -> pd.Series:
    """An optional column, with NA, null and the like made blank."""
    cells = table.optional(column)
    return cells.mask(cells.isin(NO_VALUE), "")


def subtitles_with_years(table: Table) -> pd.Series:
    subtitles = table.optional("subtitle")
    years = optional_value(table, "year")
    has_both = (subtitles != "") & (years != "")
    separators = has_both.map({True: " · ", False: ""})
    # pandas saves a column of years that has gaps as 1999.0.
    return subtitles + separators + years.str.removesuffix(".0")
