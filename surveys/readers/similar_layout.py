"""The columns of an item-to-item table. Two of them hold items, so their order says most."""

import re
from collections.abc import Mapping, Sequence

from blindtaste.core.tables import columns, guesses, nesting
from blindtaste.core.tables.columns import plain, words
from blindtaste.core.tables.guesses import Guess
from blindtaste.core.tables.labelling import INDEX_HEADER, as_written
from blindtaste.core.tables.layout import MORE, Layout, Positions, Rows, all_rows_fit
from surveys.readers import headerless
from surveys.readers.headerless import AMOUNT, WHOLE, counts_up
from surveys.readers.spread_lists import UNNAMED, stem_and_number

PAIR = ["item_id", "similar_id"]

# Headers, as `columns.words` gives them.
SEED = r"(.* )?(source|src|seed|query|from|anchor|base|origin|input|antecedents?)( .*)?"
NEIGHBOUR = r"(.* )?(similar|sim|neighbou?rs?|nn|other|related|recs?|recommend\w*)( .*)?|相似.*"
EITHER_ITEM = (
    rf"{SEED}|{NEIGHBOUR}|(.* )?(ids?|items?|target|dst|to|consequents?)( .*)?"
    rf"|{guesses.LOOKS_LIKE_ID}|{nesting.KEYS}|{nesting.VALUES}"
)
DETAIL = r"(.* )?(titles?|names?|genres?|years?)( .*)?"
PERSON = rf"(.* )?{guesses.PERSON}s?( .*|id)?|uid|{guesses.PERSON}.*编号"
SIMILARITY = (
    r"(.* )?(scores?|weights?|similarit(y|ies)|cos|cosine|jaccard|pearson|corr|correlation"
    r"|lift|confidence|n?pmi|llr|counts?)( .*)?|sims?|value|相似度|权重|權重"
)


class PairLayout(Layout):
    def match(self, headers: Sequence[str], chosen: Mapping[str, str] | None = None) -> Positions:
        """`item_id` is the first of the pair beside `similar_id`, and the second beside `seed`."""
        chosen = chosen or {}
        positions = super().match(headers, chosen)
        open_roles = [role for role in PAIR if role not in chosen]
        settled = {role: place for role, place in positions.items() if role not in open_roles}
        found = item_columns(headers, set(settled.values()), wanted=len(open_roles))
        if len(found) == len(open_roles):
            return settled | dict(zip(open_roles, found, strict=True))
        return positions


def item_columns(headers: Sequence[str], in_use: set[int], wanted: int) -> list[int]:
    """Their positions, the picked item's first. More or fewer than wanted, if it is not clear."""
    names = {
        place: words(as_written(header))
        for place, header in enumerate(headers)
        if place not in in_use and not is_row_number(place, headers)
    }
    free = [place for place, name in names.items() if not re.fullmatch(PERSON, name)]
    if len(free) > wanted and is_spread([headers[place] for place in free]):
        return free[:wanted]
    if len(free) > wanted:
        free = [place for place in free if says_item(names[place])]
    return sorted(free, key=lambda place: seed_first(names[place]))


def is_row_number(place: int, headers: Sequence[str]) -> bool:
    """A column with no name, among others that have one."""
    has_no_name = headers[place] == f"{UNNAMED} {place + 1}" and not all(
        header.startswith(UNNAMED) for header in headers
    )
    return has_no_name or INDEX_HEADER.fullmatch(headers[place]) is not None


def is_spread(headers: Sequence[str]) -> bool:
    """An item, and then its neighbours in numbered columns."""
    numbered = [stem_and_number(header) for header in headers[:3]]
    first, *others = [parts[0] if parts else None for parts in numbered]
    return len(others) == 2 and others[0] == others[1] and others[0] not in {None, first}


def says_item(name: str) -> bool:
    is_known = plain(name) in map(plain, columns.ITEM)
    return bool(is_known or re.fullmatch(EITHER_ITEM, name)) and not re.fullmatch(DETAIL, name)


def seed_first(name: str) -> int:
    if re.fullmatch(SEED, name):
        return -1
    return 1 if re.fullmatch(NEIGHBOUR, name) else 0


def names_without_header(rows: Rows) -> Sequence[str] | None:
    if all_rows_fit(rows, [".+", ".+", AMOUNT]):
        if counts_up(rows, 1) and all_rows_fit(rows, [".+", WHOLE, WHOLE]):
            return None  # the neighbour may be second or third
        return [*PAIR, "rank" if counts_up(rows, 2) else "score"]
    if all_rows_fit(rows, [".+", ".+", AMOUNT, AMOUNT]) and headerless.repeats_users(rows):
        if counts_up(rows, 2):
            return [*PAIR, "rank", "score"]
        if counts_up(rows, 3):
            return [*PAIR, "score", "rank"]
        return ["item_id", "rank", "similar_id", "score"] if counts_up(rows, 1) else None
    if headerless.row_per_user(rows):
        return [*PAIR, MORE]
    is_pair_of_ids = all_rows_fit(rows, [headerless.ID, headerless.ID])
    return PAIR if is_pair_of_ids or headerless.pairs(rows) else None


SIMILAR = PairLayout(
    name="similar",
    aliases={
        "item_id": (*columns.ITEM, "source", "seed", "item_a"),
        "similar_id": ("similar_item_id", "similar_item", "neighbour", "neighbor", "target"),
        "score": ("similarity", "weight", *columns.SCORE),
        "rank": columns.RANK,
        "distance": ("dist", "distances", "距离", "距離"),
    },
    required=[["item_id"], ["similar_id"]],
    guesses=[
        Guess("distance", r"(.* )?(dist|distances?)( .*)?"),
        Guess("score", SIMILARITY, if_alone=True),
        Guess("rank", r".* rank"),
    ],
    headerless=names_without_header,
)
# A row of a matrix has only its item. The other columns are named after theirs.
MATRIX = Layout(name="similar", aliases={"item_id": ()}, required=[["item_id"]])
# What an entry of a list of neighbours can have.
ENTRY = Layout(
    name="similar",
    aliases={
        "item_id": (*SIMILAR.aliases["similar_id"], "similar_id", *columns.ITEM, *columns.ID),
        "score": SIMILAR.aliases["score"],
        "rank": columns.RANK,
    },
    required=[["item_id"]],
)
