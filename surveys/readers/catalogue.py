"""Reads what items are, from a catalogue or from lists that carry titles."""

import html
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from blindtaste.core.errors import some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.account import MOST_COLUMNS_NAMED, rows_named
from blindtaste.core.tables.columns import unspaced
from blindtaste.core.tables.frugal import mapped, repeats
from blindtaste.core.tables.packed import listed, mostly_bracketed
from blindtaste.core.tables.reading import read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import NO_VALUE, ROWS_SAMPLED, Table
from surveys.readers.categories import badges_of, categories_of, names_in
from surveys.readers.headerless import MOVIELENS_GENRES
from surveys.readers.layouts import CATALOGUE, DETAILS

WEB_ADDRESS = r"https?://\S"
OTHER_ADDRESS = r"[a-z]{2,}:"  # such as javascript: or file:
FILE_NAME = r"[^:]+\.[A-Za-z][A-Za-z0-9]{1,4}"
MEDIA_COLUMNS = ["image", "audio", "video"]
# Only with its semicolon, so that “R&D” and “?a=1&copy=2” are left alone.
HTML_ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});"
SHOWN_TEXTS = [*DETAILS, "explanation", "context", "row"]
LISTS_JOINED_BY = {"subtitle": ", ", "description": " ", "image": None}  # None: only the first
STORED_AS_THEY_ARE = ["year", "popularity", "description", *MEDIA_COLUMNS, "link", "text"]
FLAGS = {"true", "false", "0", "1", ""}
MOST_FURTHER_COLUMNS = 100
LONGEST_FURTHER_CELL = 1000
LONGEST_FURTHER_HEADER = 100  # it is stored with every item


def read_catalogue(source: Source) -> Table:
    return checked_catalogue(read_table(source, CATALOGUE))


def checked_catalogue(table: Table) -> Table:
    table.ids("item_id")
    if repeats(table.frame[["item_id"]]).any():
        table = table.without(
            repeats(table.frame[list(table.headers)]), _("repeats an earlier row")
        )
        table = table.once_each(["item_id"])
    if all(genre in table for genre in MOVIELENS_GENRES):
        table = with_genres_as_categories(table)
    return as_shown(table.without_mistaken_numbers("popularity"))


def with_genres_as_categories(table: Table) -> Table:
    """Turns MovieLens 100K's column per genre into one column of names."""

    def joined(flags: pd.Series) -> str:
        return "|".join(flags.index[flags]) + "|"

    real_genres = [genre for genre in MOVIELENS_GENRES if genre != "unknown"]
    table.account.use(real_genres)
    has_genre = table.frame[real_genres] == "1"
    frame = table.frame.drop(columns=list(MOVIELENS_GENRES))
    return replace(table, frame=frame.assign(categories=has_genre.apply(joined, axis=1)))


def as_shown(table: Table) -> Table:
    """With the items' details as participants should read them."""
    for column, separator in LISTS_JOINED_BY.items():
        if column in table:
            table = without_brackets(table, column, separator)
    for column in SHOWN_TEXTS:
        if column in table:
            table = without_entities(table, column)
    if "year" in table:
        years = table.frame["year"]
        table = table.changed(
            "year", years.mask(years.isin(NO_VALUE), ""), _("no value made empty")
        )
        # pandas saves a column of years that has gaps as 1999.0.
        table = table.changed("year", table.frame["year"].str.removesuffix(".0"), _("“.0” removed"))
    if "badges" in table and table.frame["badges"].str.lower().isin(FLAGS).all():
        table = table.without_role("badges")
    refuse_unsafe_images(table)
    for column in [*MEDIA_COLUMNS, "link"]:
        if column in table:
            table = with_only_addresses(table, column)
    return table


def without_brackets(table: Table, column: str, separator: str | None) -> Table:
    """A book's authors may be a list, which nobody should have to read as JSON."""
    cells = table.frame[column]
    if not mostly_bracketed(cells.head(ROWS_SAMPLED)):
        return table

    def joined(cell: str) -> str:
        names = list(names_in(listed(cell)))
        return "".join(names[:1]) if separator is None else separator.join(names)

    return table.changed(column, mapped(cells, joined), _("taken out of its brackets"))


def without_entities(table: Table, column: str) -> Table:
    """Text that was taken from web pages has &amp; for &. Our pages escape it again."""
    cells = table.frame[column]
    if not cells.str.contains(HTML_ENTITY).any():
        return table
    return table.changed(
        column, mapped(cells, decoded_text), _("HTML entities such as &amp; decoded")
    )


def decoded_text(text: str) -> str:
    return re.sub(HTML_ENTITY, lambda entity: html.unescape(entity[0]), text).strip()


def refuse_unsafe_images(table: Table) -> None:
    is_stated = "image" in table.settings.columns or table.header_of("image") == "image"
    if "image" in table and is_stated:
        images = table.frame["image"]
        unsafe = ~images.str.match(WEB_ADDRESS) & images.str.match(OTHER_ADDRESS)
        table.refuse(unsafe, "image", _("“%(value)s” is not an http(s) address."))


def with_only_addresses(table: Table, column: str) -> Table:
    """Media may also be files' names. A column with neither, as TMDB's `video`, has no role."""
    cells = table.frame[column]
    usable = cells.str.match(WEB_ADDRESS)
    change = _("no http(s) address, so left empty")
    if column in MEDIA_COLUMNS:
        usable |= cells.str.fullmatch(FILE_NAME)
        change = _("no http(s) address or file name, so left empty")
    if not usable.any():
        return table.without_role(column)
    return table.changed(column, cells.where(usable, ""), change)


