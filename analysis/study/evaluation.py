"""A study's offline measures and A/B outcomes, from its stored files."""

import hashlib
import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd

from analysis.engine import balance
from analysis.engine.inputs import MEASURE_COLUMNS
from analysis.engine.measures import OFFLINE
from analysis.engine.results import Results
from analysis.metrics.coding import Data, Options
from analysis.metrics.evaluation import Evaluator, evaluate
from analysis.models import Evaluation
from analysis.stats import outcomes
from analysis.stats.margins import Stop
from analysis.stats.scoring import codes
from analysis.stats.weighting import Weights, weigh, weigh_each_arm
from analysis.study import targets
from analysis.study.collected import Collected, frame_of
from blindtaste.core import progress
from blindtaste.core.i18n.translation import Message, gettext_noop
from blindtaste.core.storage.database import snapshot
from blindtaste.core.storage.stored_tables import load_table
from panels import sampling
from surveys.building import editing, lifecycle
from surveys.design.blueprint import Blueprint
from surveys.importing.kinds import PER_USER
from surveys.models import Algorithm, Item, RankedList, Study

JOINED = [
    "offline",
    "curves",
    "split",
    "outcomes",
    "outcome_differences",
    "outcome_balance",
    "offline_notes",
    "outcome_notes",
]


def stored(study: Study, kind: str) -> pd.DataFrame | None:
    dataset = study.dataset(kind)
    return load_table(dataset).frame if dataset else None


def flattened(lists: pd.DataFrame, k: int) -> pd.DataFrame:
    """From a row per list, with its `items`, to a row per item."""
    items = [own[:k] for own in lists["items"]]
    rows = (
        lists[["user_id", "round"]]
        .astype({"user_id": "str", "round": int})
        .take(np.repeat(np.arange(len(items)), list(map(len, items))))
    )
    return rows.assign(item_id=pd.array(list(chain.from_iterable(items)), dtype="str"))


def imported_lists(blueprint: Blueprint, algorithm: Algorithm) -> pd.DataFrame:
    if algorithm.source == Algorithm.Source.POPULAR:
        ranking = (
            algorithm.ranking
            if not blueprint.study.is_draft
            else lifecycle.popular_ranking(blueprint)
        )
        return flattened(
            pd.DataFrame({"user_id": [""], "round": [1], "items": [ranking]}), blueprint.list_length
        )
    rows = frame_of(
        RankedList.objects.filter(dataset__algorithms=algorithm).order_by("pk"),
        ["user_id", "round", "items"],
    )
    return flattened(
        rows.drop_duplicates(["user_id", "round"]), blueprint.list_length
    )  # a later file replaces no list


def data_of(blueprint: Blueprint, lists: dict[str, pd.DataFrame]) -> Data:
    study, sources = blueprint.study, blueprint.item_sources
    items = [
        row
        for source in sources
        for row in Item.objects.filter(dataset=source).values_list("key", "categories")
    ]
    catalogue = (
        pd.DataFrame(items, columns=["item_id", "categories"])
        .astype({"item_id": "str"})
        .drop_duplicates("item_id")
    )
    options = Options(blueprint.list_length, study.relevant_rating)
    return Data(
        lists,
        stored(study, "holdout"),
        stored(study, "history"),
        catalogue if items else None,
        options=options,
    )


def add_list_metrics(blueprint: Blueprint, results: Results) -> None:
    lists = {
        algorithm.name: imported_lists(blueprint, algorithm)
        for algorithm in blueprint.study.algorithms.all()
    }
    data = data_of(blueprint, {name: rows for name, rows in lists.items() if len(rows)})
    metrics = evaluate(replace(data, predictions=stored(blueprint.study, "predictions")))
    results.offline, results.curves, results.offline_notes = (
        metrics.values,
        metrics.curves,
        metrics.notes,
    )
    if unlisted := [name for name in lists if name not in data.lists]:
        text = gettext_noop(
            "These have no imported lists, and are measured on what people were shown: %(names)s."
        )
        results.offline_notes.append(Message(text, {"names": ", ".join(unlisted)}))


def with_their_arm(
    study: Study, rows: pd.DataFrame, frame: pd.DataFrame, results: Results
) -> pd.DataFrame:
    """The outcomes of users whom the eligible panel has in that very arm."""
    arms = frame[frame["user_id"] != ""].set_index("user_id")[study.arm_column]
    matching = rows["user_id"].map(arms) == rows["algorithm"]
    if strangers := rows.loc[~matching, "user_id"].nunique():
        text = gettext_noop(
            "Users left out of the outcomes, because the eligible panel lacks them or has them in "
            "another arm: %(count)s."
        )
        results.notes.append(Message(text, {"count": strangers}))
    return rows[matching]


def weigh_users(study: Study, people: pd.DataFrame, arm: np.ndarray) -> Weights:
    """Each production arm to the study's population, by its strata and raking variables."""
    frozen = study.frozen
    rake = [name for name in targets.raking_names(study) if name in people]
    categories = people[rake]
    for name in frozen.cuts.keys() & rake:
        categories[name] = sampling.banded(
            pd.to_numeric(people[name], errors="coerce"), frozen.cuts[name]
        )
    population = dict(frozen.margins)
    if strata := " / ".join(targets.strata_names(study)):
        categories[strata] = targets.strata_across_arms(study, people["_stratum"])
        population[strata] = targets.sizes_across_arms(study)
    return weigh_each_arm(categories, population, strata, rake, None, arm)


