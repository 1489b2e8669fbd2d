from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection
from django.db.models.functions import Lower

from surveys.design.blueprint import Blueprint
from surveys.models import Item
from surveys.taking.item_search import keys_found

MIGRATION = import_module("surveys.migrations.0023_searchable_names")


def test_items_that_were_stored_earlier_are_found_by_their_names(studies, monkeypatch):
    blueprint = Blueprint(studies.draft())
    Item.objects.update(search_text=Lower("title"))
    monkeypatch.setattr(MIGRATION, "BATCH_ROWS", 70)
    MIGRATION.respell(apps, SimpleNamespace(connection=connection))
    assert keys_found(blueprint, "title399", 5) == ["399"]
    assert not Item.objects.filter(search_text=Lower("title")).exists()
