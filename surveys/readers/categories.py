"""An item's categories, however they are written into one cell."""

import re
from collections.abc import Iterable, Iterator

import pandas as pd

from blindtaste.core.errors import shortened
from blindtaste.core.file_settings import SEPARATORS
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.grid import cell_text
from blindtaste.core.tables.packed import listed, mostly_bracketed
from blindtaste.core.tables.table import Table
from surveys.readers.headerless import MOVIELENS_GENRES

NO_CATEGORY = {"", "(no genres listed)"}
# One for the whole file: the first that any cell has. A name may have a later one in it.
MARKS = [r"\|", "[;；]", "[,，、]", "/"]
MARKS_OF_BADGES = [*MARKS[:2], ",(?![0-9]{3})|[，、]"]  # not in “1,000 sold” or “4.5/5”
CHINESE = r"[\u3400-\u9fff]"
BETWEEN_CHINESE_WORDS = rf"(?<={CHINESE})\s+(?={CHINESE})"
NAME_OF_TWO_WORDS = "Science Fiction|TV Movie|Film Noir"
GENRE = "|".join([*MOVIELENS_GENRES, NAME_OF_TWO_WORDS, "Children|Family|History|Music|Foreign"])
SEVERAL_GENRES = rf"({GENRE})( ({GENRE}))+"
WORD = re.compile(rf"{NAME_OF_TWO_WORDS}|\S+", re.IGNORECASE)
FEWEST_CELLS_PER_WORD = 2


def categories_of(table: Table) -> list[list[str]]:
    return names_by_row(table, "categories", _("Categories, for example: %(names)s."))


def badges_of(table: Table) -> list[list[str]]:
    return names_by_row(table, "badges", _("Badges, for example: %(names)s."))


def names_by_row(table: Table, column: str, example: str) -> list[list[str]]:
    """Rows with the same cell share one list."""
    places, cells = pd.factorize(table.optional(column))
    cells = pd.Series(cells, dtype="str")
    names = [
        [name for name in map(str.strip, own) if name not in NO_CATEGORY]
        for own in split(table, column, cells)
    ]
    if longest := max(names, key=len, default=None):
        table.account.tell(example % {"names": shortened(" · ".join(longest))})
    return [names[place] for place in places]


def split(table: Table, column: str, cells: pd.Series) -> Iterator[Iterable[str]]:
    """`cells` are the different ones."""
    stated = table.settings.inner_separator
    if mostly_bracketed(cells):
        return (names_in(listed(cell)) for cell in cells)
    if stated:
        return (cell.split(SEPARATORS[stated]) if SEPARATORS[stated] else [cell] for cell in cells)
    marks = MARKS_OF_BADGES if column == "badges" else MARKS
    mark = next((mark for mark in marks if cells.str.contains(mark).any()), None)
    if mark in {None, "/"} and column == "categories" and splits_at_spaces(table, cells):
        return (WORD.findall(cell.replace(" / ", " ")) for cell in cells)
    separator = re.compile(f"{mark}|{BETWEEN_CHINESE_WORDS}" if mark else BETWEEN_CHINESE_WORDS)
    return map(separator.split, cells)


def names_in(value: object) -> Iterator[str]:
    """Of a list of names, of lists of them, or of objects such as {"id": 1, "name": "Drama"}."""
    if isinstance(value, dict):
        named = [value[key] for key in value if str(key).lower() in {"name", "title", "label"}]
        yield from names_in(named[:1] or list(value.values()))
    elif isinstance(value, list | tuple):
        for entry in value:
            yield from names_in(entry)
    else:
        yield cell_text(value)


def splits_at_spaces(table: Table, cells: pd.Series) -> bool:
    """Whether a space stands between two names, as it does not in “Home Office”."""
    if table.header_of("categories").endswith(":token_seq"):  # RecBole's type for just that
        return True
    spaced = cells[cells.str.contains(" ", regex=False) & ~cells.isin(NO_CATEGORY)]
    if spaced.empty:
        return False
    if spaced.str.fullmatch(SEVERAL_GENRES, case=False).mean() > 1 / 2:
        return True
    # Names that combine freely make many different cells of few words.
    distinct_words = spaced.str.split().explode().nunique()
    return len(spaced) >= FEWEST_CELLS_PER_WORD * distinct_words
