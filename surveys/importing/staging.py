"""Stores files as datasets that nothing uses yet.

`editing.attach` then switches a study to them in one step.
"""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from blindtaste.core import progress
from blindtaste.core.errors import Refusal, some
from blindtaste.core.models import Dataset, Details, TableDetails
from blindtaste.core.storage.datasets import Staged, create, insert_rows
from blindtaste.core.storage.stored_tables import load_table, preview, store_table
from blindtaste.core.tables.columns import Layout, plain
from blindtaste.core.tables.reading import read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table
from panels.imports import stage_panel, stage_population
from surveys.models import Item, RankedList, Study
from surveys.models.schemas import CatalogueDetails, ListDetails
from surveys.readers import recommendations, user_data

KINDS_BY_ID_HEADER = {
    "movieid": Study.ItemKind.FILM,
    "bookid": Study.ItemKind.BOOK,
    "isbn": Study.ItemKind.BOOK,
    "songid": Study.ItemKind.SONG,
    "trackid": Study.ItemKind.SONG,
    "productid": Study.ItemKind.PRODUCT,
    "articleid": Study.ItemKind.ARTICLE,
    "videoid": Study.ItemKind.VIDEO,
    "gameid": Study.ItemKind.GAME,
}
VOUCHERS = Layout(
    {"code": ("voucher", "voucher_code", "coupon", "gift_card", "兑换码", "兌換碼")}, [["code"]]
)


def store_items(dataset: Dataset, table: Table) -> None:
    items = recommendations.item_details(table)
    items["search_text"] = (items["title"] + " " + items["subtitle"]).map(Item.searchable)
    items["number"] = range(len(items))
    rows = zip(*(items[column].tolist() for column in items), strict=True)
    insert_rows(Item(dataset=dataset), list(items.columns), rows)


def stage_catalogue(source: Source) -> Staged:
    table = recommendations.read_catalogue(source)
    details = CatalogueDetails(
        by_popularity="popularity" in table,
        item_kind=KINDS_BY_ID_HEADER.get(plain(table.headers["item_id"])),
    )
    dataset = create("catalogue", source.name, len(table), details)
    store_items(dataset, table)
    return [dataset], preview(table)


def catalogue_keys(catalogues: Collection[Dataset]) -> list[str] | None:
    return (
        list(Item.objects.filter(dataset__in=catalogues).values_list("key", flat=True))
        if catalogues
        else None
    )


def store_lists(name: str, table: Table, known: list[str] | None, digest: str) -> Dataset:
    frame = table.frame
    if known is not None and "title" not in table:
        recommendations.require_known(table, known)
    starts = np.flatnonzero(~frame.duplicated(["user_id", "round"]))
    ends = np.append(starts[1:], len(frame))
    details = ListDetails(
        algorithm=name,
        digest=digest,
        personal=bool(frame["user_id"].iloc[0]),
        titled="title" in table,
        worded="explanation" in table or "context" in table,
        users=int(frame["user_id"].nunique()),
        shortest=int((ends - starts).min()),
        longest=int((ends - starts).max()),
        notes=recommendations.order_doubts(table),
    )
    dataset = create("lists", table.name, len(table), details)
    if "title" in table:
        store_items(dataset, Table(table.name, frame.sort_index(), table.separator, table.headers))
    items = frame["item_id"].tolist()
    explanations = frame["explanation"].tolist() if "explanation" in table else []
    heads = zip(
        *(
            column.iloc[starts].tolist()
            for column in (frame["user_id"], frame["round"], table.optional("context"))
        ),
        strict=True,
    )

    def rows() -> Iterator[tuple[Any, ...]]:
        for head, start, end in zip(heads, starts.tolist(), ends.tolist(), strict=True):
            if end % 1000 < end - start:
                progress.report(end / len(items))
            yield (
                *head,
                items[start:end],
                explanations[start:end] if any(explanations[start:end]) else [],
            )

    insert_rows(
        RankedList(dataset=dataset),
        ["user_id", "round", "context", "items", "explanations"],
        rows(),
    )
    return dataset


