"""Recommendation lists. A file may hold several algorithms' lists, and each gets a dataset."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from blindtaste.core import progress
from blindtaste.core.errors import Refusal, some
from blindtaste.core.models import Dataset
from blindtaste.core.storage.batches import in_batches
from blindtaste.core.storage.datasets import create, insert_rows
from blindtaste.core.storage.staged import Preview, Staged
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table
from surveys.arms.imported import imported_lists
from surveys.building.editing import discard_later
from surveys.design.blueprint import Blueprint
from surveys.importing.kinds.base import Context, FileKind
from surveys.importing.kinds.catalogue import CatalogueFile, item_frame, store_items
from surveys.models import Algorithm, RankedList
from surveys.models.locks import LockedStudy
from surveys.models.schemas import ListDetails
from surveys.readers import recommendations
from surveys.readers.recommendations import LONGEST_ALGORITHM_NAME

MOST_ALGORITHMS_NAMED = 20
ROWS_PER_PROGRESS_REPORT = 1000
SUPPLIED_COLUMNS = ["user_id", "item_id", "round"]  # the reader adds those that a file lacks

LIST_FIELDS = ["user_id", "round", "context", "items", "explanations"]
ListRow = tuple[str, int, str, list[str], list[str]]  # a value for each of those


class ListsFile(FileKind):
    name = "lists"
    title = gettext_lazy("Lists")
    description = gettext_lazy(
        "A row per recommended item: item_id or title, and rank or score. Add user_id for "
        "personal lists. A file's name becomes the algorithm's, unless it has an algorithm "
        "column."
    )
    key = ""  # each algorithm names its own file
    page = "algorithms"
    several_at_once = True
    only_adds_once_open = True

    def stage(self, source: Source, context: Context) -> Staged:
        return stage_lists(source, context)

    def keep(self, study: LockedStudy, dataset: Dataset) -> None:
        if study.is_draft:
            replace_lists(study, dataset)
        else:
            add_people(study, dataset)


def stage_lists(source: Source, context: Context) -> Staged:
    tables = recommendations.read_lists(source)
    if context.algorithm:
        tables = {context.algorithm: table_of(context.algorithm, tables)}
    elif recommendations.is_catalogue(first_of(tables)):
        staged = CatalogueFile().stage(source, context)
        staged.preview.facts = [
            _("This is too long to be one list, so it is read as the catalogue.")
        ]
        return staged
    datasets = []
    for done, (algorithm, table) in enumerate(tables.items()):
        with progress.part(done / len(tables), (done + 1) / len(tables)):
            name = algorithm[:LONGEST_ALGORITHM_NAME]
            datasets.append(store_lists(name, table, context.known_items, source.digest))
    return Staged(datasets, preview_of(tables, datasets))


def first_of(tables: Mapping[str, Table]) -> Table:
    return next(iter(tables.values()))


def table_of(algorithm: str, tables: Mapping[str, Table]) -> Table:
    """A file with one algorithm goes by any name; from a file with several, the name picks."""
    if algorithm in tables:
        return tables[algorithm]
    if len(tables) == 1:
        return first_of(tables)
    text = _("%(file)s has no lists for “%(name)s”. It has: %(names)s.")
    names = some(tables, MOST_ALGORITHMS_NAMED)
    raise Refusal(text % {"file": first_of(tables).name, "name": algorithm, "names": names})


def store_lists(
    algorithm: str, table: Table, known_items: list[str] | None, digest: str
) -> Dataset:
    """Stores one algorithm's rows, in which each list's items stand together and in order."""
    frame = table.frame
    is_titled = "title" in table
    if known_items is not None and not is_titled:
        recommendations.require_known(table, known_items)
    starts = np.flatnonzero(~frame.duplicated(["user_id", "round"]))
    ends = np.append(starts[1:], len(frame))
    lengths = ends - starts
    details = ListDetails(
        algorithm=algorithm,
        digest=digest,
        personal=bool(frame["user_id"].iloc[0]),
        titled=is_titled,
        worded="explanation" in table or "context" in table,
        users=int(frame["user_id"].nunique()),
        shortest=int(lengths.min()),
        longest=int(lengths.max()),
        notes=recommendations.order_doubts(table),
    )
    dataset = create(ListsFile.name, table.name, len(table), details)
    if is_titled:
        in_file_order = replace(table, frame=frame.sort_index())
        store_items(dataset, in_file_order)
    rows = list_rows(table, starts.tolist(), ends.tolist())
    insert_rows(RankedList(dataset=dataset), LIST_FIELDS, rows)
    return dataset


def list_rows(table: Table, starts: list[int], ends: list[int]) -> Iterator[ListRow]:
    """A row per list. Each runs from its start in the table up to its end."""
    frame = table.frame
    items = frame["item_id"].tolist()
    explanations = frame["explanation"].tolist() if "explanation" in table else []
    user_ids = frame["user_id"].iloc[starts].tolist()
    rounds = frame["round"].iloc[starts].tolist()
    contexts = table.optional("context").iloc[starts].tolist()
    lists = zip(starts, ends, user_ids, rounds, contexts, strict=True)
    for start, end, user_id, round_number, context in lists:
        if start // ROWS_PER_PROGRESS_REPORT < end // ROWS_PER_PROGRESS_REPORT:
            progress.report(end / len(items))
        own_explanations = explanations[start:end]
        if not any(own_explanations):
            own_explanations = []
        yield user_id, round_number, context, items[start:end], own_explanations


def preview_of(tables: Mapping[str, Table], datasets: list[Dataset]) -> Preview:
    """It shows the first algorithm's rows, and counts all."""
    table = first_of(tables)
    details = [ListDetails.of(dataset) for dataset in datasets]
    facts = [summary(own) for own in details]
    if "rank" not in table:
        facts += details[0].notes or [order_without_ranks(table)]
    supplied = [column for column in SUPPLIED_COLUMNS if column not in table.headers]
    preview = Preview.of(replace(table, frame=table.frame.drop(columns=supplied)), *facts)
    preview.count = sum(map(len, tables.values()))
    return preview


