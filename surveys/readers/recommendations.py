"""Reads catalogues and recommendation lists as toolkits save them. No Django."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import columns
from blindtaste.core.tables.columns import Layout
from blindtaste.core.tables.reading import read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import NO_VALUE, Table

DETAILS = {
    "title": columns.TITLE,
    "subtitle": (
        "author",
        "authors",
        "artist",
        "artist_name",
        "brand",
        "director",
        "作者",
        "副标题",
        "副標題",
    ),
    "year": ("release_year", "publication_year", "年份"),
    "categories": (
        "category",
        "genres",
        "genre",
        "tags",
        "class",
        "类别",
        "類別",
        "类型",
        "類型",
        "分类",
        "分類",
    ),
    "description": ("overview", "summary", "synopsis", "abstract", "plot", "简介", "簡介", "描述"),
    "image": (
        "image_url",
        "poster",
        "poster_url",
        "cover",
        "cover_url",
        "thumbnail",
        "picture",
        "img",
        "图片",
        "圖片",
        "封面",
    ),
}
# MovieLens 100K marks its genres with one column each, in this order.
GENRES = (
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
CATALOGUE = Layout(
    {
        "item_id": columns.ITEM + columns.ID,
        **DETAILS,
        "popularity": ("count", "ratings_count", "num_ratings", "plays", "热度", "熱度"),
    },
    required=[["item_id"], ["title"]],
    headerless=[
        (r"[^:]+::.*::.*", "::", ["item_id", "title", "categories"]),
        (
            r"\d+(\|[^|]*){4}(\|[01]){19}",
            r"\|",
            ["item_id", "title", "released", "on video", "link", *GENRES],
        ),
    ],
)
LISTS = Layout(
    {
        "user_id": columns.USER,
        "item_id": columns.ITEM + columns.ID,
        "algorithm": columns.ALGORITHM,
        "rank": columns.RANK,
        "score": columns.SCORE,
        "round": ("轮次", "輪次"),
        "context": ("query", "because", "seed_title", "情境"),
        "explanation": ("reason", "why", "解释", "解釋", "推荐理由", "推薦理由"),
        **DETAILS,
    },
    required=[["item_id", "title"]],
    headerless=[
        (
            r"\S+\s+Q0\s+\S+\s+\d+\s+\S+\s+\S+",
            r"\s+",
            ["user_id", "iteration", "item_id", "rank", "score", "algorithm"],
        ),
        (r"[^\t]+\t[^\t]+\t-?[\d.]+([eE][+-]?\d+)?", r"\t", ["user_id", "item_id", "score"]),
    ],
)
MAX_ROUNDS = 10


def read_catalogue(source: Source) -> Table:
    return checked_catalogue(read_table(source, CATALOGUE))


def checked_catalogue(table: Table) -> Table:
    table.ids("item_id")
    table.unique(["item_id"])
    if all(genre in table for genre in GENRES):
        names = (table.frame[list(GENRES[1:])] == "1").apply(
            lambda flags: "|".join(flags.index[flags]) + "|", axis=1
        )
        table = replace(
            table, frame=table.frame.drop(columns=list(GENRES)).assign(categories=names)
        )
    return table


def categories_of(table: Table) -> list[list[str]]:
    cells = table.optional("categories")
    # As Python prints a list or an array: ['Comedy', 'Drama'].
    printed = (
        cells.str.replace(r"""['"],?\s+['"]""", "|", regex=True).str.strip("[]").str.strip("'\"")
        + "|"
    )
    cells = cells.mask(cells.str.fullmatch(r"""\[(['"].*['"])?\]"""), printed)
    separator = next((mark for mark in "|;" if cells.str.contains(mark, regex=False).any()), ",")
    return [
        [
            name.strip()
            for name in cell.split(separator)
            if name.strip() not in {"", "(no genres listed)"}
        ]
        for cell in cells
    ]


def require_known(table: Table, known: Collection[str]) -> None:
    in_file_order = replace(table, frame=table.frame[["item_id"]].sort_index())
    in_file_order.refuse(
        ~in_file_order.frame["item_id"].isin(known),
        "item_id",
        _("item “%(value)s” is not in the catalogue."),
    )