def rows_for(name: str, tables: dict[str, Table]) -> Table:
    """A file with one algorithm goes by any name; from a file with several, the name picks."""
    first = next(iter(tables.values()))
    if len(tables) > 1 and name not in tables:
        raise Refusal(
            _("%(file)s has no lists for “%(name)s”. It has: %(names)s.")
            % {"file": first.name, "name": name, "names": some(tables, 20)}
        )
    return tables.get(name, first)


def stage_lists(source: Source, known: list[str] | None = None, algorithm: str = "") -> Staged:
    tables = recommendations.read_lists(source)
    if not algorithm and recommendations.is_catalogue(next(iter(tables.values()))):
        staged, shown = stage_catalogue(source)
        return staged, shown | {
            "facts": [_("This is too long to be one list, so it is read as the catalogue.")]
        }
    if algorithm:
        tables = {algorithm: rows_for(algorithm, tables)}
    datasets, facts = [], []
    for number, (name, table) in enumerate(tables.items()):
        with progress.part(number / len(tables), (number + 1) / len(tables)):
            datasets.append(store_lists(name[:100], table, known, source.digest))
        if ListDetails.of(datasets[-1]).personal:
            fact = _(
                "%(algorithm)s: lists for %(users)s people, of %(shortest)s to %(longest)s items."
            )
            if ListDetails.of(datasets[-1]).shortest == ListDetails.of(datasets[-1]).longest:
                fact = _("%(algorithm)s: lists for %(users)s people, of %(longest)s items.")
        else:
            fact = _("%(algorithm)s: one list for everyone, of %(longest)s items.")
        facts.append(fact % ListDetails.of(datasets[-1]).model_dump())
    first = next(iter(tables.values()))
    if "rank" not in first:
        order = (
            _("Ordered by score, highest first.")
            if "score" in first
            else _("Ordered as in the file.")
        )
        facts += Details.of(datasets[0]).notes or [order]
    added = [column for column in ("user_id", "item_id", "round") if column not in first.headers]
    shown = preview(
        Table(first.name, first.frame.drop(columns=added), headers=first.headers), *facts
    )
    return datasets, shown | {"count": sum(map(len, tables.values()))}


def stage_vouchers(source: Source) -> Staged:
    table = read_table(source, VOUCHERS)
    table.ids("code")
    table.unique(["code"])
    return [store_table("vouchers", table)], preview(table)


def stage_ratings(kind: str, source: Source) -> Staged:
    table, facts = user_data.checked_ratings(
        read_table(source, user_data.RATINGS), graded=kind == "holdout"
    )
    return [store_table(kind, table, TableDetails(notes=facts))], preview(table, *facts)


def stage_predictions(source: Source, algorithms: Collection[str]) -> Staged:
    table = user_data.checked_predictions(read_table(source, user_data.PREDICTIONS), algorithms)
    return [store_table("predictions", table)], preview(table)


def stage_outcomes(
    source: Source, algorithms: Collection[str], people: Dataset | None = None, arm_column: str = ""
) -> Staged:
    table = user_data.checked_outcomes(read_table(source, user_data.OUTCOMES), algorithms)
    notes = (
        user_data.check_arms(table, load_table(people), arm_column) if people and arm_column else []
    )
    measures = _("Measures: %(names)s.") % {"names": some(table.frame["measure"].unique(), 30)}
    return [store_table("outcomes", table, TableDetails(notes=notes))], preview(
        table, measures, *notes
    )


def options_for(
    kind: str, algorithms: Collection[str], people: Dataset | None, arm_column: str
) -> dict[str, Any]:
    """What a file that names algorithms is checked against."""
    named: dict[str, Any] = {"algorithms": algorithms}
    return {
        "predictions": named,
        "outcomes": named | {"people": people, "arm_column": arm_column},
    }.get(kind, {})


PER_USER = ["history", "holdout", "predictions", "outcomes"]
STAGERS: dict[str, Callable[..., Staged]] = {
    "catalogue": stage_catalogue,
    "lists": stage_lists,
    "panel": stage_panel,
    "population": stage_population,
    "vouchers": stage_vouchers,
    "history": partial(stage_ratings, "history"),
    "holdout": partial(stage_ratings, "holdout"),
    "predictions": stage_predictions,
    "outcomes": stage_outcomes,
}
