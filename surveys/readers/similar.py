"""Reads an item-to-item table: how similar a model finds each item's neighbours. No Django."""

from dataclasses import replace

import numpy as np
import pandas as pd

from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.columns import ALGORITHM, plain
from blindtaste.core.tables.frugal import among, repeats
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table
from surveys.readers.similar_layout import PAIR
from surveys.readers.similar_shapes import read_pairs

# To fill a short list, libraries repeat the lowest number that they have: -3.4e38, or -inf.
PADDING_SCORE = -1e38
FEWEST_PAIRS_TO_DOUBT = 3
MODEL_HEADERS = set(map(plain, ["algorithm", *ALGORITHM]))


def read_similar(source: Source, known_items: pd.Series) -> Table:
    """A row per item and neighbour. Each item's rows stand together, the most similar first."""
    table = without_unscored(read_pairs(source, known_items))
    require_one_model(table)
    for column in PAIR:
        ids = table.ids(column)
        if len(known_items):
            cause = _("item “%(value)s” is not in the catalogue.")
            table.refuse(~among(ids, known_items), column, cause)
    table = with_each_pair_once(without_self_pairs(table))
    if not len(table):
        raise Refusal(_("%(file)s has no pair of two different items.") % {"file": table.name})
    doubt_one_direction(table)

    items = table.frame["item_id"].factorize()[0]
    table = without_scores_against_ranks(table, items)
    scores = scores_of(table, items)
    order = np.lexsort([-scores, items])
    return replace(table, frame=table.frame[PAIR].assign(score=scores).take(order))


def require_one_model(table: Table) -> None:
    for column in table.others:
        header = table.header_of(column)
        if plain(header) in MODEL_HEADERS and table.frame[column].nunique() > 1:
            text = _("%(file)s has several models in “%(column)s”. Save a table for each.")
            raise Refusal(text % {"file": table.name, "column": header})


def without_scores_against_ranks(table: Table, items: np.ndarray) -> Table:
    """A `score` that mostly grows with the rank is a distance."""
    if "score" not in table or "rank" not in table:
        return table
    order = np.lexsort([table.numbers("rank", required=False), items])
    is_same_item = np.diff(items[order]) == 0
    steps = np.diff(table.frame["score"].to_numpy()[order])[is_same_item]
    if np.sign(steps).sum() <= 0:
        return table
    text = _("%(file)s: “%(column)s” grows with the rank, like a distance, so it is not used.")
    table.account.doubt(text % {"file": table.name, "column": table.header_of("score")})
    return table.without_role("score")


def without_unscored(table: Table) -> Table:
    """The scores that remain are numbers."""
    if "score" not in table:
        return table
    scores = table.numbers("score", required=False, finite=False)
    table = table.with_columns({"score": scores})
    table = table.without(~(scores > PADDING_SCORE), _("no score"))
    table.numbers("score")  # refuses an infinite one
    return table


def without_self_pairs(table: Table) -> Table:
    is_own = table.frame["item_id"] == table.frame["similar_id"]
    if is_own.any() and not table.frame.index.is_unique:  # their rows remain, so none is named
        table.account.tell(_("An item's similarity to itself is not used."))
    return table.without(is_own, _("an item beside itself"))


def with_each_pair_once(table: Table) -> Table:
    if not repeats(table.frame[PAIR]).any():
        return table
    numbers = [role for role in ["score", "rank", "distance"] if role in table]
    table = table.without(repeats(table.frame[PAIR + numbers]), _("repeats an earlier row"))
    return table.once_each(PAIR, _("“%(value)s” is this item's neighbour in an earlier row too."))


def doubt_one_direction(table: Table) -> None:
    """Nearest neighbours are often mutual. Where none are, this may be half of a matrix."""
    codes, keys = pd.concat([table.frame[column] for column in PAIR]).factorize()
    items, neighbours = np.split(codes.astype(np.int64), 2)
    has_mirror = np.isin(neighbours * len(keys) + items, items * len(keys) + neighbours)
    if len(table) >= FEWEST_PAIRS_TO_DOUBT and not has_mirror.any():
        text = _(
            "%(file)s has no pair in both directions. A row leads only from its first item to its "
            "second, so add the reversed rows if they hold too."
        )
        table.account.doubt(text % {"file": table.name})


def scores_of(table: Table, items: np.ndarray) -> np.ndarray:
    """Only a score can be summed as it is. Any other order counts as 1, 1/2, 1/3 and so on."""
    if "score" in table and (table.frame["score"] > 0).any():
        return table.frame["score"].to_numpy()
    places = farness(table).groupby(items).rank(method="min")
    table.account.tell(_("An item's nearest neighbour counts 1, its second 1/2, and so on."))
    return 1 / places.to_numpy()


def farness(table: Table) -> pd.Series:
    """The lower, the nearer."""
    if "score" in table:
        table.account.tell(_("No score is above 0, so only their order is used."))
        return -table.frame["score"]
    if "distance" in table:
        table.account.tell(_("Ordered by distance, lowest first."))
        return table.numbers("distance")
    if "rank" in table:
        table.account.tell(_("Ordered by rank."))
        return table.numbers("rank")
    if unread := table.unread_numbers():
        text = _("%(file)s has no rank or score, so its order is kept. Not used: %(columns)s.")
        table.account.doubt(text % {"file": table.name, "columns": some(unread)})
    else:
        table.account.tell(_("Ordered as in the file."))
    return pd.Series(np.arange(len(table)))
