from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

MIGRATION = import_module("surveys.migrations.0004_labels_become_ids")


@pytest.mark.parametrize(
    ("question", "label", "id_"),
    [
        ({"scale": "own"}, "Many films", "3"),
        ({"scale": "own"}, "none", "1"),
        ({"scale": "agree-7-centred"}, "Agree", "2"),
        ({"scale": "agree-7-centred"}, "+3", "3"),
        ({"type": "two-ended", "choices": ["dull", "fun"]}, "5 fun", "5"),
        ({"choices": ["Old {items}", "New {items}"]}, "New films", "New films"),
        ({"choices": ["Tea", "Coffee"]}, "tea", "Tea"),
    ],
)
def test_a_label_that_the_first_release_stored_becomes_its_id(studies, question, label, id_):
    screening = {
        "code": "q",
        "text": "Q?",
        "place": "before",
        "role": "screening",
        "accept": [label],
    } | question
    scale = {"name": "own", "labels": ["None", "{items}", "Many {items}"]}
    study = studies.open(item_kind="film", scales=[scale], questions=[screening])
    study.questions.filter(code="q").update(accept=[label])
    MIGRATION.convert(apps, SimpleNamespace(connection=connection))
    assert study.questions.get(code="q").accept == [id_]
