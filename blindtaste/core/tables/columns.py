"""The names under which a column may appear. Case, spaces and punctuation do not count."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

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
)
EMAIL = ("email", "email_address", "mail", "邮箱", "电子邮件", "電子郵件", "郵箱", "信箱")


def plain(header: str) -> str:
    """`User ID`, `userId` and RecBole's `user_id:token` are all `userid`."""
    header = re.sub(r":(token|float)(_seq)?$", "", header.strip())
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).casefold())


@dataclass(frozen=True)
class Layout:
    """What a kind of file holds: each column's aliases in order of preference, and which columns it
    needs.
    """

    aliases: Mapping[str, Sequence[str]]
    required: Sequence[Sequence[str]]  # one column of each group
    # Toolkits write some files without a header: a pattern for the first line, its separator and
    # its columns.
    headerless: Sequence[tuple[str, str, Sequence[str]]] = field(default=())

    @cached_property
    def known(self) -> set[str]:
        return {
            plain(name) for column, aliases in self.aliases.items() for name in [column, *aliases]
        }

    def match(self, headers: Sequence[str]) -> dict[str, int]:
        """The position of each known column among these headers."""
        names = [plain(header) for header in headers]
        # “Rating (1-5)” is the rating, unless there is a plain one too.
        bare = [plain(re.sub(r"[(（\[].*[)）\]]\s*$", "", header)) for header in headers]
        names = [
            short if short in self.known and short not in names and name not in self.known else name
            for name, short in zip(names, bare, strict=True)
        ]
        found: dict[str, int] = {}
        for column, aliases in self.aliases.items():
            for alias in map(plain, [column, *aliases]):
                if alias in names and names.index(alias) not in found.values():
                    found[column] = names.index(alias)
                    break
        return found

    def missing(self, found: Iterable[str]) -> list[Sequence[str]]:
        return [group for group in self.required if not set(group) & set(found)]
