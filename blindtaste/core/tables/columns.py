"""The names under which a column may appear. Case, spaces and punctuation do not count."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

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

RECBOLE_TYPE = re.compile(r":(token|float)(_seq)?$")
TRAILING_BRACKETS = re.compile(r"[(（\[].*[)）\]]\s*$")


def plain(header: str) -> str:
    """`User ID`, `userId` and RecBole's `user_id:token` are all `userid`."""
    header = RECBOLE_TYPE.sub("", header.strip())
    folded = unicodedata.normalize("NFKC", header).casefold()
    return re.sub(r"[\W_]+", "", folded)


@dataclass(frozen=True)
class Layout:
    """What a kind of file holds: the names of its columns, and which of them it needs."""

    aliases: Mapping[str, Sequence[str]]  # for each column, in order of preference
    required: Sequence[Sequence[str]]  # one column of each group
    # Toolkits write some files without a header. For each such format: a pattern for the first
    # line, a pattern for the separator, and the columns.
    headerless: Sequence[tuple[str, str, Sequence[str]]] = ()

    @cached_property
    def known(self) -> set[str]:
        """Every name and alias, in its plain form."""
        return {plain(name) for name in chain(self.aliases, *self.aliases.values())}

    def match(self, headers: Sequence[str]) -> dict[str, int]:
        """The position of each known column among these headers. No header serves two columns."""
        names = self._plain_names(headers)
        positions: dict[str, int] = {}
        for column, aliases in self.aliases.items():
            for alias in map(plain, [column, *aliases]):
                if alias in names and names.index(alias) not in positions.values():
                    positions[column] = names.index(alias)
                    break
        return positions

    def missing(self, found: Iterable[str]) -> list[Sequence[str]]:
        """The required groups of which no column was found."""
        present = set(found)
        return [group for group in self.required if present.isdisjoint(group)]

    def _plain_names(self, headers: Sequence[str]) -> list[str]:
        """“Rating (1-5)” is the rating, unless there is a plain one too."""
        full_names = [plain(header) for header in headers]
        names = []
        for header, full_name in zip(headers, full_names, strict=True):
            short_name = plain(TRAILING_BRACKETS.sub("", header))
            only_short_is_known = short_name in self.known and full_name not in self.known
            if only_short_is_known and short_name not in full_names:
                names.append(short_name)
            else:
                names.append(full_name)
        return names
