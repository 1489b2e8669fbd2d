"""Offline measures of a study's lists: all that were imported, and those that people were shown."""

from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from analysis.metrics.coding import EVERYONE, Audience, Data, Options
from analysis.metrics.evaluation import Evaluator, ListMetrics, evaluate
from analysis.metrics.titles import with_one_id_per_item
from analysis.study import fetching
from analysis.study.collected import EXPOSURE_KEYS, Collected, in_chunks
from blindtaste.core.i18n.translation import Message, gettext_noop
from surveys.building import popular
from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, Item, RankedList, Study

SHOWN = "shown"  # the lists that people were shown are measured together, as if of one algorithm


def of_imported_lists(blueprint: Blueprint) -> ListMetrics:
    """Each algorithm's measures, under its name."""
    study = blueprint.study
    items_by_algorithm = {}
    without_lists = []
    for algorithm in study.algorithms.all():
        items = one_row_per_item(imported_lists(blueprint, algorithm), blueprint.list_length)
        if len(items):
            items_by_algorithm[algorithm.name] = items
        elif not algorithm.is_outside:
            without_lists.append(algorithm.name)

    data = data_of(blueprint, items_by_algorithm, blueprint.list_length)
    predictions = fetching.stored_file(study, "predictions")
    metrics = evaluate(replace(data, predictions=predictions, audience=audience_of(study)))
    notes = list(metrics.notes)
    if without_lists:
        text = gettext_noop(
            "These have no imported lists, and are measured on what people were shown: %(names)s."
        )
        notes.append(Message(text, {"names": ", ".join(without_lists)}))
    if len(conditions_by_length(blueprint)) > 1:
        text = gettext_noop(
            "All imported lists are measured at the longest length, %(length)s items. The lists "
            "that people saw are measured at their condition's own."
        )
        notes.append(Message(text, {"length": blueprint.list_length}))
    return replace(metrics, notes=notes)


def conditions_by_length(blueprint: Blueprint) -> dict[int, list[int]]:
    """The ids of the conditions that show lists of each length."""
    by_length: dict[int, list[int]] = {}
    for condition_id, presentation in blueprint.presentations.items():
        by_length.setdefault(presentation.list_length, []).append(condition_id)
    return by_length


def audience_of(study: Study) -> Audience:
    """Never the whole holdout, since a study needs lists only for those whom it may invite."""
    is_ab_test = study.arm_column or study.dataset("outcomes")
    return Audience.OWN if is_ab_test else Audience.SERVED_BY_ANY


def imported_lists(blueprint: Blueprint, algorithm: Algorithm) -> pd.DataFrame:
    """A row per list: user_id, round and items."""
    if algorithm.source == Algorithm.Source.POPULAR:
        if blueprint.study.is_draft:
            ranking = popular.popular_ranking(blueprint)
        else:
            ranking = algorithm.ranking  # as it was fixed at opening
        return pd.DataFrame({"user_id": [EVERYONE], "round": [1], "items": [ranking]})
    stored = RankedList.objects.filter(dataset__algorithms=algorithm).order_by("pk")
    lists = fetching.whole(stored, ["user_id", "round", "items"])
    return lists.drop_duplicates(["user_id", "round"])  # a later file replaces no list


def of_shown_lists(collected: Collected) -> pd.DataFrame:
    """A row per list that was shown, and a column per measure, at the list's own length."""
    lengths = conditions_by_length(collected.blueprint)
    parts = [of_one_length(collected, length, ids) for length, ids in lengths.items()]
    return pd.concat(parts, ignore_index=True)


def of_one_length(collected: Collected, length: int, condition_ids: list[int]) -> pd.DataFrame:
    """A list with a recommender's own items is left out: no file knows them."""
    blueprint = collected.blueprint
    key_chunks = []
    item_chunks = []
    lists_so_far = 0
    fields = ["condition_id", "items", "own_items", "participation__user_id"]
    for chunk in in_chunks(collected.lists(*fields)):
        chunk = chunk.assign(
            **{name: fetching.decoded(chunk[name]) for name in ["items", "own_items"]}
        )
        is_known = (chunk["items"].map(len) > 0) & (chunk["own_items"].map(len) == 0)
        lists = chunk[is_known & chunk["condition_id"].isin(condition_ids)]
        key_chunks.append(lists[EXPOSURE_KEYS])
        # The round only has to tell one person's lists apart, so a running number will do.
        numbers = lists_so_far + np.arange(len(lists))
        lists_so_far += len(lists)
        lists = lists.assign(user_id=lists["participation__user_id"], round=numbers)
        item_chunks.append(one_row_per_item(lists, length))
    keys = pd.concat(key_chunks, ignore_index=True)
    if not len(keys):
        return keys
    evaluator = Evaluator(data_of(blueprint, {SHOWN: pd.concat(item_chunks)}, length))
    values_by_measure = evaluator.per_list(evaluator.coded.lists(SHOWN))
    return keys.assign(**values_by_measure)


def one_row_per_item(lists: pd.DataFrame, list_length: int) -> pd.DataFrame:
    """From a row per list, with its `items`, to a row for each item that is shown of it.

    One that stands in two labelled rows counts once.
    """
    top_items = [list(dict.fromkeys(items[:list_length])) for items in lists["items"]]
    lengths = [len(items) for items in top_items]
    keys = lists[["user_id", "round"]].astype({"user_id": "str", "round": int})
    keys_per_item = keys.take(np.repeat(np.arange(len(keys)), lengths))
    item_ids = pd.array(list(chain.from_iterable(top_items)), dtype="str")
    return keys_per_item.assign(item_id=item_ids)


def data_of(blueprint: Blueprint, items_by_algorithm: dict[str, pd.DataFrame], k: int) -> Data:
    """The lists, with the study's files that they are measured against."""
    study = blueprint.study
    data = Data(
        lists=items_by_algorithm,
        holdout=fetching.stored_file(study, "holdout"),
        history=fetching.stored_file(study, "history"),
        catalogue=catalogue_of(blueprint),
        options=Options(k, study.relevant_rating),
    )
    return with_one_id_per_item(data)


def catalogue_of(blueprint: Blueprint) -> pd.DataFrame | None:
    """A row per item, with its categories from the first file that describes it."""
    items: list[tuple[str, list[str]]] = []
    for source in blueprint.item_sources:
        items += Item.objects.filter(dataset=source).values_list("key", "categories")
    if not items:
        return None
    catalogue = pd.DataFrame(items, columns=["item_id", "categories"])
    return catalogue.astype({"item_id": "str"}).drop_duplicates("item_id")
