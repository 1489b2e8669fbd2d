"""Each person's measures from the answers that no construct scores, and from behaviour."""

from collections.abc import Iterator

import pandas as pd

from analysis.engine.measures import BEHAVIOUR, ITEM_RATE
from analysis.metrics import observed
from analysis.study.answers import NO_POSITION, definite_answers
from analysis.study.collected import EXPOSURE_KEYS, Collected
from surveys.design.questions.asked import Asked
from surveys.models import Place, Question
from surveys.taking import item_cards

Role = Question.Role
LIST_KEYS = ["participant", "algorithm", "position"]
LONGEST_COUNTED_SECONDS = 600  # a page left open over lunch says nothing about its list
WORST_ITEMS_PER_ALGORITHM = 10


def measures(collected: Collected) -> Iterator[pd.DataFrame]:
    """The parts of the table of measures, one for each."""
    blueprint = collected.blueprint
    for asked in blueprint.questions.values():
        has_another_use = asked.construct or asked.question.role or asked.code in blueprint.profile
        if not has_another_use:
            yield from question_measures(collected, asked)
    yield from item_rates(collected)
    yield from behaviour(collected)


def mean_per_list(table: pd.DataFrame, values: pd.Series, measure: str, kind: str) -> pd.DataFrame:
    """A row per list, with the mean of its values. Each row of `table` names a value's list."""
    labelled = table[LIST_KEYS].assign(measure=measure, kind=kind, value=values.astype(float))
    labelled = labelled.dropna(subset="value")
    keys = [*LIST_KEYS, "measure", "kind"]
    by_list = labelled.groupby(keys, as_index=False, observed=True, sort=False)
    return by_list[["value"]].mean()


def question_measures(collected: Collected, asked: Asked) -> Iterator[pd.DataFrame]:
    """One measure, or one for each of the question's categories."""
    answers = definite_answers(collected, asked)
    if asked.type.chooses_list and asked.question.place == Place.END:
        # An algorithm that made several of the lists is chosen if any of them is.
        by_arm = answers.groupby(["participant", "algorithm"], as_index=False, observed=True)
        answers = by_arm["value"].max().assign(position=NO_POSITION)
    scores = pd.DataFrame(
        [asked.type.scores(asked, value) for value in answers["value"]], answers.index
    )
    for category in scores:
        measure = f"{asked.code}: {category}" if category else asked.code
        yield mean_per_list(answers, scores[category], measure, asked.type.average.value)


def item_verdicts(collected: Collected) -> pd.DataFrame:
    """A row per item shown and a column per role: yes (or above the midpoint), no, or missing."""
    verdicts = {}
    for asked in collected.blueprint.asked_at(Place.ITEM):
        if not asked.question.role:
            continue
        answers = definite_answers(collected, asked).set_index([*LIST_KEYS, "side", "rank"])
        leanings = answers["value"].map(asked.type.leanings(asked))
        says_yes = leanings < 0 if asked.question.reversed else leanings > 0
        verdicts[asked.question.role] = says_yes.astype("boolean")
    return pd.DataFrame(verdicts)


def item_rates(collected: Collected) -> Iterator[pd.DataFrame]:
    """For each list, the share of its items that were liked, new, and so on."""
    verdicts = item_verdicts(collected)
    roles = [role for role in verdicts.columns if role != Role.KNOWN]
    hits_by_measure = {observed.rate_key(role): verdicts[role] for role in roles}
    if Role.KNOWN in verdicts:
        is_new = ~verdicts[Role.KNOWN]
        hits_by_measure[observed.NOVELTY_RATE.key] = is_new
        if Role.LIKED in verdicts and Role.UNEXPECTED in verdicts:
            # All three at once, never their average. One no settles it; otherwise an item with a
            # gap is left out.
            is_serendipitous = is_new & verdicts[Role.LIKED] & verdicts[Role.UNEXPECTED]
            hits_by_measure[observed.SERENDIPITY_RATE.key] = is_serendipitous
    for measure, hits in hits_by_measure.items():
        items = hits.dropna().rename("hit").reset_index()
        yield mean_per_list(items, items["hit"], measure, ITEM_RATE)


def behaviour(collected: Collected) -> Iterator[pd.DataFrame]:
    exposures = collected.exposures
    if not collected.study.paired:  # a pair's time belongs to neither of its lists
        list_pages = collected.pages[collected.pages["position"] != NO_POSITION]
        by_list = list_pages.groupby(["participant", "position"], as_index=False, observed=True)
        timed_lists = by_list["seconds"].sum().merge(exposures)
        seconds = timed_lists["seconds"].clip(upper=LONGEST_COUNTED_SECONDS)
        yield mean_per_list(timed_lists, seconds, observed.SECONDS_PER_LIST.key, BEHAVIOUR)
    if not collected.study.blind:  # a team knows which of its recommenders is the slow one
        yield mean_per_list(exposures, exposures["latency"], observed.LATENCY.key, BEHAVIOUR)


def worst_items(collected: Collected) -> pd.DataFrame:
    """What people most often said should not be recommended, for each algorithm.

    It names items, so it waits for unblinding.
    """
    if collected.study.blind:
        return pd.DataFrame()
    verdicts = item_verdicts(collected)
    if Role.UNWANTED not in verdicts or not len(verdicts):
        return pd.DataFrame()

    judged = judged_items(collected, verdicts[Role.UNWANTED])
    by_item = judged.groupby(["algorithm", "item_id"], as_index=False)
    counts = by_item["unwanted"].agg(shown="size", unwanted="sum")
    objected_to = counts[counts["unwanted"] > 0]
    # Of two items with as many objections, the one that was shown less often is the worse.
    worst_first = objected_to.sort_values(
        ["algorithm", "unwanted", "shown"], ascending=[True, False, True]
    )
    worst = worst_first.groupby("algorithm").head(WORST_ITEMS_PER_ALGORITHM)
    items = item_cards.items_by_key(collected.blueprint, worst["item_id"])
    titles = [items[key].title for key in worst["item_id"]]
    return worst.astype({"unwanted": int}).assign(title=titles)


def judged_items(collected: Collected, unwanted: pd.Series) -> pd.DataFrame:
    """A row per verdict from someone who counts, with the id of the item that it is about."""
    participants = collected.participants
    included = participants.loc[participants["included"], "participant"]
    verdicts = unwanted.dropna().rename("unwanted").reset_index()
    verdicts = verdicts[verdicts["participant"].isin(included)]
    chunks = collected.exposures_with_items()
    lists = pd.concat(chunk[[*EXPOSURE_KEYS, "items"]] for chunk in chunks)
    judged = verdicts.merge(lists)
    places = zip(judged["items"], judged["rank"], strict=True)
    judged["item_id"] = [items[int(rank) - 1] for items, rank in places]
    return judged
