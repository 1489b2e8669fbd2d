"""Shapes that toolkits and public data sets save with no header, told by their first rows.

Each function gives the columns' names, or None. The reader has cut the empty cells off each row.
"""

import re
from collections.abc import Sequence
from itertools import groupby

from blindtaste.core.tables.layout import MORE, Rows, all_rows_fit
from blindtaste.core.tables.numerals import NUMBER_OR_INFINITY
from blindtaste.core.tables.packed import BRACKETED, ID, SEVERAL_IDS

ANY = ".*"
WHOLE = "[0-9]+"
AMOUNT = f"({NUMBER_OR_INFINITY}|-?[0-9]+,[0-9]+)"
TIME = "[0-9]{9,}([.]0)?|[0-9]{4}-[0-9]{2}-[0-9]{2}.*"
SCORED_ID = r"[^\s,:]+:-?[0-9]*\.[0-9]+"
NO_NUMBER = "(?!-?[0-9]+,[0-9]+$)"  # as 7,5 may be
WHOLE_LIST = rf"{BRACKETED}|{NO_NUMBER}{SEVERAL_IDS}|{SCORED_ID}([\s,]+{SCORED_ID})+"
MOSTLY = 0.9
FEWEST_ITEMS_IN_A_ROW = 3  # with two, the row could as well be a user, an item and a rating

# trec_eval goes by the score, and so must we to agree with it. So this rank has no role.
TREC_RANK = "run rank"
TREC_RUN = ["user_id", "iteration", "item_id", TREC_RANK, "score", "algorithm"]
# MovieLens 100K marks its genres with one column each, in this order.
MOVIELENS_GENRES = (
    "unknown",
    "Action",
    "Adventure",
    "Animation",
    "Children's",
    "Comedy",
    "Crime",
    "Documentary",
    "Drama",
    "Fantasy",
    "Film-Noir",
    "Horror",
    "Musical",
    "Mystery",
    "Romance",
    "Sci-Fi",
    "Thriller",
    "War",
    "Western",
)
MIND_NEWS = [
    "item_id",
    "categories",
    "subcategory",
    "title",
    "description",
    "url",
    "entities in the title",
    "entities in the abstract",
]


def catalogue(rows: Rows) -> Sequence[str] | None:
    flags = ["[01]"] * len(MOVIELENS_GENRES)
    if all_rows_fit(rows, [WHOLE, ANY, ANY, ANY, ANY, *flags]):  # MovieLens 100K's u.item
        return ["item_id", "title", "released", "on video", "url", *MOVIELENS_GENRES]
    if all_rows_fit(rows, ["N[0-9]+", ANY, ANY, ANY, ANY, "(https?://.*)?", ANY, ANY]):
        return MIND_NEWS
    if all_rows_fit([row[:3] for row in rows], [WHOLE, "(1[89]|20)[0-9]{2}|NULL", ".+"]):
        return ["item_id", "year", "title"]  # the Netflix Prize's
    has_text_second = not all_rows_fit([row[1:2] for row in rows], [f"{AMOUNT}|NULL"])
    has_no_numbers_third = not any(re.fullmatch(AMOUNT, cell) for row in rows for cell in row[2:])
    if all_rows_fit(rows, [ID, ".+", ANY]) and has_text_second and has_no_numbers_third:
        return ["item_id", "title", "categories"]  # MovieLens 1M's movies.dat
    # In rows of several lengths, a title may have been cut at a comma.
    is_even = len(set(map(len, rows))) == 1
    names = [row[1] for row in rows if len(row) > 1]
    are_titles = len(set(names)) > len(rows) * MOSTLY and any(" " in name for name in names)
    if is_even and are_titles and all_rows_fit([row[:1] for row in rows], [ID]):
        return ["item_id", "title", MORE]
    return None


def lists(rows: Rows) -> Sequence[str] | None:
    if all_rows_fit(rows, [ANY, ANY, ANY, WHOLE, AMOUNT, ".+"]) and is_constant(rows, 1):
        return TREC_RUN
    if all_rows_fit(rows, [".+", ".+", AMOUNT]) and (repeats_users(rows) or has_only_ids(rows)):
        if counts_up(rows, 1):
            return None  # the item may be second or third
        return ["user_id", "item_id", "rank" if counts_up(rows, 2) else "score"]
    return pairs(rows) or row_per_user(rows)


def ratings(rows: Rows) -> Sequence[str] | None:
    if all_rows_fit(rows, [ANY, "Q?0", ".+", "-?[0-9]"]):  # TREC's judgements
        return ["user_id", "iteration", "item_id", "rating"]
    if all_rows_fit(rows, [".+", ".+", TIME]):
        return ["user_id", "item_id", "timestamp"]
    has_time_last = all_rows_fit(rows, [".+", ".+", AMOUNT, f"({TIME})?"])
    has_stars_third = all_rows_fit(rows, [".+", ".+", "[0-5]([.][0-9])?", WHOLE])
    if has_time_last or has_stars_third:
        return ["user_id", "item_id", "rating", "timestamp"]
    return pairs(rows) or row_per_user(rows)


def pairs(rows: Rows) -> Sequence[str] | None:
    """A user and an item, or a user and all their items."""
    has_whole_lists = (
        all_rows_fit(rows, [rf"([\w-]+ )*{ID}", f"({WHOLE_LIST})?"]) and max(map(len, rows)) == 2
    )
    has_an_item_each = all_rows_fit(rows, [ID, ID]) and repeats_users(rows)
    return ["user_id", "item_id"] if has_whole_lists or has_an_item_each else None


def row_per_user(rows: Rows) -> Sequence[str] | None:
    items = max(map(len, rows)) - 1
    if items < FEWEST_ITEMS_IN_A_ROW or repeats_users(rows):
        return None
    if not all(re.fullmatch(ID, cell) for row in rows for cell in row):
        return None
    return ["user_id", "item_id", MORE]


def has_only_ids(rows: Rows) -> bool:
    """In the first two columns. A rank and a title are not a user and an item."""
    return all_rows_fit([row[:2] for row in rows], [ID, ID])


def repeats_users(rows: Rows) -> bool:
    return len({row[0] for row in rows}) < len(rows)


def is_constant(rows: Rows, position: int) -> bool:
    return len({row[position] for row in rows}) == 1


def counts_up(rows: Rows, position: int) -> bool:
    """Whether the column runs 1, 2, 3 or 0, 1, 2 for each user, as ranks do and scores do not."""
    runs = [[row[position] for row in own] for _user, own in groupby(rows, lambda row: row[0])]
    for first in (0, 1):
        if all(run == [str(first + step) for step in range(len(run))] for run in runs):
            return max(map(len, runs)) > 1
    return False