def item_details(table: Table) -> pd.DataFrame:
    """One row per item, most popular first where the file says."""
    table.filled("title")
    first = ~table.frame["item_id"].duplicated()
    retitled = ~table.frame.duplicated(["item_id", "title"]) & ~first
    table.refuse(retitled, "item_id", _("item “%(value)s” has another title in an earlier row."))
    table = table.only(first)
    year, image = (
        table.optional(name).mask(table.optional(name).isin(NO_VALUE), "")
        for name in ("year", "image")
    )
    table.refuse(
        (image != "") & ~image.str.match(r"https?://\S"),
        "image",
        _("“%(value)s” is not an http(s) address."),
    )
    subtitle = table.optional("subtitle")
    between = ((subtitle != "") & (year != "")).map({True: " · ", False: ""})
    items = pd.DataFrame(
        {
            "key": table.frame["item_id"],
            "title": table.frame["title"],
            "subtitle": subtitle + between + year.str.removesuffix(".0"),
            "categories": categories_of(table),
            "description": table.optional("description"),
            "image": image,
        }
    )
    if "popularity" in table:
        items = items.loc[
            table.numbers("popularity", required=False)
            .sort_values(ascending=False, kind="stable")
            .index
        ]
    return items


def read_lists(source: Source) -> dict[str, Table]:
    return by_algorithm(read_table(source, LISTS), source.stem)


def by_algorithm(table: Table, default_name: str) -> dict[str, Table]:
    """Each algorithm's rows, in the order of showing: by rank, else by score, else as
    in the file.
    """
    if "algorithm" not in table:
        return {default_name: ranked(table)}
    names = table.names("algorithm")
    table.refuse(
        names.str.len() > 100, "algorithm", _("“%(column)s” is longer than 100 characters.")
    )
    if names.nunique() > 100:
        raise Refusal(
            _("%(file)s names more than 100 algorithms: %(names)s.")
            % {"file": table.name, "names": some(names.unique())}
        )
    return {name: ranked(table.only(names == name)) for name in names.unique()}


def ranked(table: Table) -> Table:
    frame = table.frame.assign(
        user_id=table.ids("user_id") if "user_id" in table else "",
        item_id=table.ids("item_id") if "item_id" in table else table.filled("title"),
    )
    if (
        "user_id" in table
        and "item_id" in table
        and not frame["user_id"].head(1000).duplicated().any()
    ):
        packed = frame["item_id"].str.fullmatch(r"\[.*[,\s].*\]|[^|]+(\|[^|]+){2,}")
        table.refuse(packed, "item_id", _("“%(value)s” is a whole list. Give a row per item."))
    keys = pd.DataFrame(
        {"user": frame["user_id"].factorize()[0], "round": rounds(table, frame)}, frame.index
    )
    table = replace(table, frame=frame.assign(round=keys["round"]))
    twice = _("item “%(value)s” appears twice in one list.")
    twice += "" if "user_id" in table.headers else " " + _("Personal lists need a column user_id.")
    items = frame["item_id"].factorize()[0]
    table.refuse(
        (
            (keys["user"] * (keys["round"].max() + 1) + keys["round"]) * len(frame) + items
        ).duplicated(),
        "item_id",
        twice,
    )
    if "rank" in table:
        keys["rank"] = table.numbers("rank")
    if "score" in table and ("rank" not in table or keys.duplicated().any()):
        keys["score"] = -table.numbers("score")
    elif "rank" in table:
        # Most likely several lists in one file, told apart by a column that is not known.
        table.refuse(keys.duplicated(), "rank", _("rank %(value)s appears twice in one list."))
    order = np.lexsort([keys[name].to_numpy() for name in reversed(keys.columns)])
    return table if (np.diff(order) > 0).all() else replace(table, frame=table.frame.take(order))


def is_catalogue(table: Table) -> bool:
    """Ids and titles with no user, rank or algorithm, and more of them than any study
    could show.
    """
    of_lists = any(
        name in table.headers for name in ("user_id", "rank", "algorithm", "round", "context")
    )
    return len(table) > 1000 and {"item_id", "title"} <= table.headers.keys() and not of_lists


def order_doubts(table: Table) -> list[str]:
    if "rank" in table or "score" in table or not (unread := table.unread_numbers()):
        return []
    text = _("%(file)s has no rank or score, so its order is kept. Not used: %(columns)s.")
    return [text % {"file": table.name, "columns": some(unread)}]


def rounds(table: Table, frame: pd.DataFrame) -> pd.Series:
    if "round" in table:
        numbers = table.numbers("round")
        table.refuse(
            ~numbers.isin(range(1, MAX_ROUNDS + 1)),
            "round",
            _("the round must be 1 to 10, not “%(value)s”."),
        )
        return numbers.astype(int)
    if "context" in table:
        # Alphabetical, so that a context falls in the same round for every algorithm.
        contexts = pd.Series(frame["context"].factorize(sort=True)[0], frame.index)
        some_blank = (frame["context"] == "").groupby(frame["user_id"]).transform("any")
        several = contexts.groupby(frame["user_id"]).transform("nunique") > 1
        table.refuse(
            some_blank & several & (frame["context"] == ""), "context", _("“%(column)s” is empty.")
        )
        return contexts.groupby(frame["user_id"]).rank(method="dense").astype(int)
    return pd.Series(1, frame.index)
