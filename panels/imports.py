"""Stores panel files and population tables."""

from collections.abc import Collection
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from blindtaste.core.models import Dataset
from blindtaste.core.storage import datasets
from blindtaste.core.storage.staged import Preview, Staged
from blindtaste.core.storage.stored_tables import store_table
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.sources import Source
from panels import files
from panels.attributes import MOST_COLUMNS_NAMED, identifies
from panels.models import Panel, PanelDetails


def stage_panel(source: Source, keep: Collection[str] = ()) -> Staged:
    """Columns that name people are not stored at all, unless `keep` has them."""
    table = files.read_panel(source)
    wanted = {plain(name) for name in keep}
    attributes = []
    identifying = []
    for column in table.frame.columns.drop(["user_id", "email"], errors="ignore"):
        if plain(column) not in wanted and identifies(table, column):
            identifying.append(column)
        else:
            attributes.append(column)

    notes = []
    if identifying:
        text = _("Not kept, because they identify people: %(names)s.")
        notes.append(text % {"names": some(identifying, MOST_COLUMNS_NAMED)})
    attribute_names = some(attributes, MOST_COLUMNS_NAMED) or "–"
    preview = Preview.of(table, _("Attributes: %(names)s.") % {"names": attribute_names}, *notes)

    table = replace(table, frame=table.frame.drop(columns=identifying))
    numeric = [column for column in attributes if files.make_numeric(table, column)]
    details = PanelDetails(attributes=attributes, numeric=numeric, notes=notes)
    return Staged([store_table("panel", table, details)], preview)


def stage_population(source: Source) -> Staged:
    table = files.read_population(source)
    fact = _("Variables: %(names)s.") % {"names": some(table.frame["variable"].unique())}
    return Staged([store_table("population", table)], Preview.of(table, fact))


def replace_people(panel: Panel, people: Dataset) -> None:
    old_id = panel.people_id
    panel.people = people
    panel.save(update_fields=["people"])
    transaction.on_commit(lambda: datasets.discard_unused([old_id]))
