"""Recommendation lists. A file may hold several algorithms' lists, and each gets a dataset."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from blindtaste.core import progress
from blindtaste.core.batches import in_batches
from blindtaste.core.errors import Refusal, shortened, some
from blindtaste.core.file_settings import FileSettings
from blindtaste.core.models import Dataset
from blindtaste.core.storage.datasets import create, insert_rows
from blindtaste.core.tables.frugal import repeats
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table
from surveys.arms.imported import imported_lists, is_complete
from surveys.building.editing import discard_later
from surveys.design.blueprint import Blueprint
from surveys.importing.kinds.base import Context, FileKind
from surveys.importing.kinds.catalogue import CatalogueFile
from surveys.importing.kinds.items import ItemCopy, details_of, store_items
from surveys.models import Algorithm, RankedList, Study
from surveys.models.locks import LockedStudy
from surveys.models.schemas import ListDetails
from surveys.readers import recommendations
from surveys.readers.catalogue import with_further_columns
from surveys.readers.layouts import LISTS, MAY_BE_PERSONAL
from surveys.readers.recommendations import LONGEST_ALGORITHM_NAME

MOST_ALGORITHMS_NAMED = 20
ITEMS_SHOWN = 3

LIST_FIELDS = ["user_id", "round", "context", "items", "explanations", "rows"]
ListRow = tuple[str, int, str, list[str], list[str], list[str]]  # a value for each of those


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

    def parts_of(self, source: Source, context: Context) -> list[Source]:
        if context.algorithm:
            return list(recommendations.sheets_for(source, [context.algorithm]))
        return recommendations.sheets_of(source)

    def stage(self, source: Source, context: Context) -> list[Dataset]:
        return stage_lists(source, context)

    def keep(self, study: LockedStudy, dataset: Dataset) -> None:
        if study.is_draft:
            replace_lists(study, dataset)
        else:
            add_people(study, dataset)


def stage_lists(source: Source, context: Context) -> list[Dataset]:
    tables = recommendations.read_lists(source, context.known_items)
    if context.algorithm:
        tables = tables_of([context.algorithm], tables)
    elif recommendations.is_catalogue(first_of(tables)):
        del tables  # it is as large as what is read next
        return stage_as_catalogue(source, context)
    return store_each(tables, context)


def stage_as_catalogue(source: Source, context: Context) -> list[Dataset]:
    datasets = CatalogueFile().stage(source, context)
    account = source.account
    account.tell(_("This is too long to be one list, so it is read as the catalogue."))
    account.roles = [role for role in account.roles if role in LISTS.aliases]  # it comes as lists
    return datasets


def first_of(tables: Mapping[str, Table]) -> Table:
    return next(iter(tables.values()))


def tables_of(algorithms: list[str], tables: Mapping[str, Table]) -> dict[str, Table]:
    """Those of these algorithms. The file's others are left out."""
    wanted = {algorithm: table_of(algorithm, tables) for algorithm in algorithms}
    for name, table in tables.items():
        if len(tables) > 1 and name not in wanted:
            table.account.leave_out(table.frame.index, _("of another algorithm"))
    return wanted


def table_of(algorithm: str, tables: Mapping[str, Table]) -> Table:
    """A file with one algorithm goes by any name; from a file with several, the name picks."""
    if algorithm in tables:
        return tables[algorithm]
    if len(tables) == 1:
        return first_of(tables)
    text = _("%(file)s has no lists for “%(name)s”. It has: %(names)s.")
    names = some(tables, MOST_ALGORITHMS_NAMED)
    raise Refusal(text % {"file": first_of(tables).name, "name": algorithm, "names": names})


def store_each(tables: Mapping[str, Table], context: Context) -> list[Dataset]:
    datasets = []
    for done, (algorithm, table) in enumerate(tables.items()):
        with progress.part(done / len(tables), (done + 1) / len(tables)):
            name = algorithm[:LONGEST_ALGORITHM_NAME]
            datasets.append(store_lists(name, table, context.known_items))
        if context.study and not context.study.is_draft:
            name_lists_in_place(context.study, name, table)
    first = first_of(tables)
    first.account.tell(first_list(first))
    return datasets


