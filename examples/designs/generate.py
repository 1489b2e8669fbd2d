"""Makes data/ from the demo's catalogue: covers, tunes, texts, prices and lists.

The books are real and in the public domain. Everything else is simulated, and the same each time.
"""

import csv
import math
import random
import textwrap
import wave
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

HERE = Path(__file__).parent
DEMO_BOOKS = HERE.parents[1] / "blindtaste/demo/books.csv"  # the most famous first
DATA = HERE / "data"

WIDTH, HEIGHT = 240, 360
SHARPNESS = 3  # a cover is drawn so many times too large, for smooth edges
PAPER = "#fdf6e8"
# By a book's first genre: the ground, and the colour of the shapes on it.
COLOURS = {
    "Adventure": ("#0d5c63", "#f2a541"),
    "Fantasy": ("#47307a", "#f49cbb"),
    "Gothic": ("#1f1b2e", "#c1364a"),
    "Humour": ("#b8480f", "#ffd166"),
    "Mystery": ("#14324f", "#7fc8c0"),
    "Romance": ("#8f2446", "#f7b2a6"),
    "Science fiction": ("#10233f", "#57a8f5"),
    "Society": ("#34502f", "#d9c27a"),
}

SAMPLES_PER_SECOND = 8000
NOTES_PER_TUNE = 6
SECONDS_PER_NOTE = 0.25
PENTATONIC = [262, 294, 330, 392, 440, 523]  # in Hz
BOOKS_WITH_TUNES = 20  # the most famous
NEIGHBOURS = 12
ARTICLES_PER_PHASE = 6

Book = Mapping[str, str]
Row = Mapping[str, object]


def genres(book: Book) -> list[str]:
    return book["genres"].split("|")


