"""Stores panel files and population tables."""

from collections.abc import Collection
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from blindtaste.core.models import Dataset
from blindtaste.core.storage import datasets
from blindtaste.core.storage.datasets import Staged
from blindtaste.core.storage.stored_tables import preview, store_table
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.sources import Source
from panels import files
from panels.attributes import identifies
from panels.models import Panel, PanelDetails


def stage_panel(source: Source, keep: Collection[str] = ()) -> Staged:
    """Columns that name people are not stored at all, unless `keep` has them."""
    table, kept = files.read_panel(source), {plain(name) for name in keep}
    columns = table.frame.columns.drop(["user_id", "email"], errors="ignore")
    private = [
        column for column in columns if plain(column) not in kept and identifies(table, column)
    ]
    attributes = [column for column in columns if column not in private]
    notes = (
        [_("Not kept, because they identify people: %(names)s.") % {"names": some(private, 30)}]
        if private
        else []
    )
    shown = preview(
        table, _("Attributes: %(names)s.") % {"names": some(attributes, 30) or "–"}, *notes
    )
    table = replace(table, frame=table.frame.drop(columns=private))
    numeric = [column for column in attributes if files.make_numeric(table, column)]
    details = PanelDetails(attributes=attributes, numeric=numeric, notes=notes)
    return [store_table("panel", table, details)], shown


def stage_population(source: Source) -> Staged:
    table = files.read_population(source)
    fact = _("Variables: %(names)s.") % {"names": some(table.frame["variable"].unique())}
    return [store_table("population", table)], preview(table, fact)


def replace_people(panel: Panel, people: Dataset) -> None:
    old, panel.people = panel.people_id, people
    panel.save(update_fields=["people"])
    transaction.on_commit(lambda: datasets.discard_unused([old]))
