"""Anonymising stores the items of all sources as one catalogue, which a copy can draw from."""

import random
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.db.models import F

from surveys.building import copying
from surveys.design.blueprint import Blueprint
from surveys.design.catalogue import Catalogue
from surveys.models import Item
from surveys.privacy import anonymising
from surveys.taking import closing

migration = import_module("surveys.migrations.0027_merged_catalogues_in_order")


def titled_lists(first_id):
    rows = [f"u{user:03},{first_id + user},Title {first_id + user}" for user in range(12)]
    return "\n".join(["user_id,item_id,title", *rows])


@pytest.mark.parametrize("by_the_first_release", [False, True])
def test_every_item_of_a_merged_catalogue_can_be_drawn(studies, owner, by_the_first_release):
    study = studies.open(
        owner,
        catalogue=None,
        algorithms=[{"name": "a", "lists": "a.csv"}, {"name": "b", "lists": "b.csv"}],
        files={"a.csv": titled_lists(1000), "b.csv": titled_lists(2000)},
    )
    closing.close_study(study)
    anonymising.anonymise(study)
    if by_the_first_release:
        Item.objects.update(number=F("number") / 2)
        migration.renumber(apps, SimpleNamespace(connection=connection))
    study.refresh_from_db()
    catalogue = Catalogue(Blueprint(copying.copy(study, owner)))
    assert len(set(catalogue.sample(random.Random(1), 24))) == 24
