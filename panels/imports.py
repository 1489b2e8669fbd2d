"""Stores panel files and population tables."""

from dataclasses import replace
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from blindtaste.core import datasets
from blindtaste.core.datasets import Staged
from blindtaste.core.errors import some
from blindtaste.core.models import Dataset
from blindtaste.core.sources import Source
from blindtaste.core.stored_tables import preview, store_table
from panels import files
from panels.models import Panel


def stage_panel(source: Source) -> Staged:
    table = files.read_panel(source)
    attributes = files.attributes_of(table)
    facts = [_("Attributes: %(names)s.") % {"names": some(attributes, 30) or "–"}]
    if private := [column for column in table.frame if column not in {*attributes, "user_id", "email"}]:
        facts.append(_("Not kept, because they identify people: %(names)s.") % {"names": some(private, 30)})
    shown = preview(table, *facts)
    table = replace(table, frame=table.frame.drop(columns=private))
    numeric = [column for column in attributes if files.make_numeric(table, column)]
    return [store_table("panel", table, attributes=attributes, numeric=numeric)], shown


def stage_population(source: Source) -> Staged:
    table = files.read_population(source)
    fact = _("Variables: %(names)s.") % {"names": some(table.frame["variable"].unique())}
    return [store_table("population", table)], preview(table, fact)


def stage_upload(uploads: list[int]) -> dict[str, Any]:
    return datasets.stage_uploads(uploads, stage_panel)


def replace_people(panel: Panel, people: Dataset) -> None:
    old, panel.people = panel.people_id, people
    panel.save(update_fields=["people"])
    transaction.on_commit(lambda: datasets.discard_unused([old]))
