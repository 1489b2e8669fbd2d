"""Per-person measures from a study's other answers and from behaviour."""

from collections.abc import Iterator

import pandas as pd

from analysis.engine.inputs import MEASURE_COLUMNS
from analysis.engine.measures import BEHAVIOUR, ITEM_RATE
from analysis.study.collected import Collected
from surveys.design.questions.asked import Asked
from surveys.models import Place, Question
from surveys.taking import cards

Role = Question.Role
LIST_KEYS = ["participant", "algorithm", "position"]
LONGEST_COUNTED_SECONDS = 600  # a page left open over lunch says nothing about its list
WORST_ITEMS_PER_ALGORITHM = 10


def measure(rows: pd.DataFrame, name: str, kind: str, values: pd.Series) -> pd.DataFrame:
    frame = (
        rows[LIST_KEYS]
        .assign(measure=name, kind=kind, value=values.astype(float))
        .dropna(subset="value")
    )
    return frame.groupby(MEASURE_COLUMNS[:-1], as_index=False, observed=True, sort=False)[
        "value"
    ].mean()


def question_measures(collected: Collected, asked: Asked) -> Iterator[pd.DataFrame]:
    rows = collected.given_answers(asked)
    if asked.type.chooses_list and asked.question.place == Place.END:
        # An algorithm that made several of the lists is chosen if any of them is.
        rows = (
            rows.groupby(LIST_KEYS[:2], as_index=False, observed=True)["value"]
            .max()
            .assign(position=0)
        )
    scores = pd.DataFrame([asked.type.scores(asked, value) for value in rows["value"]], rows.index)
    kind = asked.type.average.value
    for category in scores:
        yield measure(
            rows, f"{asked.code}: {category}" if category else asked.code, kind, scores[category]
        )


def item_verdicts(collected: Collected) -> pd.DataFrame:
    """A row per item shown and a column per special use: yes (or above the midpoint), no, or
    missing.
    """
    verdicts = {}
    for asked in collected.blueprint.asked_at(Place.ITEM):
        if asked.question.role:
            values = collected.given_answers(asked).set_index([*LIST_KEYS, "side", "rank"])["value"]
            lean = values.map(asked.type.leanings(asked))
            verdicts[asked.question.role] = (
                lean * (-1 if asked.question.reversed else 1) > 0
            ).astype("boolean")
    return pd.DataFrame(verdicts)


def item_rates(collected: Collected) -> Iterator[pd.DataFrame]:
    verdicts = item_verdicts(collected)
    rates = {f"{role} rate": verdicts[role] for role in verdicts if role != Role.KNOWN}
    if Role.KNOWN in verdicts:
        rates["novelty rate"] = ~verdicts[Role.KNOWN]
    if {Role.KNOWN, Role.LIKED, Role.UNEXPECTED} <= set(verdicts):
        # All three at once, never their average. One no settles it; otherwise an item with a gap is
        # left out.
        rates["serendipity rate"] = (
            ~verdicts[Role.KNOWN] & verdicts[Role.LIKED] & verdicts[Role.UNEXPECTED]
        )
    for name, values in rates.items():
        rows = values.dropna().rename("value").reset_index()
        yield measure(rows, name, ITEM_RATE, rows["value"])


def behaviour(collected: Collected) -> Iterator[pd.DataFrame]:
    exposures = collected.exposures
    if not collected.study.paired:
        pages = collected.pages[collected.pages["position"] > 0]
        seconds = (
            pages.groupby(["participant", "position"], as_index=False, observed=True)["seconds"]
            .sum()
            .merge(exposures)
        )
        yield measure(
            seconds,
            "seconds per list",
            BEHAVIOUR,
            seconds["seconds"].clip(upper=LONGEST_COUNTED_SECONDS),
        )
    if not collected.study.blind:  # a team knows which of its recommenders is the slow one
        yield measure(exposures, "latency", BEHAVIOUR, exposures["latency"])


def measures(collected: Collected) -> list[pd.DataFrame]:
    frames = [
        frame
        for asked in collected.blueprint.questions.values()
        if not (asked.construct or asked.question.role or asked.code in collected.blueprint.profile)
        for frame in question_measures(collected, asked)
    ]
    return [*frames, *item_rates(collected), *behaviour(collected)]


def worst_items(collected: Collected) -> pd.DataFrame:
    """What people most often said should not be recommended.

    It names items, so it waits for unblinding.
    """
    verdicts = item_verdicts(collected)
    if collected.study.blind or Role.UNWANTED not in verdicts or not len(verdicts):
        return pd.DataFrame()
    rows = verdicts[Role.UNWANTED].dropna().rename("unwanted").reset_index()
    included = collected.participants.loc[collected.participants["included"], "participant"]
    rows = rows[rows["participant"].isin(included)].merge(
        pd.concat(
            chunk[["participant", "position", "side", "items"]] for chunk in collected.shown()
        )
    )
    rows["item_id"] = [
        items[int(rank) - 1] for items, rank in zip(rows["items"], rows["rank"], strict=True)
    ]
    counts = rows.groupby(["algorithm", "item_id"], as_index=False)["unwanted"].agg(
        shown="size", unwanted="sum"
    )
    worst = counts[counts["unwanted"] > 0].sort_values(
        ["algorithm", "unwanted", "shown"], ascending=[True, False, True]
    )
    worst = worst.groupby("algorithm").head(WORST_ITEMS_PER_ALGORITHM).astype({"unwanted": int})
    items = cards.items_by_key(collected.blueprint, worst["item_id"])
    return worst.assign(title=[items[key].title for key in worst["item_id"]])
