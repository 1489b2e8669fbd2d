"""Stores panel files and population tables."""

from collections.abc import Collection
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from blindtaste.core.models import Dataset
from blindtaste.core.storage import datasets
from blindtaste.core.storage.stored_tables import store_table
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.sources import Source
from panels import files, values
from panels.attributes import MOST_COLUMNS_NAMED, identifies
from panels.models import Panel, PanelDetails


def stage_panel(source: Source, keep: Collection[str] = ()) -> list[Dataset]:
    """Columns that name people are not stored at all, unless `keep` has them."""
    table = files.read_panel(source)
    wanted = {plain(name) for name in keep}
    attributes = []
    identifying = []
    for column in table.others:
        if plain(column) not in wanted and identifies(table, column):
            identifying.append(column)
        else:
            attributes.append(column)
    table.account.use(map(table.header_of, attributes))
    if identifying:
        text = _("Not kept, because they identify people: %(names)s.")
        table.account.tell(text % {"names": some(identifying, MOST_COLUMNS_NAMED)})

    table = replace(table, frame=table.frame.drop(columns=identifying))
    numeric = [column for column in attributes if table.is_numeric(column)]
    for column in attributes:
        if column not in numeric:
            table = values.with_one_spelling(table, column)
            continue
        table = values.with_no_value_empty(table, column)
        if values.are_amounts(table.frame[column]):
            table.numbers(column, required=False)  # a doubt is refused while it can be settled
    details = PanelDetails(attributes=attributes, numeric=numeric)
    return [store_table("panel", table, details)]


def stage_population(source: Source) -> list[Dataset]:
    table = files.read_population(source)
    variables = some(table.frame["variable"].unique())
    table.account.tell(_("Variables: %(names)s.") % {"names": variables})
    return [store_table("population", table)]


def replace_people(panel: Panel, people: Dataset) -> None:
    old_id = panel.people_id
    panel.people = people
    panel.save(update_fields=["people"])
    transaction.on_commit(lambda: datasets.discard_unused([old_id]))
