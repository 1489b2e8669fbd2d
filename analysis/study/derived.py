"""Each person's measures from the answers that no construct scores, and from behaviour."""

from collections.abc import Iterator

import pandas as pd

from analysis.engine.measures import BEHAVIOUR, CHOICE_SHARE, ITEM_RATE, SHARE
from analysis.metrics import observed
from analysis.study import behaviour, items
from analysis.study.answers import NO_POSITION, definite_answers
from analysis.study.collected import RIGHT, Collected
from surveys.design.page_plan import OUTSIDE
from surveys.design.questions.asked import Asked
from surveys.design.questions.slider import Track
from surveys.models import Place, Question

Role = Question.Role
LIST_KEYS = ["participant", "algorithm", "position"]
LONGEST_COUNTED_SECONDS = 600  # a page left open over lunch says nothing about its list
LONGEST_COUNTED_VISIT = 3600
WORST_ITEMS_PER_ALGORITHM = 10


def measures(collected: Collected) -> Iterator[pd.DataFrame]:
    """The parts of the table of measures, one for each."""
    blueprint = collected.blueprint
    for asked in collected.questions:
        is_scored = asked.construct or asked.person_construct
        if not (is_scored or asked.question.role or asked.code in blueprint.profile):
            yield from question_measures(collected, asked)
    yield from item_rates(collected)
    if blueprint.has_choosing and not collected.withheld.choices:
        yield from choice_measures(collected)
    if behaviour.anyone_acted(collected) and not collected.withheld.actions:
        yield from action_measures(collected)
    if not collected.withheld.times:
        yield from time_measures(collected)
    if not collected.study.blind:  # a team knows which of its recommenders is the slow one
        exposures = collected.exposures
        yield mean_per_list(exposures, exposures["latency"], observed.LATENCY.key, BEHAVIOUR)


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
    question = asked.question
    is_about_pair = collected.study.paired and question.place == Place.LIST
    if is_about_pair and question.type == Question.Type.SLIDER:
        yield preference_shares(collected, asked, answers)


def preference_shares(collected: Collected, asked: Asked, answers: pd.DataFrame) -> pd.DataFrame:
    """A slider gives a pair's two lists their shares. As on a scale, its low end favours A."""
    track = Track.of(asked.question)
    lists = answers[[*behaviour.SCREEN_KEYS, "value"]].merge(collected.exposures)
    to_right = (lists["value"].astype(float) - track.low) / (track.high - track.low)
    shares = to_right.where(lists["side"] == RIGHT, 1 - to_right)
    return mean_per_list(lists, shares, f"{asked.code}: preference", SHARE)


def item_verdicts(collected: Collected) -> pd.DataFrame:
    """A row per item shown and a column per role: yes (or above the midpoint), no, or missing."""
    verdicts = {}
    for asked in collected.questions:
        if asked.question.place != Place.ITEM or not asked.question.role:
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
        judged = hits.dropna().rename("hit").reset_index()
        yield mean_per_list(judged, judged["hit"], measure, ITEM_RATE)


def choice_measures(collected: Collected) -> Iterator[pd.DataFrame]:
    """Side by side, the time to decide counts for both lists."""
    lists = behaviour.chosen_per_list(collected)
    if collected.study.paired:
        by_pair = lists.groupby(behaviour.SCREEN_KEYS, observed=True)["chosen"]
        shares = lists["chosen"] / by_pair.transform("sum")
        yield mean_per_list(lists, shares, observed.SHARE_OF_CHOICES.key, CHOICE_SHARE)
    limits = {shown.choose for shown in collected.blueprint.presentations.values() if shown.choose}
    if collected.study.paired or len({bound for both in limits for bound in both}) > 1:
        yield mean_per_list(lists, lists["chosen"], observed.ITEMS_CHOSEN.key, BEHAVIOUR)
    yield mean_per_list(lists, lists["rank"], observed.RANK_CHOSEN.key, BEHAVIOUR)
    seconds = lists["seconds"].clip(upper=LONGEST_COUNTED_SECONDS)
    yield mean_per_list(lists, seconds, observed.SECONDS_TO_DECIDE.key, BEHAVIOUR)


def action_measures(collected: Collected) -> Iterator[pd.DataFrame]:
    """Totals per list, of what anyone did at all."""
    actions = behaviour.actions(collected)
    for act, measure in observed.ITEMS_ACTED_ON.items():
        is_act = actions["action"] == act
        amounts = {measure.key: is_act}
        if timed := observed.SECONDS_ACTING.get(act):
            seconds = actions["seconds"].where(is_act, 0)
            amounts[timed.key] = seconds.clip(upper=LONGEST_COUNTED_SECONDS)
        for key, amount in amounts.items():
            if amount.any():
                by_list = actions.assign(amount=amount).groupby(LIST_KEYS, observed=True)
                totals = by_list["amount"].sum().reset_index()
                yield mean_per_list(totals, totals["amount"], key, BEHAVIOUR)


def time_measures(collected: Collected) -> Iterator[pd.DataFrame]:
    """A list's time is that of its questions. Only some conditions may have the other pages."""
    exposures = collected.exposures
    if not collected.study.paired:  # a pair's time belongs to neither of its lists
        # Items that came in an earlier list are not asked about again, which would save it time.
        places = [Place.LIST] if collected.blueprint.screens > 1 else [Place.ITEM, Place.LIST]
        lists = behaviour.seconds_on(collected, *places).merge(exposures)
        seconds = lists["seconds"].clip(upper=LONGEST_COUNTED_SECONDS)
        yield mean_per_list(lists, seconds, observed.SECONDS_PER_LIST.key, BEHAVIOUR)
    visits = behaviour.seconds_on(collected, OUTSIDE).merge(exposures[exposures["outside"]])
    seconds = visits["seconds"].clip(upper=LONGEST_COUNTED_VISIT)
    yield mean_per_list(visits, seconds, observed.SECONDS_OUTSIDE.key, BEHAVIOUR)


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
    by_item = judged.groupby(["algorithm", "item_id", "title"], as_index=False)
    counts = by_item["unwanted"].agg(shown="size", unwanted="sum")
    objected_to = counts[counts["unwanted"] > 0]
    # Of two items with as many objections, the one that was shown less often is the worse.
    worst_first = objected_to.sort_values(
        ["algorithm", "unwanted", "shown"], ascending=[True, False, True]
    )
    worst = worst_first.groupby("algorithm").head(WORST_ITEMS_PER_ALGORITHM)
    return worst.astype({"unwanted": int})[["algorithm", "item_id", "shown", "unwanted", "title"]]


def judged_items(collected: Collected, unwanted: pd.Series) -> pd.DataFrame:
    """A row per verdict from someone who counts, with the item that it is about."""
    participants = collected.participants
    included = participants.loc[participants["included"], "participant"]
    verdicts = unwanted.dropna().rename("unwanted").reset_index()
    verdicts = verdicts[verdicts["participant"].isin(included)]
    return items.with_details(collected, verdicts)
