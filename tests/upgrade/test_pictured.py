from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from surveys.design.blueprint import Blueprint
from surveys.models import Item

MIGRATION = import_module("surveys.migrations.0021_pictured_catalogues")


@pytest.mark.parametrize(("image", "layout"), [("https://example.org/1.jpg", "grid"), ("", "list")])
def test_a_stored_draft_gets_the_grid_if_it_has_images(studies, image, layout):
    study = studies.draft(people=0)
    Item.objects.filter(key="100").update(image=image)
    MIGRATION.note_images(apps, SimpleNamespace(connection=connection))
    assert Blueprint(study).usual_presentation.layout == layout