def name_lists_in_place(study: Study, name: str, table: Table) -> None:
    """An open study replaces no list, so the account must not count such rows as kept."""
    algorithm = study.algorithms.filter(name=name).first()
    if not algorithm:
        return
    blueprint = Blueprint(study)
    frame = table.frame
    file_rounds = set(frame["round"].unique())
    in_place = []
    for user_ids in in_batches(frame["user_id"].unique()):
        present = imported_lists(blueprint, user_ids, [algorithm])
        for (_algorithm_id, user_id), rounds in present.items():
            closed = file_rounds if is_complete(blueprint, rounds) else file_rounds & rounds.keys()
            in_place += [(user_id, number) for number in closed]
    is_in_place = pd.MultiIndex.from_frame(frame[["user_id", "round"]]).isin(in_place)
    table.account.leave_out(frame.index[is_in_place], _("in the open study already"))


def store_lists(algorithm: str, table: Table, known_items: pd.Series) -> Dataset:
    """Stores one algorithm's rows, in which each list's items stand together and in order."""
    is_titled = "title" in table
    if is_titled:
        table = with_further_columns(table)
    frame = table.frame
    if len(known_items) and not is_titled:
        recommendations.require_known(table, known_items)
    starts = np.flatnonzero(~repeats(frame[["user_id", "round"]]))
    ends = np.append(starts[1:], len(frame))
    lengths = ends - starts
    details = ListDetails(
        **details_of(table).model_dump(),
        algorithm=algorithm,
        personal=bool(frame["user_id"].iloc[0]),
        titled=is_titled,
        worded="explanation" in table or "context" in table,
        in_rows="row" in table,
        users=int((~repeats(frame[["user_id"]].take(starts))).sum()),
        shortest=int(lengths.min()),
        longest=int(lengths.max()),
    )
    if details.in_rows:
        is_new = ~repeats(frame[["user_id", "round", "item_id"]])
        details.most_items = int(np.add.reduceat(is_new.to_numpy(int), starts).max())
    table.account.tell(summary(details))
    dataset = create(ListsFile.name, table.name, len(table), details)
    if is_titled:
        in_file_order = replace(table, frame=frame.sort_index(kind="stable"))
        store_items(dataset, in_file_order)
    rows = list_rows(table, starts, ends)
    insert_rows(RankedList(dataset=dataset), LIST_FIELDS, rows)
    return dataset


def list_rows(table: Table, starts: np.ndarray, ends: np.ndarray) -> Iterator[ListRow]:
    """A row per list. Each runs from its start in the table up to its end."""
    frame = table.frame
    for batch in in_batches(zip(starts, ends, strict=True)):
        # A batch at a time, as Python's own objects take ten times the room.
        batch_starts = [start for start, _end in batch]
        offset = batch_starts[0]
        rows = frame.iloc[offset : batch[-1][1]]
        items = rows["item_id"].tolist()
        explanations = rows["explanation"].tolist() if "explanation" in table else []
        labels = rows["row"].tolist() if "row" in table else []
        firsts = rows.iloc[np.array(batch_starts) - offset]
        contexts = firsts["context"].tolist() if "context" in table else [""] * len(batch)
        owners = zip(firsts["user_id"].tolist(), firsts["round"].tolist(), contexts, strict=True)
        for (start, end), owner in zip(batch, owners, strict=True):
            own = slice(start - offset, end - offset)
            yield *owner, items[own], unless_blank(explanations[own]), unless_blank(labels[own])
        progress.report(batch[-1][1] / len(frame))


def unless_blank(texts: list[str]) -> list[str]:
    return texts if any(texts) else []


def first_list(table: Table) -> str:
    """A glance at it shows a file that was misunderstood."""
    rows = table.frame.head(ITEMS_SHOWN)
    rows = rows[rows["user_id"] == rows["user_id"].iloc[0]]
    items = " · ".join(
        shortened(item, 40) for item in rows["title" if "title" in table else "item_id"]
    )
    return _("The first list begins: %(items)s") % {"items": items}


