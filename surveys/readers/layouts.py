"""The columns of catalogues and recommendation lists, under the names that toolkits give them."""

from blindtaste.core.tables import columns, guesses, nesting
from blindtaste.core.tables.guesses import Guess
from blindtaste.core.tables.layout import Layout
from surveys.readers import headerless

# These have few names, so that no catalogue shows a column by accident.
ATTACHMENTS = {
    "audio": ("audio_url", "audio_file"),
    "video": ("video_url", "video_file"),
    "link": ("link_url",),
    "text": ("full_text",),
    "badges": ("badge",),
}
# In personal lists these may be made for the person, whereas an item has one card for everyone.
MAY_BE_PERSONAL = ["link", "text", "badges"]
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
    **ATTACHMENTS,
}

# The header of a column that holds what is recommended, be it ids or titles, one or a whole list.
NOT_THE_ITEMS = r"(?!.*\b(score|rating|rank|sim\w*|prob\w*|count|reason|by|at|for|date)s?\b)"
RECOMMENDED = NOT_THE_ITEMS + (
    r"((.* )?(recommendations|recs|suggestions|picks)|(recommended|rec|suggested)( [a-z]+)+"
    r"|top ([0-9]{2,}|[2-9]|[nk])( [a-z]+)*|top[nk]( [a-z]+)*"
    r"|推荐(列表|结果|电影|商品)|推薦(列表|結果))"
)
SEVERAL_ITEMS = rf"{guesses.NOT_AN_ITEM}(.+ (ids|list)|items|ids|list)"
# The first of the columns over which a list is spread, such as book_1 or "1st choice".
FIRST_OF_A_RUN = NOT_THE_ITEMS + r"(([a-z]+ )*|[^\x00-\x7f]+ )[01]( [a-z]+)*"
FIRST_RECOMMENDATION = NOT_THE_ITEMS + r"(rec\w*|top|suggestion|推荐|推薦)( [a-z]+)* [01]"

CATALOGUE = Layout(
    name="catalogue",
    aliases={
        "item_id": columns.ITEM + columns.ID,
        **DETAILS,
        "popularity": ("count", "ratings_count", "num_ratings", "plays", "热度", "熱度"),
    },
    required=[["item_id"], ["title"]],
    guesses=[
        Guess("item_id", nesting.KEYS),
        *guesses.ITEM,
        *guesses.TITLE,
        Guess("title", nesting.VALUES, if_needed=True),
        *guesses.DETAILS,
    ],
    headerless=headerless.catalogue,
    modest=list(ATTACHMENTS),
)

LISTS = Layout(
    name="lists",
    aliases={
        "user_id": columns.USER,
        "item_id": columns.ITEM,
        "algorithm": columns.ALGORITHM,
        "rank": columns.RANK,
        "score": columns.SCORE,
        "round": ("轮次", "輪次"),
        "context": ("query", "because", "seed_title", "情境"),
        "explanation": ("reason", "why", "解释", "解釋", "推荐理由", "推薦理由"),
        "row": ("row_label", "row_title"),
        **DETAILS,
    },
    required=[["item_id", "title"]],
    guesses=[
        *guesses.USER,
        Guess("user_id", f"{nesting.KEYS}|{nesting.OUTER} id"),
        Guess("algorithm", f"{nesting.OUTER} {nesting.KEYS}"),
        Guess("algorithm", "(algorithm|algo|model|recommender|method) (name|id|type)"),
        Guess("item_id", f"{RECOMMENDED}|{FIRST_RECOMMENDATION}|{nesting.VALUES}"),
        Guess("item_id", SEVERAL_ITEMS, if_needed=True),
        # Beside a list, a bare id is its user's. So it is only a guess, and comes after those.
        Guess("item_id", "|".join(columns.ID)),
        *guesses.ITEM,
        *guesses.TITLE,
        Guess("item_id", rf"(?!column ){FIRST_OF_A_RUN}", if_needed=True, if_in_a_run=True),
        Guess(
            "item_id", "recommendation|titles|movies|books|songs|tracks|products", if_needed=True
        ),
        # As competitions ask for their lists.
        Guess("item_id", "predictions?", if_needed=True, instead_of="score"),
        *guesses.DETAILS,
    ],
    headerless=headerless.lists,
    by_content=("item_id", headerless.WHOLE_LIST),
    modest=["row", *ATTACHMENTS],
)
# A list is one user's, from one algorithm, in one round. The other roles differ from item to item.
LIST_KEYS = ["user_id", "algorithm", "round", "context"]
