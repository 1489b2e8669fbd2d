"""Simulated readers of public-domain books, and three toy ways of choosing books for them.

The demo's data depends on the order of the random draws.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

BOOKS = Path(__file__).with_name("books.csv")  # most famous first; a book's id is its place, from 1
READERS = 600
LIST_LENGTH = 8
HELD_OUT = 3  # of each reader's books
YOUNGEST, OLDEST = 18, 75
SHARE_OF_READERS = {"light": 0.55, "regular": 0.3, "avid": 0.15}
BOOKS_READ = {"light": 7, "regular": 10, "avid": 15}
FAME_OFFSET = 4  # the first book's fame is 1/4, the second's 1/5, and so on
GENRE_CONCENTRATION = 0.5  # under 1, so that each reader favours a few genres
LEAST_TASTE = 0.02  # anybody may read any book
PENALTY_FOR_FAME = 12


@dataclass(frozen=True)
class Library:
    genres: np.ndarray  # a row for each book, with a 1 under each of its genres
    fame: np.ndarray


@dataclass(frozen=True)
class Reader:
    user_id: str
    reading: str
    age: int
    taste: np.ndarray  # for each book
    # Books, as rows of the library: those that the algorithms see, and those that test them.
    history: np.ndarray
    holdout: np.ndarray

    def rating(self, book: int) -> int:
        """From 3 to 5, since people mostly read what they like."""
        return min(3 + int(self.taste[book] * 6), 5)


class Rating(NamedTuple):
    user_id: str
    book_id: int
    rating: int


def simulated_tables() -> dict[str, pd.DataFrame]:
    """The panel, the history, the holdout and each algorithm's lists, by name."""
    rng = np.random.default_rng(1)
    library = read_library()
    readers = [draw_reader(rng, library, number) for number in range(1, READERS + 1)]
    panel = [(reader.user_id, reader.reading, reader.age) for reader in readers]
    history = [row for reader in readers for row in ratings(reader, reader.history)]
    holdout = [row for reader in readers for row in ratings(reader, reader.holdout)]
    return {
        "panel": pd.DataFrame(panel, columns=["user_id", "reading", "age"]),
        "history": pd.DataFrame(history),
        "holdout": pd.DataFrame(holdout),
        **recommended_lists(library, readers),
    }


def read_library() -> Library:
    books = pd.read_csv(BOOKS)
    genres = books["genres"].str.get_dummies("|").to_numpy()
    fame = 1 / (books.index.to_numpy() + FAME_OFFSET)
    return Library(genres, fame)


def draw_reader(rng: np.random.Generator, library: Library, number: int) -> Reader:
    book_count, genre_count = library.genres.shape
    taste_for_genres = rng.dirichlet([GENRE_CONCENTRATION] * genre_count)
    taste = library.genres @ taste_for_genres + LEAST_TASTE
    reading = str(rng.choice(list(SHARE_OF_READERS), p=list(SHARE_OF_READERS.values())))
    age = int(rng.integers(YOUNGEST, OLDEST + 1))
    chances = taste * library.fame / (taste @ library.fame)
    books = rng.choice(book_count, BOOKS_READ[reading], replace=False, p=chances)
    books = rng.permutation(books)  # the likeliest tend to be drawn first
    return Reader(
        f"reader-{number}", reading, age, taste, history=books[HELD_OUT:], holdout=books[:HELD_OUT]
    )


def ratings(reader: Reader, books: np.ndarray) -> list[Rating]:
    return [Rating(reader.user_id, book + 1, reader.rating(book)) for book in books]


def scores_by_algorithm(library: Library, reader: Reader) -> dict[str, np.ndarray]:
    genres_read = library.genres[reader.history].mean(axis=0)
    likeness = library.genres @ genres_read
    return {
        "bestsellers": library.fame,
        "same-shelf": likeness + library.fame,
        "hidden-gems": likeness - PENALTY_FOR_FAME * library.fame,
    }


def recommended_lists(library: Library, readers: Sequence[Reader]) -> dict[str, pd.DataFrame]:
    rows: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for reader in readers:
        for algorithm, scores in scores_by_algorithm(library, reader).items():
            unread = [book for book in np.argsort(-scores) if book not in reader.history]
            rows[algorithm] += [(reader.user_id, book + 1) for book in unread[:LIST_LENGTH]]
    columns = ["user_id", "book_id"]
    return {algorithm: pd.DataFrame(rows[algorithm], columns=columns) for algorithm in rows}