def summary(details: ListDetails) -> str:
    if not details.personal:
        text = _("%(algorithm)s: one list for everyone, of %(longest)s items.")
    elif details.shortest == details.longest:
        text = _("%(algorithm)s: lists for %(users)s people, of %(longest)s items.")
    else:
        text = _("%(algorithm)s: lists for %(users)s people, of %(shortest)s to %(longest)s items.")
    return text % details.model_dump()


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
    algorithm, _created = draft.algorithms.get_or_create(name=ListDetails.of(dataset).algorithm)
    discard_later(algorithm.files())
    algorithm.source = Algorithm.Source.FILE
    algorithm.similar = None
    algorithm.save()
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


def roles_of_copy(datasets: list[Dataset]) -> list[str]:
    """The columns of `list_frame` that do not describe the items."""
    details = [ListDetails.of(dataset) for dataset in datasets]
    is_worded = any(own.worded for own in details)
    wanted = {
        "user_id": details[0].personal,
        "round": True,
        "context": is_worded,
        "rank": True,
        "explanation": is_worded,
        "row": any(own.in_rows for own in details),
    }
    return [role for role in wanted if wanted[role]]


def copy_of_items(algorithm: Algorithm, datasets: list[Dataset]) -> ItemCopy | None:
    if not any(ListDetails.of(dataset).titled for dataset in datasets):
        return None
    return ItemCopy(algorithm.study, datasets, LISTS, beside=roles_of_copy(datasets))


def settings_of_copy(algorithm: Algorithm, datasets: list[Dataset]) -> FileSettings:
    items = copy_of_items(algorithm, datasets)
    settings = items.settings() if items else FileSettings()
    if "row" in roles_of_copy(datasets):  # its labels may look like numbers of rows
        settings.columns["row"] = "row"
    if items and "user_id" in items.headers:
        stated = [role for role in MAY_BE_PERSONAL if role in items.headers]
        settings.columns |= {role: items.headers[role] for role in stated}
    return settings


def list_frame(algorithm: Algorithm, datasets: list[Dataset]) -> pd.DataFrame:
    """An algorithm's lists as one table that can be read again: a row per list and item."""
    roles = roles_of_copy(datasets)
    lists = pd.DataFrame(lists_in_force(algorithm), columns=LIST_FIELDS)
    rows = lists.drop(columns=["explanations", "rows"]).explode("items")
    rows["rank"] = rows.groupby(level=0).cumcount() + 1
    if "explanation" in roles:
        rows["explanation"] = cell_per_item(lists, "explanations")
    if "row" in roles:
        rows["row"] = cell_per_item(lists, "rows")
    rows = rows[[name for name in rows if name in [*roles, "items"]]].reset_index(drop=True)
    items = copy_of_items(algorithm, datasets)
    id_header = items.headers["item_id"] if items else "item_id"
    rows = rows.rename(columns={"items": id_header})
    return rows.merge(items.frame(), how="left", on=id_header) if items else rows


def lists_in_force(algorithm: Algorithm) -> Iterator[ListRow]:
    """The lists that people get, where several files may have one for the same person."""
    blueprint = Blueprint(algorithm.study)
    stored = RankedList.objects.filter(dataset__algorithms=algorithm).order_by("pk")
    all_user_ids = dict.fromkeys(stored.values_list("user_id", flat=True))
    for user_ids in in_batches(all_user_ids):
        lists = imported_lists(blueprint, user_ids, [algorithm])
        for user_id in user_ids:
            for number, content in sorted(lists[algorithm.pk, user_id].items()):
                owner = user_id, number, content.context
                yield *owner, content.items, content.explanations, content.rows


def cell_per_item(lists: pd.DataFrame, field: str) -> list[str]:
    cells: list[str] = []
    for items, texts in zip(lists["items"], lists[field], strict=True):
        cells += texts or [""] * len(items)
    return cells
