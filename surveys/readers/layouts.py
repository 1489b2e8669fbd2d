"""The columns of catalogues and recommendation lists, under the names that toolkits give them."""

from blindtaste.core.tables import columns
from blindtaste.core.tables.columns import Layout

# What is shown of an item. A file of lists may bring these itself, in place of a catalogue.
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

CATALOGUE = Layout(
    aliases={
        "item_id": columns.ITEM + columns.ID,
        **DETAILS,
        "popularity": ("count", "ratings_count", "num_ratings", "plays", "热度", "熱度"),
    },
    required=[["item_id"], ["title"]],
    headerless=[
        # MovieLens 1M's movies.dat
        (r"[^:]+::.*::.*", "::", ["item_id", "title", "categories"]),
        # MovieLens 100K's u.item
        (
            r"\d+(\|[^|]*){4}(\|[01]){19}",
            r"\|",
            ["item_id", "title", "released", "on video", "link", *MOVIELENS_GENRES],
        ),
    ],
)

LISTS = Layout(
    aliases={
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
        # A TREC run
        (
            r"\S+\s+Q0\s+\S+\s+\d+\s+\S+\s+\S+",
            r"\s+",
            ["user_id", "iteration", "item_id", "rank", "score", "algorithm"],
        ),
        # User, item and score, with tabs between them
        (r"[^\t]+\t[^\t]+\t-?[\d.]+([eE][+-]?\d+)?", r"\t", ["user_id", "item_id", "score"]),
    ],
)
