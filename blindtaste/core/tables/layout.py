"""What a kind of file holds, and which of a file's columns is taken for each part of it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, starmap, zip_longest

from blindtaste.core.tables.columns import plain, words
from blindtaste.core.tables.guesses import Guess

TRAILING_BRACKETS = re.compile(r"[(（\[][^(（\[]*[)）\]]\s*$")
ORDINAL = re.compile(r"[0-9]+(st|nd|rd|th)?")
LONGEST_HEADER_GUESSED = 60
MORE = "…"  # last among a shape's names: any number of further columns may follow
ID_AND_TITLE = {"item_id", "title"}  # the only two roles that one column can have

Rows = Sequence[Sequence[str]]
Positions = dict[str, int]  # of the columns, from 0, by role


def all_rows_fit(rows: Rows, patterns: Sequence[str]) -> bool:
    """Whether each cell fits its column's pattern. A short row ends in empty cells."""
    return all(
        len(row) <= len(patterns)
        and all(starmap(re.fullmatch, zip_longest(patterns, row, fillvalue="")))
        for row in rows
    )


def no_shape(rows: Rows) -> Sequence[str] | None:
    return None


@dataclass(frozen=True)
class Layout:
    """A role is our name for a column, such as `item_id`."""

    name: str  # of the kind of file. Among several sheets that fit, the one of this name is read.
    aliases: Mapping[str, Sequence[str]]  # for each role, in order of preference
    required: Sequence[Sequence[str]]  # one role of each group
    guesses: Sequence[Guess] = ()  # for the roles that no alias fills, in order of preference
    # Given the first rows, the columns' names if they are of a shape that has no header.
    headerless: Callable[[Rows], Sequence[str] | None] = no_shape
    # A role that a column with any header can be taken for, if its first cells fit the pattern.
    by_content: tuple[str, str] | None = None
    # Roles that take only a column which no other wants: a `video` may well be the item.
    modest: Sequence[str] = ()

    @cached_property
    def plain_aliases(self) -> dict[str, list[str]]:
        return {role: list(map(plain, [role, *names])) for role, names in self.aliases.items()}

    @cached_property
    def known(self) -> set[str]:
        """Every role and alias, in its plain form."""
        return set(chain.from_iterable(self.plain_aliases.values()))

    def match(self, headers: Sequence[str], chosen: Mapping[str, str] | None = None) -> Positions:
        """What the user has `chosen` comes first, then aliases, then guesses."""
        chosen = chosen or {}
        positions = self.named(headers, chosen)
        for guess in self.guesses:
            if guess.role not in positions and guess.role not in chosen:
                self._try(guess, headers, positions, chosen)
        positions = self._with_item_by_elimination(headers, positions, chosen)
        if self.missing(positions):
            return positions
        return self._with_aliases(self.modest, headers, positions, chosen)

    def named(self, headers: Sequence[str], chosen: Mapping[str, str]) -> Positions:
        """The roles that need no guess."""
        positions: Positions = {}
        for role, header in chosen.items():
            position = position_of(header, headers)
            if position is not None:
                positions[role] = position
        roles = [role for role in self.aliases if role not in self.modest]
        return self._with_aliases(roles, headers, positions, chosen)

    def _with_aliases(
        self,
        roles: Sequence[str],
        headers: Sequence[str],
        earlier: Positions,
        chosen: Mapping[str, str],
    ) -> Positions:
        positions = dict(earlier)
        names = self._plain_names(headers)
        for role in roles:
            places = (names.index(alias) for alias in self.plain_aliases[role] if alias in names)
            free = [place for place in places if place not in taken(positions, role, chosen)]
            if free and role not in chosen:
                positions[role] = free[0]
        return positions

    def with_role_by_content(self, positions: Positions, rows: Rows) -> Positions:
        """The last resort, for a needed column whose header says nothing that we know."""
        if not (self.by_content and self.missing(positions) and rows):
            return positions
        role, pattern = self.by_content
        columns = enumerate(zip(*rows, strict=True))
        fitting = [
            position
            for position, cells in columns
            if position not in positions.values()
            and all(re.fullmatch(pattern, cell.strip()) for cell in cells)
        ]
        return positions | {role: fitting[0]} if len(fitting) == 1 else positions

    def missing(self, found: Iterable[str]) -> list[Sequence[str]]:
        """The required groups of which no role was found."""
        present = set(found)
        return [group for group in self.required if present.isdisjoint(group)]

    def fits(self, headers: Sequence[str], chosen: Mapping[str, str] | None = None) -> bool:
        """Whether a table with these headers has all that is needed."""
        positions = self.match(headers, chosen)
        return bool(positions) and not self.missing(positions)

    def _try(
        self, guess: Guess, headers: Sequence[str], positions: Positions, chosen: Mapping[str, str]
    ) -> None:
        is_needed = any(guess.role in group for group in self.missing(positions))
        if guess.if_needed and not is_needed:
            return
        in_use = taken(positions, guess.role, chosen) - {positions.get(guess.instead_of)}
        fitting = [
            position
            for position, header in enumerate(headers)
            if position not in in_use
            and len(header) <= LONGEST_HEADER_GUESSED
            and guess.fits(words(header))
            and (not guess.if_in_a_run or is_in_a_run(header, headers))
        ]
        if len(fitting) == 1 or (fitting and not guess.if_alone):
            if positions.get(guess.instead_of) == fitting[0]:
                del positions[guess.instead_of]
            positions[guess.role] = fitting[0]

    def _with_item_by_elimination(
        self, headers: Sequence[str], positions: Positions, chosen: Mapping[str, str]
    ) -> Positions:
        """Beside a user and a rank or rating, the only other column can only be the item."""
        lacks_item = any("item_id" in group for group in self.missing(positions))
        has_the_rest = "user_id" in positions and positions.keys() & {"rank", "score", "rating"}
        free = set(range(len(headers))) - set(positions.values())
        if lacks_item and has_the_rest and len(free) == 1 and "item_id" not in chosen:
            return positions | {"item_id": free.pop()}
        return positions

    def _plain_names(self, headers: Sequence[str]) -> list[str]:
        """“Rating (1-5)” is the rating, unless there is a plain one too.

        Where several headers differ only in their brackets, as a grid's do, none is shortened.
        """
        full_names = [plain(header) for header in headers]
        short_names = [plain(TRAILING_BRACKETS.sub("", header)) for header in headers]
        names = []
        for full_name, short_name in zip(full_names, short_names, strict=True):
            only_short_is_known = short_name in self.known and full_name not in self.known
            if only_short_is_known and short_names.count(short_name) == 1:
                names.append(short_name)
            else:
                names.append(full_name)
        return names


def is_in_a_run(header: str, headers: Sequence[str]) -> bool:
    stem = ORDINAL.sub("#", header)
    return sum(ORDINAL.sub("#", other) == stem for other in headers) > 1


def taken(positions: Positions, role: str, chosen: Mapping[str, str]) -> set[int]:
    """The columns that this role cannot have. Titles that are chosen as ids are titles still."""
    shared = {"item_id"} if role == "title" and "item_id" in chosen else set()
    return {position for other, position in positions.items() if other not in shared}


def position_of(wanted: str, headers: Sequence[str]) -> int | None:
    """Of the column that a user names by its header, or by its number from 1."""
    if not wanted:
        return None
    if wanted in headers:
        return headers.index(wanted)
    names = [plain(header) for header in headers]
    if plain(wanted) and plain(wanted) in names:
        return names.index(plain(wanted))
    numbers = [str(number) for number in range(1, len(headers) + 1)]
    return numbers.index(wanted) if wanted in numbers else None