def has_image_addresses(table: Table) -> bool:
    return "image" in table and bool(table.frame["image"].str.match(WEB_ADDRESS).any())


def names_files(table: Table) -> bool:
    columns = [table.frame[column] for column in MEDIA_COLUMNS if column in table]
    return any(cells.str.fullmatch(FILE_NAME).any() for cells in columns)


def further_columns(table: Table) -> list[str]:
    """Those that have no role, and that no reader has added."""
    return [column for column in table.others if column not in table.account.roles]


def with_further_columns(table: Table) -> Table:
    """Of the columns that have no role, only those that `show` and `patterns` can name."""
    by_name: dict[str, str] = {}
    for column in further_columns(table):
        header = table.header_of(column)
        longest_cell = table.frame[column].str.len().max()
        if 0 < longest_cell <= LONGEST_FURTHER_CELL and len(header) <= LONGEST_FURTHER_HEADER:
            by_name.setdefault(unspaced(header), column)
    kept = list(by_name.values())[:MOST_FURTHER_COLUMNS]
    unused = [column for column in further_columns(table) if column not in kept]
    table = replace(table, frame=table.frame.drop(columns=unused))
    for column in kept:
        table = without_entities(without_brackets(table, column, ", "), column)
        table = with_whole_numbers(with_gaps_empty(table, column), column)
    if headers := list(map(table.header_of, kept)):
        table.account.use(headers)
        text = _("Kept, and shown only if the study names them: %(names)s.")
        table.account.tell(text % {"names": some(headers, MOST_COLUMNS_NAMED)})
    return table


def with_gaps_empty(table: Table, column: str) -> Table:
    """Among prices or other amounts, R's NA is no value. Among words it may be Namibia."""
    cells = table.frame[column]
    is_gap = cells.isin(NO_VALUE)
    if not cells[~is_gap].str.contains("[0-9]").all():
        return table
    return table.changed(column, cells.mask(is_gap, ""), _("no value made empty"))


def with_whole_numbers(table: Table, column: str) -> Table:
    """pandas saves another site's ids as 862.0 if some are missing, and an address needs 862."""
    cells = table.frame[column]
    if not ((cells == "").any() and cells.str.fullmatch(r"([0-9]+\.0)?").all()):
        return table
    return table.changed(column, cells.str.removesuffix(".0"), _("“.0” removed"))


def item_details(table: Table) -> pd.DataFrame:
    """One row per item, under the names of the fields that the file fills."""
    doubt_words_for_nothing(table)
    table = first_row_of_each_item(table)
    items = pd.DataFrame(
        {
            "key": table.frame["item_id"],
            "number": browsing_numbers(table),
            "title": table.frame["title"],
            "subtitle": subtitles_with_years(table),
            **{
                column: table.frame[column]
                for column in STORED_AS_THEY_ARE
                if column in table.headers
            },
        }
    )
    items["categories"] = categories_of(table)
    if "badges" in table:
        items["badges"] = badges_of(table)
    if "text" in table:
        items["has_text"] = items["text"] != ""
    return items


def further_cells(table: Table) -> pd.DataFrame:
    """A row for each of `item_details`, with the columns that have no role."""
    columns = further_columns(table)
    cells = table.frame[columns]
    if columns and (seen_before := repeats(table.frame[["item_id"]])).any():
        cells = cells[~seen_before]
    names = [unspaced(table.header_of(column)) for column in columns]
    return cells.set_axis(names, axis=1)


def browsing_numbers(table: Table) -> np.ndarray:
    """From 0: the most popular first where the file says, else as in the file."""
    if "popularity" not in table.headers:  # in a file of lists, it is a column like any other
        return np.arange(len(table))
    popularity = table.numbers("popularity", required=False).reset_index(drop=True)
    most_popular_first = popularity.sort_values(ascending=False, kind="stable")
    return np.argsort(most_popular_first.index.to_numpy())


def doubt_words_for_nothing(table: Table) -> None:
    """They stay, since a band may be called NA. But R writes that for no value too."""
    for column in ["subtitle", "categories", "description", "explanation", "text", "badges", "row"]:
        if column not in table:
            continue
        cells = table.frame[column]
        suspect = cells[cells.isin(NO_VALUE) & (cells != "")]
        if len(suspect):
            text = _("%(file)s: participants will read “%(value)s” from “%(column)s” (%(rows)s).")
            values = {
                "file": table.name,
                "value": suspect.iloc[0],
                "column": table.header_of(column),
                "rows": rows_named(suspect.index.unique()),
            }
            table.account.doubt(text % values)


def first_row_of_each_item(table: Table) -> Table:
    """A file of lists repeats its items, and must give each the same title every time."""
    table.filled("title")
    seen_before = repeats(table.frame[["item_id"]])
    if not seen_before.any():
        return table
    for column in [column for column in [*DETAILS, *further_columns(table)] if column in table]:
        differs = seen_before & ~repeats(table.frame[["item_id", column]])
        if column == "title":
            cause = _("item “%(value)s” has another title in an earlier row.")
            table.refuse(differs, "item_id", cause)
        change = _("taken from the item's first row")
        table.account.note_change(table.header_of(column), table.frame.index[differs], change)
    return table.only(~seen_before)


def subtitles_with_years(table: Table) -> pd.Series:
    subtitles = table.optional("subtitle")
    years = table.optional("year")
    has_both = (subtitles != "") & (years != "")
    return (subtitles + years).mask(has_both, subtitles + " · " + years)
