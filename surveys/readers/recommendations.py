"""Reads recommendation lists as toolkits save them. No Django."""

from collections.abc import Collection
from dataclasses import replace

from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.reading import read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table
from surveys.readers.layouts import LISTS
from surveys.readers.ranking import ranked

MOST_ALGORITHMS = 100
LONGEST_ALGORITHM_NAME = 100
LONGEST_PLAUSIBLE_LIST = 1000
COLUMNS_ONLY_OF_LISTS = ["user_id", "rank", "algorithm", "round", "context"]


def read_lists(source: Source) -> dict[str, Table]:
    return by_algorithm(read_table(source, LISTS), source.stem)


def by_algorithm(table: Table, default_name: str) -> dict[str, Table]:
    """Each algorithm's rows, in the order of showing."""
    if "algorithm" not in table:
        return {default_name: ranked(table)}
    names = table.names("algorithm")
    too_long = names.str.len() > LONGEST_ALGORITHM_NAME
    table.refuse(too_long, "algorithm", _("“%(column)s” is longer than 100 characters."))
    algorithms = names.unique()
    if len(algorithms) > MOST_ALGORITHMS:
        text = _("%(file)s names more than 100 algorithms: %(names)s.")
        raise Refusal(text % {"file": table.name, "names": some(algorithms)})
    return {algorithm: ranked(table.only(names == algorithm)) for algorithm in algorithms}


def require_known(table: Table, known: Collection[str]) -> None:
    """Refuses lists with an item outside the catalogue, naming the first such row of the file."""
    in_file_order = replace(table, frame=table.frame[["item_id"]].sort_index())
    unknown = ~in_file_order.frame["item_id"].isin(known)
    in_file_order.refuse(unknown, "item_id", _("item “%(value)s” is not in the catalogue."))


def is_catalogue(table: Table) -> bool:
    """Whether a file that was read as lists is more likely a catalogue.

    It then has ids and titles with no user, rank or algorithm, and more than any study could show.
    """
    if any(column in table.headers for column in COLUMNS_ONLY_OF_LISTS):
        return False
    has_ids_and_titles = "item_id" in table.headers and "title" in table.headers
    return has_ids_and_titles and len(table) > LONGEST_PLAUSIBLE_LIST


def order_doubts(table: Table) -> list[str]:
    """Names the numeric columns that may have been meant as the rank or the score."""
    if "rank" in table or "score" in table:
        return []
    unread = table.unread_numbers()
    if not unread:
        return []
    text = _("%(file)s has no rank or score, so its order is kept. Not used: %(columns)s.")
    return [text % {"file": table.name, "columns": some(unread)}]
