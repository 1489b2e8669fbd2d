"""Which item stood at each rank of each list. Never for a blind study."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.extensions import ExtensionArray

from analysis.study import fetching
from analysis.study.collected import EXPOSURE_KEYS, Collected
from surveys.design.blueprint import Blueprint
from surveys.design.catalogue import Catalogue

ITEM_DETAILS = ["item_id", "title", "row", "row_number", "place_in_row"]
PLACE_TYPES = {"row": "category", "row_number": "Int16", "place_in_row": "Int16"}
TEXTS = pa.list_(pa.string())


def items_in(lists: pd.DataFrame, blueprint: Blueprint) -> pd.DataFrame:
    """From a chunk of `exposures_with_items` to a row per item. Its texts are categories."""
    keys = fetching.parsed(lists["items"], TEXTS)
    lengths = keys.value_lengths().to_numpy()
    of_list = np.repeat(np.arange(len(lists)), lengths)
    starts = np.cumsum(lengths) - lengths

    of_lists = lists.drop(columns=["items", "explanations", "rows", "own_items"])
    items = of_lists.astype({"context": "category"}).take(of_list).reset_index(drop=True)
    item_ids = as_categories(keys.flatten())
    own_titles = own_titles_of(lists["own_items"], keys)
    is_own = np.zeros(len(items), np.int8)
    is_own[list(own_titles)] = 1
    return items.assign(
        rank=np.arange(len(items)) - starts[of_list] + 1,
        item_id=item_ids,
        title=titles_of(item_ids, own_titles, blueprint),
        own_item=is_own,
        explanation=explanations_of(lists["explanations"], lengths),
        **places_of(lists["rows"], lengths),
    )


def as_categories(texts: pa.Array) -> pd.Categorical:
    return texts.dictionary_encode().to_pandas().array


def own_titles_of(own_items: pd.Series, keys: pa.ListArray) -> dict[int, str]:
    """Of the items that a recommender described itself, by their place among all items."""
    titles = {}
    described = fetching.decoded(own_items).to_numpy()
    starts = keys.offsets.to_numpy()
    for number in np.flatnonzero(described.astype(bool)):
        for place, key in enumerate(keys[number].as_py(), starts[number]):
            if key in described[number]:
                titles[place] = described[number][key]["title"]
    return titles


def titles_of(
    item_ids: pd.Categorical, own_titles: dict[int, str], blueprint: Blueprint
) -> pd.Categorical:
    in_catalogue = Catalogue(blueprint).titles(item_ids.categories.tolist())
    titles = pd.Categorical([*map(in_catalogue.get, item_ids.categories), *own_titles.values()])
    places = item_ids.codes.astype(np.int64)
    places[list(own_titles)] = len(item_ids.categories) + np.arange(len(own_titles))
    return titles.take(places)


def explanations_of(explanations: pd.Series, lengths: np.ndarray) -> pd.Categorical:
    """A list has one for each of its items, or none at all."""
    texts = fetching.parsed(explanations, TEXTS)
    words = as_categories(pa.concat_arrays([pa.array([""]), texts.flatten()]))
    is_explained = np.repeat(texts.value_lengths().to_numpy() > 0, lengths)
    return words.take(np.cumsum(is_explained) * is_explained)


def places_of(rows: pd.Series, lengths: np.ndarray) -> dict[str, ExtensionArray]:
    """Each different set of labels is worked out once. A list has a label per item, or none."""
    pattern_of_list, patterns = pd.factorize(rows)
    by_pattern = [places_in_rows(labels) for labels in fetching.decoded(pd.Series(patterns))]
    table = pd.DataFrame(chain([("", None, None)], *by_pattern), columns=list(PLACE_TYPES))
    sizes = np.array([len(places) for places in by_pattern], dtype=int)
    first_of_pattern = (np.cumsum(sizes) - sizes + 1)[pattern_of_list]
    first_of_list = np.cumsum(lengths) - lengths
    in_table = np.arange(lengths.sum()) + np.repeat(first_of_pattern - first_of_list, lengths)
    in_table *= np.repeat(sizes[pattern_of_list] > 0, lengths)
    return {
        name: table[name].astype(kind).array.take(in_table) for name, kind in PLACE_TYPES.items()
    }


def places_in_rows(labels: Sequence[str]) -> list[tuple[str, int, int]]:
    """For each item: its row's label and number, and its place in that row. Both count from 1."""
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels), 1)}
    filled: Counter[str] = Counter()
    places = []
    for label in labels:
        filled[label] += 1
        places.append((label, numbers[label], filled[label]))
    return places


def with_details(collected: Collected, ranked: pd.DataFrame) -> pd.DataFrame:
    """Adds the `ITEM_DETAILS` to a table whose rows name a list and, if they have one, a rank."""
    keys = [*EXPOSURE_KEYS, "rank"]
    ranked = ranked.astype({"rank": "Int64"})
    wanted = ranked[keys].drop_duplicates()
    found = []
    for lists in collected.exposures_with_items():
        named = lists.merge(wanted[EXPOSURE_KEYS].drop_duplicates())
        items = items_in(named, collected.blueprint).astype({"rank": "Int64"})
        details = items[[*keys, *ITEM_DETAILS]].merge(wanted)
        found.append(details.astype(dict.fromkeys(["item_id", "title", "row"], "str")))
    return ranked.merge(pd.concat(found), how="left")
