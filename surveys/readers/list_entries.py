"""What the entries of a list in one cell stand for."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from blindtaste.core.tables.grid import cell_text
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.numerals import NUMBER
from blindtaste.core.tables.packed import listed
from blindtaste.core.tables.table import NO_VALUE
from surveys.readers.layouts import LIST_KEYS

ITEM_AND_SCORE = re.compile(r"(\S+):(-?[0-9]*\.[0-9]+)")  # as Mahout writes it
DECIMAL = re.compile(r"-?[0-9]*\.[0-9]+")
UNREADABLE = "\N{OBJECT REPLACEMENT CHARACTER}"  # stands for an entry until its row is known

Record = dict[str, object]  # an item's cells, by role


def in_brackets(cell: str, is_ranking: bool) -> list[object]:
    """In a ranking, numbers that only count 1, 2, 3 are places. Among ratings they are not."""
    if cell in NO_VALUE:
        return []
    entries = listed(cell)
    if isinstance(entries, dict):
        pairs = [(cell_text(key), cell_text(value)) for key, value in entries.items()]
        items = without_places(pairs) if is_ranking else None
        return items or [Scored(*pair) for pair in pairs]
    if not entries or not all(isinstance(entry, list | tuple) for entry in entries):
        return entries
    rows = [tuple(map(cell_text, entry)) for entry in entries if isinstance(entry, list | tuple)]
    if is_ranking and len(rows) == 1 and not any(map(DECIMAL.fullmatch, rows[0])):
        return list(rows[0])  # a batch of one list, as a model returns it
    return (without_places(rows) if is_ranking else None) or list(rows)


def without_places(pairs: Sequence[tuple[str, ...]]) -> list[object] | None:
    """The other side of pairs of which one side counts up, and neither is a score."""
    if len(pairs) < 2 or any(len(pair) != 2 or any(map(DECIMAL.fullmatch, pair)) for pair in pairs):
        return None
    counts = [[str(first + step) for step in range(len(pairs))] for first in (0, 1)]
    firsts, seconds = map(list, zip(*pairs, strict=True))
    if seconds in counts:
        return list(firsts)
    return list(seconds) if firsts in counts else None


class Scored(NamedTuple):
    """An entry of a map from items to scores, whose order means nothing."""

    item: object
    score: object


class Records:
    """An entry is an item, an item with its number, or an object with named fields."""

    def __init__(self, column: str, layout: Layout) -> None:
        self.column = column
        self.layout = layout
        self.number_role = "score" if "score" in layout.aliases else "rating"
        self.roles: dict[tuple[str, ...], dict[str, int]] = {}  # by an object's names
        self.dropped_numbers = False
        self.unused_fields: set[str] = set()

    def of(self, entry: object) -> Record:
        if isinstance(entry, dict):
            return self.of_object(entry)
        if isinstance(entry, Scored):
            return {self.column: entry.item, self.number_role: entry.score}
        if isinstance(entry, str) and (parts := ITEM_AND_SCORE.fullmatch(entry)):
            return self.of_tuple(parts.groups())
        if isinstance(entry, tuple):
            return self.of_tuple(entry)
        return {self.column: UNREADABLE if isinstance(entry, list) else entry}

    def of_tuple(self, parts: tuple[str, ...]) -> Record:
        """An item, then perhaps its title, and a number that is last or has a point."""
        rest = list(parts)
        decimals = [part for part in rest if DECIMAL.fullmatch(part)]
        numbers = decimals or [part for part in rest[1:][-1:] if re.fullmatch(NUMBER, part)]
        record: Record = {}
        if numbers:
            rest.remove(numbers[-1])
            if self.number_role == "rating":
                record = {"rating": numbers[-1]}
            else:  # a list is in its order already, and its numbers might be distances
                self.dropped_numbers = True
        has_title = len(rest) == 2 and not re.fullmatch(NUMBER, rest[1])
        if has_title and self.column == "item_id" and "title" in self.layout.aliases:
            return {"item_id": rest[0], "title": rest[1]}
        return record | {self.column: rest[0] if len(rest) == 1 else UNREADABLE}

    def of_object(self, fields: dict[Hashable, object]) -> Record:
        names = tuple(map(str, fields))
        if names not in self.roles:
            matched = self.layout.match(names)
            own = {role: position for role, position in matched.items() if role not in LIST_KEYS}
            self.roles[names] = own
            self.unused_fields |= set(names) - {names[position] for position in own.values()}
        cells = list(fields.values())
        return {role: cells[position] for role, position in self.roles[names].items()}