def add_outcomes(study: Study, results: Results) -> None:
    rows = stored(study, "outcomes")
    if rows is None or rows.empty:
        return
    algorithms = sorted(
        {*study.algorithms.values_list("name", flat=True), *rows["algorithm"].unique()}
    )
    users = rows.groupby("algorithm")["user_id"].nunique().reindex(algorithms, fill_value=0)
    results.split = outcomes.split(users, study.planned_split)
    frame = stored(study, "frame") if study.arm_column else None
    if frame is None:
        people = rows[["user_id"]].drop_duplicates()
        weights = weigh(people, {})
    else:
        rows = with_their_arm(study, rows, frame, results)
        if rows.empty:
            return
        people = frame[frame["user_id"].isin(rows["user_id"].unique())]
        arm = codes(people[study.arm_column], algorithms)
        try:
            weights = weigh_users(study, people, arm)
        except Stop as stop:
            results.notes.append(stop.message)
            return
        results.outcome_balance = balance.by_arm(weights, arm, algorithms)
        results.outcome_notes = list(balance.notes(weights, names={}))
    scores, differences = outcomes.compare(rows, people["user_id"], algorithms, weights)
    results.outcomes, results.outcome_differences = pd.DataFrame(scores), pd.DataFrame(differences)


def inputs_of(study: Study) -> str:
    files = sorted((dataset.pk, dataset.rows) for dataset in editing.datasets_of(study))
    settings = [
        study.list_length,
        study.relevant_rating,
        study.planned_split,
        list(study.algorithms.values_list("name", "source")),
    ]
    return hashlib.sha256(repr([files, settings]).encode()).hexdigest()


def stored_evaluation(study: Study) -> Results | None:
    """If it is up to date. An anonymised study's can never be made again."""
    fresh = Evaluation.objects.filter(
        study=study, **({} if study.anonymised_at else {"inputs": inputs_of(study)})
    )
    found = fresh.values_list("results", flat=True).first()
    return Results.from_stored(found) if found else None


def evaluated(study: Study) -> Results:
    results = Results()
    add_list_metrics(Blueprint(study), results)
    add_outcomes(study, results)
    return results


def refresh_evaluation(study: Study) -> None:
    if study.anonymised_at or stored_evaluation(study):
        return
    with snapshot():
        inputs, results = inputs_of(study), evaluated(study)
    Evaluation.objects.get_or_create(study=study, defaults={"results": {}})
    # A job that began before the study was anonymised must not replace what was kept.
    unkept = Evaluation.objects.filter(study=study, study__anonymised_at=None)
    unkept.update(inputs=inputs, results=results.to_stored())


def has_files(study: Study) -> bool:
    return (
        study.datasets.filter(kind__in=PER_USER).exists()
        or Evaluation.objects.filter(study=study).exclude(shown=None).exists()
    )


def measure_shown(collected: Collected) -> pd.DataFrame:
    """A row per list that was shown, and a column per measure."""
    slots, parts = [], []
    for chunk in collected.exposure_chunks("items", "participation__user_id"):
        shown = chunk[chunk["items"].map(len) > 0]
        slots.append(shown[["participant", "position", "side"]])
        # The round only has to tell one person's lists apart.
        shown = shown.assign(
            user_id=shown["participation__user_id"],
            round=sum(map(len, slots)) + np.arange(-len(shown), 0),
        )
        parts.append(flattened(shown, collected.blueprint.list_length))
    keys = pd.concat(slots, ignore_index=True)
    if not len(keys):
        return keys
    evaluator = Evaluator(data_of(collected.blueprint, {"shown": pd.concat(parts)}))
    return keys.assign(**evaluator.per_list(evaluator.coded.lists("shown")))


def shown_measures(collected: Collected) -> Iterator[pd.DataFrame]:
    """Never while blind: the same figures under codes and under names would match the two up."""
    if collected.study.blind or not has_files(collected.study):
        return
    kept = Evaluation.objects.filter(study=collected.study).values_list("shown", flat=True).first()
    per_list = (
        pd.read_parquet(io.BytesIO(kept))
        if kept and collected.study.anonymised_at
        else measure_shown(collected)
    )
    keys = ["participant", "position", "side", "algorithm"]
    rows = collected.exposures[keys].merge(
        per_list.astype({"participant": collected.exposures["participant"].dtype})
    )
    for name in rows.columns.difference(keys, sort=False):
        yield (
            rows.assign(measure=name, kind=OFFLINE, value=rows[name])[MEASURE_COLUMNS]
            .dropna(subset="value")
            .astype({"measure": "category", "kind": "category"})
        )


def join(study: Study, results: Results) -> None:
    if not study.blind and has_files(study):
        with progress.listening(lambda share: None):
            found = stored_evaluation(study) or evaluated(study)
        for name in JOINED:
            setattr(results, name, getattr(found, name))
        results.notes += found.notes


def keep_for_anonymous(study: Study) -> None:
    """The lists and files that these figures come from are about to go."""
    refresh_evaluation(study)
    if has_files(study) and not study.anonymised_at:
        with snapshot():
            shown = measure_shown(Collected(study)).to_parquet()
        Evaluation.objects.filter(study=study, study__anonymised_at=None).update(shown=shown)
