"""The names under which a column may appear. Case, spaces and punctuation do not count."""

import re
import unicodedata
from functools import lru_cache

USER = (
    "user_id",
    "user",
    "uid",
    "customer_id",
    "customer",
    "visitor_id",
    "visitor",
    "member_id",
    "account_id",
    "person_id",
    "participant_id",
    "participant",
    "query_id",
    "qid",
    "用户",
    "用户id",
    "用户编号",
    "用戶",
    "用戶id",
    "用戶編號",
    "使用者",
    "使用者id",
)
ITEM = (
    "item_id",
    "item",
    "iid",
    "movie_id",
    "book_id",
    "track_id",
    "song_id",
    "product_id",
    "article_id",
    "video_id",
    "game_id",
    "news_id",
    "doc_id",
    "docno",
    "sku",
    "asin",
    "isbn",
    "物品",
    "物品id",
    "商品id",
    "物品编号",
    "物品編號",
    "商品编号",
    "商品編號",
    "电影id",
    "電影id",
)
ID = ("id", "key", "编号", "編號")
TITLE = (
    "title",
    "item_title",
    "movie_title",
    "book_title",
    "track_name",
    "product_name",
    "item_name",
    "name",
    "movie",
    "film",
    "book",
    "song",
    "track",
    "product",
    "标题",
    "標題",
    "名称",
    "名稱",
    "书名",
    "書名",
    "片名",
)
ALGORITHM = (
    "algorithm",
    "algo",
    "model",
    "recommender",
    "system",
    "method",
    "arm",
    "variant",
    "算法",
    "演算法",
    "模型",
)
RANK = ("rank", "position", "ranking", "pos", "order", "排名", "排序", "名次")
SCORE = (
    "score",
    "prediction",
    "predicted",
    "predicted_rating",
    "pred",
    "pred_score",
    "predicted_score",
    "similarity",
    "relevance",
    "est",
    "rating",
    "分数",
    "分數",
    "得分",
    "预测评分",
    "預測評分",
)
EMAIL = ("email", "email_address", "mail", "邮箱", "电子邮件", "電子郵件", "郵箱", "信箱")
WORDS_FOR_TOTAL = [
    "total",
    "totals",
    "grand total",
    "summe",
    "gesamt",
    "合计",
    "总计",
    "合計",
    "總計",
]

NAMES_REMEMBERED = 1000  # each line of JSON has its names again
RECBOLE_TYPE = re.compile(r":(token|float)(_seq)?$")
WORD = re.compile(r"[A-Z]{2,}s\b|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W_A-Za-z0-9]+")


@lru_cache(maxsize=NAMES_REMEMBERED)
def plain(header: str) -> str:
    """`User ID`, `userId` and RecBole's `user_id:token` are all `userid`."""
    header = RECBOLE_TYPE.sub("", header.strip())
    folded = unicodedata.normalize("NFKC", header).casefold()
    return re.sub(r"[\W_]+", "", folded)


@lru_cache(maxsize=NAMES_REMEMBERED)
def unspaced(header: str) -> str:
    """`Unit price` and `unit_price` are one column, but `price $` and `price €` are two."""
    return re.sub(r"[\s_-]+", "", header.casefold())


@lru_cache(maxsize=NAMES_REMEMBERED)
def words(header: str) -> str:
    """`artistID` is `artist id`, `Book-Title` is `book title`, and `推荐1` is `推荐 1`."""
    header = unicodedata.normalize("NFKC", RECBOLE_TYPE.sub("", header.strip()))
    return " ".join(WORD.findall(header)).casefold()