def summary(details: ListDetails) -> str:
    if not details.personal:
        text = _("%(algorithm)s: one list for everyone, of %(longest)s items.")
    elif details.shortest == details.longest:
        text = _("%(algorithm)s: lists for %(users)s people, of %(longest)s items.")
    else:
        text = _("%(algorithm)s: lists for %(users)s people, of %(shortest)s to %(longest)s items.")
    return text % details.model_dump()


def order_without_ranks(table: Table) -> str:
    if "score" in table:
        return _("Ordered by score, highest first.")
    return _("Ordered as in the file.")


def algorithms_in(datasets: list[Dataset]) -> list[str]:
    """Whose lists are among these datasets: a name for each."""
    lists = [dataset for dataset in datasets if dataset.kind == ListsFile.name]
    return [ListDetails.of(dataset).algorithm for dataset in lists]


def rename_algorithm(dataset: Dataset, name: str) -> None:
    """Gives staged lists to another algorithm than their file named."""
    details = ListDetails.of(dataset)
    details.algorithm = name
    dataset.details = details.model_dump()
    dataset.save()


def replace_lists(draft: LockedStudy, dataset: Dataset) -> None:
    algorithm, _created = draft.algorithms.update_or_create(
        name=ListDetails.of(dataset).algorithm, defaults={"source": Algorithm.Source.FILE}
    )
    discard_later(algorithm.datasets.all())
    algorithm.datasets.set([dataset])


def add_people(study: LockedStudy, dataset: Dataset) -> None:
    details = ListDetails.of(dataset)
    with_personal_lists = study.algorithms.filter(datasets__details__personal=True)
    algorithm = with_personal_lists.filter(name=details.algorithm).first()
    if not (algorithm and details.personal):
        text = _(
            "An open study only takes further people's lists for its algorithms, not “%(name)s”."
        )
        raise Refusal(text % {"name": details.algorithm})
    algorithm.datasets.add(dataset)


def list_frame(algorithm: Algorithm, datasets: list[Dataset]) -> pd.DataFrame:
    """An algorithm's lists as one table that can be read again: a row per list and item."""
    details = [ListDetails.of(dataset) for dataset in datasets]
    lists = pd.DataFrame(lists_in_force(algorithm), columns=LIST_FIELDS)
    rows = lists.drop(columns="explanations").explode("items").rename(columns={"items": "item_id"})
    rows["rank"] = rows.groupby(level=0).cumcount() + 1
    if any(own.worded for own in details):
        rows["explanation"] = explanation_cells(lists)
    else:
        del rows["context"]
    rows = rows.reset_index(drop=True)
    if any(own.titled for own in details):
        rows = rows.merge(item_frame(datasets), how="left", on="item_id")
    if not details[0].personal:
        del rows["user_id"]
    return rows


def lists_in_force(algorithm: Algorithm) -> Iterator[ListRow]:
    """The lists that people get, where several files may have one for the same person."""
    blueprint = Blueprint(algorithm.study)
    stored = RankedList.objects.filter(dataset__algorithms=algorithm).order_by("pk")
    all_user_ids = dict.fromkeys(stored.values_list("user_id", flat=True))
    for user_ids in in_batches(all_user_ids):
        lists = imported_lists(blueprint, user_ids, [algorithm])
        for user_id in user_ids:
            for number, content in sorted(lists[algorithm.pk, user_id].items()):
                yield user_id, number, content.context, content.items, content.explanations


def explanation_cells(lists: pd.DataFrame) -> list[str]:
    cells: list[str] = []
    for items, explanations in zip(lists["items"], lists["explanations"], strict=True):
        cells += explanations or [""] * len(items)
    return cells
