"""Reads recommendation lists as toolkits save them. No Django."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.formats import workbook
from blindtaste.core.tables.frugal import among
from blindtaste.core.tables.reading import read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import ROWS_SAMPLED, Table
from surveys.readers.catalogue import as_shown
from surveys.readers.headerless import TREC_RANK
from surveys.readers.layouts import ATTACHMENTS, LISTS, MAY_BE_PERSONAL
from surveys.readers.ranking import ranked
from surveys.readers.rows import without_row_numbers
from surveys.readers.shapes import check_no_unknown_owner, with_a_row_per_item

MOST_ALGORITHMS = 100
LONGEST_ALGORITHM_NAME = 100
LONGEST_PLAUSIBLE_LIST = 1000
COLUMNS_ONLY_OF_LISTS = ["user_id", "rank", "algorithm", "round", "context"]


def read_lists(source: Source, known_ids: Collection[str] = ()) -> dict[str, Table]:
    """`known_ids` are the items of the other files, by which a list with only titles goes."""
    return by_algorithm(read_table(source, LISTS), default_name(source), known_ids)


def default_name(source: Source) -> str:
    """Whose rows these are, if no column says."""
    return source.settings.sheet or source.stem


def sheets_of(source: Source) -> list[Source]:
    """A workbook may have a sheet per algorithm. Any other file is its own only part."""
    if not sheets_to_choose_from(source):
        return [source]
    sheets = workbook.sheets_that_fit(source, LISTS)
    return [source.at_sheet(sheet) for sheet in sheets] if len(sheets) > 1 else [source]


def sheets_for(source: Source, algorithms: list[str]) -> dict[Source, list[str]]:
    """The algorithms by where their lists are: in the sheet of their name, or else in the file."""
    sheets = sheets_to_choose_from(source)
    by_part = defaultdict(list)
    for algorithm in algorithms:
        sheet = workbook.sheet_named(algorithm, sheets)
        by_part[source.at_sheet(sheet) if sheet else source].append(algorithm)
    return by_part


def sheets_to_choose_from(source: Source) -> list[str]:
    sheets = [] if source.settings.sheet else workbook.sheets_in(source)
    return sheets if len(sheets) > 1 else []


def by_algorithm(
    table: Table, default_name: str, known_ids: Collection[str] = ()
) -> dict[str, Table]:
    """Each algorithm's rows, in the order of showing."""
    table = with_a_row_per_item(without_row_numbers(table), LISTS)
    table = table.without_mistaken_numbers("rank", "score")
    table = without_mistaken_title(table)
    check_no_unknown_owner(table)
    table = as_shown(table)
    tell_order(table)
    table = without_unused_columns(table)
    if "algorithm" not in table:
        return {default_name: ranked(table, known_ids)}
    names = table.names("algorithm")
    too_long = names.str.len() > LONGEST_ALGORITHM_NAME
    table.refuse(too_long, "algorithm", _("“%(column)s” is longer than 100 characters."))
    algorithms = names.unique()
    if len(algorithms) > MOST_ALGORITHMS:
        text = _("%(file)s names more than 100 algorithms: %(names)s.")
        raise Refusal(text % {"file": table.name, "names": some(algorithms)})
    return {name: ranked(table.only(names == name), known_ids) for name in algorithms}


def without_unused_columns(table: Table) -> Table:
    """They may be most of the file. In personal lists they may be about the person, too."""
    if "title" not in table:  # then the catalogue describes the items
        for role in ATTACHMENTS:
            table = table.without_role(role)
    elif "user_id" not in table:
        return table
    for role in MAY_BE_PERSONAL:
        if role not in table.settings.columns:
            table = table.without_role(role)
    unused = [column for column in table.others if column != TREC_RANK]
    return replace(table, frame=table.frame.drop(columns=unused))


def without_mistaken_title(table: Table) -> Table:
    """Beside ids, a `dataset_name` or a `job_title` shows by its cells that it names no item."""
    if "item_id" not in table or "title" not in table or "title" in table.settings.columns:
        return table
    if LISTS.named([table.header_of("title")], {}):
        return table
    pairs = table.frame[["item_id", "title"]].head(ROWS_SAMPLED).drop_duplicates()
    has_one_each = pairs["item_id"].is_unique and 2 * pairs["title"].nunique() > len(pairs)
    return table if has_one_each else table.without_role("title")


def require_known(table: Table, known: Collection[str]) -> None:
    """Refuses lists with an item outside the catalogue, naming the first such row of the file."""
    in_file_order = replace(table, frame=table.frame[["item_id"]].sort_index(kind="stable"))
    unknown = ~among(in_file_order.frame["item_id"], known)
    in_file_order.refuse(unknown, "item_id", _("item “%(value)s” is not in the catalogue."))


def is_catalogue(table: Table) -> bool:
    """Whether a file that was read as lists is more likely a catalogue.

    It then has ids and titles with no user, rank or algorithm, and more than any study could show.
    """
    if any(column in table.headers for column in COLUMNS_ONLY_OF_LISTS):
        return False
    has_ids_and_titles = "item_id" in table.headers and "title" in table.headers
    return has_ids_and_titles and len(table) > LONGEST_PLAUSIBLE_LIST


def tell_order(table: Table) -> None:
    """Where the file's order decides, a numeric column may have been meant to."""
    if "rank" in table:
        table.account.tell(_("Ordered by rank."))
    elif "score" in table:
        table.account.tell(_("Ordered by score, highest first."))
    elif unread := table.unread_numbers():
        text = _("%(file)s has no rank or score, so its order is kept. Not used: %(columns)s.")
        table.account.doubt(text % {"file": table.name, "columns": some(unread)})
    else:
        table.account.tell(_("Ordered as in the file."))
