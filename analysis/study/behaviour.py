"""What people did, as tables: their choices, what they opened or played, and their times."""

import pandas as pd

from analysis.metrics.observed import SECONDS_ACTING
from analysis.study.answers import NO_POSITION, one_row_per_list, stored_answers
from analysis.study.collected import EXPOSURE_KEYS, Collected
from surveys.models.answers import CHOSEN_CODE

LIST_COLUMNS = [*EXPOSURE_KEYS, "algorithm"]
SCREEN_KEYS = ["participant", "position"]
ACTION_FIELDS = ["side", "rank", "act", "times", "seconds"]


def lists_with_cards(collected: Collected) -> pd.DataFrame:
    exposures = collected.exposures
    return exposures.loc[~exposures["outside"], LIST_COLUMNS]


def seconds_on(collected: Collected, *sections: str) -> pd.DataFrame:
    """A row per person and position: the `seconds` that they spent on its pages of these kinds."""
    steps = collected.blueprint.steps.values()
    keys = [step.key for step in steps if step.section in sections and not step.is_text]
    pages = collected.pages[collected.pages["step"].isin(keys)]
    return pages.groupby(SCREEN_KEYS, as_index=False, observed=True)[["seconds"]].sum()


def choices(collected: Collected) -> pd.DataFrame:
    """A row per item chosen, and one with no `rank` for a list from which nothing was."""
    by_page = stored_answers(collected, CHOSEN_CODE)
    by_page = by_page.assign(seconds=collected.pages.loc[by_page.index, "seconds"])
    by_list = one_row_per_list(by_page, lists_per_screen=2 if collected.study.paired else 1)
    by_item = by_list.merge(lists_with_cards(collected)).explode("value", ignore_index=True)
    ranks = by_item["value"].astype("Int64")
    by_item = by_item.assign(rank=ranks, chosen=ranks.notna().astype(int))
    return by_item[[*LIST_COLUMNS, "chosen", "rank", "seconds"]]


def chosen_per_list(collected: Collected) -> pd.DataFrame:
    """A row per list that was chosen from: the items `chosen`, their mean `rank`, the `seconds`."""
    by_list = choices(collected).groupby(LIST_COLUMNS, as_index=False, observed=True)
    totals = by_list.agg(
        chosen=("chosen", "sum"), rank=("rank", "mean"), seconds=("seconds", "max")
    )
    return totals.astype({"rank": float, "seconds": float})


def reporting_pages(collected: Collected) -> pd.DataFrame:
    """Those on which the script ran. Of the others, nothing is known."""
    pages = collected.pages
    return pages[pages["actions"].notna() & (pages["position"] != NO_POSITION)]


def anyone_acted(collected: Collected) -> bool:
    return any(reporting_pages(collected)["actions"])


def actions(collected: Collected) -> pd.DataFrame:
    """A row per item and `action`, summed over its list's pages.

    A list with which nothing was done has one row with no action. If no script ran, it has none.
    """
    pages = reporting_pages(collected)
    watched_lists = pages[SCREEN_KEYS].drop_duplicates().merge(lists_with_cards(collected))
    entries = pages[[*SCREEN_KEYS, "actions"]].explode("actions").dropna(ignore_index=True)
    fields = pd.DataFrame(entries["actions"].tolist(), columns=ACTION_FIELDS)
    done = entries[SCREEN_KEYS].join(fields.astype({"side": int, "seconds": float}))
    by_item = done.groupby([*EXPOSURE_KEYS, "rank", "act"], as_index=False, observed=True)
    totals = by_item[["times", "seconds"]].sum().rename(columns={"act": "action"})
    table = watched_lists.merge(totals, how="left").fillna({"action": "", "times": 0})
    table["seconds"] = table["seconds"].where(table["action"].isin(SECONDS_ACTING))
    table = table.astype({"rank": "Int64", "times": int})
    return table[[*LIST_COLUMNS, "action", "rank", "times", "seconds"]]