def write(name: str, rows: Iterable[Row]) -> None:
    table = list(rows)
    with (DATA / name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(table[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(table)


# Media


def draw_shapes(canvas: ImageDraw.ImageDraw, rng: random.Random, colour: str) -> None:
    """A pattern of discs and parts of discs on the lower half."""
    columns = rng.choice([2, 3, 4])
    side = WIDTH * SHARPNESS // columns
    for row in range(max(columns * 2 // 3, 1)):
        for column in range(columns):
            left = column * side
            top = HEIGHT * SHARPNESS - (row + 1) * side
            start = rng.choice([0, 90, 180, 270])
            end = start + rng.choice([180, 270, 360])
            fill = rng.choice([colour, colour, PAPER])
            canvas.pieslice((left, top, left + side, top + side), start, end, fill)


def draw_cover(book: Book) -> Image.Image:
    ground, colour = COLOURS[genres(book)[0]]
    cover = Image.new("RGB", (WIDTH * SHARPNESS, HEIGHT * SHARPNESS), ground)
    canvas = ImageDraw.Draw(cover)
    draw_shapes(canvas, random.Random(book["title"]), colour)
    title = textwrap.fill(book["title"], 14, break_long_words=False)
    corner = (18 * SHARPNESS, 62 * SHARPNESS)
    font = ImageFont.load_default(27 * SHARPNESS)
    canvas.text(corner, title.replace("á", "a"), PAPER, font)  # the font has only ASCII
    return cover.reduce(SHARPNESS)


def write_tune(book: Book, path: Path) -> None:
    rng = random.Random(book["title"])
    length = int(SAMPLES_PER_SECOND * SECONDS_PER_NOTE)
    samples = bytearray()
    for pitch in rng.choices(PENTATONIC, k=NOTES_PER_TUNE):
        for sample in range(length):
            loudness = 60 * (1 - sample / length)
            swing = math.sin(2 * math.pi * pitch * sample / SAMPLES_PER_SECOND)
            samples.append(128 + round(loudness * swing))
    with wave.open(str(path), "wb") as tune:
        tune.setparams((1, 1, SAMPLES_PER_SECOND, 0, "NONE", ""))  # one channel of single bytes
        tune.writeframes(samples)


def write_media(books: Sequence[Book]) -> None:
    folder = DATA / "media"
    folder.mkdir(parents=True, exist_ok=True)
    for book in books:
        draw_cover(book).save(folder / f"cover-{book['book_id']}.webp", quality=70)
    for book in books[:BOOKS_WITH_TUNES]:
        write_tune(book, folder / f"tune-{book['book_id']}.wav")


# Catalogues


def plain_entry(book: Book) -> Row:
    number = int(book["book_id"])
    return {
        **book,
        "image": f"cover-{number}.webp",
        "popularity": 10_000 // (number + 3),
        "price": f"€{4 + number * 7 % 9}.90",
    }


def tune_entry(book: Book) -> Row:
    return {**plain_entry(book), "audio": f"tune-{book['book_id']}.wav"}


def detailed_entry(book: Book, books: Sequence[Book]) -> Row:
    shelves = " and ".join(genres(book)).lower()
    first, second = (other["title"] for other in most_like(book, books)[:2])
    description = (
        f"{book['title']}, by {book['author']}, stands on our shelves of {shelves}. "
        f"Its nearest neighbours there are {first} and {second}. It is in the public domain."
    )
    text = f"{description}\n\nThis text is simulated. Put your own in the catalogue's text column."
    badge = "Bestseller" if int(book["book_id"]) <= BOOKS_WITH_TUNES else "Rare find"
    return {**plain_entry(book), "description": description, "badges": badge, "text": text}


# Lists


def likeness(one: Book, other: Book) -> float:
    shared = set(genres(one)) & set(genres(other))
    together = set(genres(one)) | set(genres(other))
    same_author = 0.5 if one["author"] == other["author"] else 0
    return len(shared) / len(together) + same_author


def most_like(book: Book, books: Sequence[Book]) -> list[Book]:
    others = [other for other in books if other is not book]
    return sorted(others, key=lambda other: -likeness(book, other))


def shelf(genre: str, books: Sequence[Book]) -> list[Book]:
    return [book for book in books if genres(book)[0] == genre]


def varied(books: Sequence[Book]) -> list[Book]:
    """The first of each genre, then the second of each, and so on."""
    return sorted(books, key=lambda book: shelf(genres(book)[0], books).index(book))


def rankings(books: Sequence[Book]) -> dict[str, list[Book]]:
    return {
        "bestsellers": list(books),
        "same-shelf": most_like(books[1], books),
        "all-shelves": varied(books[BOOKS_WITH_TUNES // 2 :]),
        "hidden-gems": list(reversed(books)),
    }


def list_rows(books: Sequence[Book], length: int, explanation: str = "") -> Iterable[Row]:
    """`explanation` may name a book's {genre} and its predicted {stars}."""
    for algorithm, ranking in rankings(books).items():
        for rank, book in enumerate(ranking[:length], 1):
            row = {"algorithm": algorithm, "rank": rank, "book_id": book["book_id"]}
            if explanation:
                stars = f"{5 - rank / 10:.1f}"
                row["explanation"] = explanation.format(genre=genres(book)[0].lower(), stars=stars)
            yield row


def phase_rows(books: Sequence[Book]) -> Iterable[Row]:
    """A list for each of two sessions, with no book in both."""
    for algorithm in ["bestsellers", "all-shelves"]:
        ranking = rankings(books)[algorithm]
        for place, book in enumerate(ranking[: 2 * ARTICLES_PER_PHASE]):
            phase, rank = divmod(place, ARTICLES_PER_PHASE)
            yield {
                "algorithm": algorithm,
                "round": phase + 1,
                "rank": rank + 1,
                "book_id": book["book_id"],
            }


def explanation_rows(books: Sequence[Book]) -> Iterable[Row]:
    """One list, explained in three ways."""
    for rank, book in enumerate(books[:6], 1):
        neighbour = most_like(book, books)[0]["title"]
        styles = {
            "by-content": f"For readers of {genres(book)[0].lower()}.",
            "by-example": f"Much like {neighbour}.",
            "by-crowd": f"Number {rank} among our readers.",
        }
        for style, explanation in styles.items():
            yield {
                "algorithm": style,
                "rank": rank,
                "book_id": book["book_id"],
                "explanation": explanation,
            }


def shelf_rows(books: Sequence[Book]) -> Iterable[Row]:
    for genre in ["Adventure", "Gothic", "Society", "Fantasy", "Science fiction"]:
        for book in shelf(genre, books)[:5]:
            yield {"row": genre, "book_id": book["book_id"]}


def playlist_rows(books: Sequence[Book]) -> Iterable[Row]:
    with_tunes = books[:BOOKS_WITH_TUNES]
    playlists = {"familiar": with_tunes[:4], "adventurous": with_tunes[-4:]}
    for algorithm, playlist in playlists.items():
        for rank, book in enumerate(playlist, 1):
            yield {"algorithm": algorithm, "rank": rank, "book_id": book["book_id"]}


def similar_rows(books: Sequence[Book], nearest_first: bool) -> Iterable[Row]:
    for book in books:
        others = most_like(book, books)
        if not nearest_first:
            others.reverse()
        for rank, other in enumerate(others[:NEIGHBOURS], 1):
            score = round(1 / rank, 3)
            yield {"book_id": book["book_id"], "similar_id": other["book_id"], "score": score}


def main() -> None:
    with DEMO_BOOKS.open(encoding="utf-8") as file:
        books = list(csv.DictReader(file))
    write_media(books)
    with_tunes = books[:BOOKS_WITH_TUNES]
    write("books.csv", map(plain_entry, books))
    write("books-in-detail.csv", (detailed_entry(book, books) for book in books))
    write("tunes.csv", map(tune_entry, with_tunes))
    write("lists.csv", list_rows(books, 20))
    write("lists-with-ratings.csv", list_rows(books, 10, "Predicted for you: {stars} ★"))
    write("lists-in-portuguese.csv", list_rows(books, 6, "Nota prevista para você: {stars} ★"))
    write("phases.csv", phase_rows(books))
    write("explanations.csv", explanation_rows(books))
    write("shelves.csv", shelf_rows(books))
    write("playlists.csv", playlist_rows(books))
    write("near.csv", similar_rows(with_tunes, nearest_first=True))
    write("far.csv", similar_rows(with_tunes, nearest_first=False))


if __name__ == "__main__":
    main()
