"""Which item stood at each rank of each list. Never for a blind study."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from analysis.study.collected import EXPOSURE_KEYS, Collected
from surveys.design.blueprint import Blueprint
from surveys.taking import item_cards

ITEM_DETAILS = ["item_id", "title", "row", "row_number", "place_in_row"]


def items_in(lists: pd.DataFrame, blueprint: Blueprint) -> pd.DataFrame:
    """From a chunk of `exposures_with_items` to a row per item."""
    lists = lists[lists["items"].map(len) > 0]
    explanations: list[str] = []
    own_titles: list[str | None] = []
    places: list[tuple[str, int | None, int | None]] = []
    for keys, texts, labels, own_items in zip(
        lists["items"], lists["explanations"], lists["rows"], lists["own_items"], strict=True
    ):
        explanations += texts or [""] * len(keys)
        own_titles += [own_items[key]["title"] if key in own_items else None for key in keys]
        places += places_in_rows(labels) or [("", None, None)] * len(keys)

    items = lists.drop(columns=["explanations", "rows", "own_items"]).explode("items")
    items = items.rename(columns={"items": "item_id"})
    items["rank"] = items.groupby(level=0).cumcount() + 1  # an item still has its list's index
    items = items.reset_index(drop=True)
    catalogue = item_cards.items_by_key(blueprint, items["item_id"].unique())
    titles = items["item_id"].map({key: item.title for key, item in catalogue.items()})
    own_title = pd.Series(own_titles, dtype="str")
    in_rows = pd.DataFrame(places, columns=["row", "row_number", "place_in_row"])
    return items.join(in_rows.astype({"row_number": "Int64", "place_in_row": "Int64"})).assign(
        title=own_title.fillna(titles.astype("str")),
        explanation=explanations,
        own_item=own_title.notna().astype(int),
    )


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
        found.append(items[[*keys, *ITEM_DETAILS]].merge(wanted))
    return ranked.merge(pd.concat(found), how="left")
