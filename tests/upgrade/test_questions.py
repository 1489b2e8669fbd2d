"""Questions that were stored before first impressions had a page and picks had “None of these”."""

from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from surveys.design.blueprint import Blueprint
from surveys.models import Page, Question
from tests.support.studies import LIKING, middle_or
from tests.support.visitor import Visitor


def upgrade():
    Question.objects.update(first=False)
    migration = import_module("surveys.migrations.0019_questions_keep_their_meaning")
    migration.upgrade(apps, SimpleNamespace(connection=connection))


def test_only_a_draft_gets_a_page_for_its_first_impression(studies):
    options = {"people": 0, "design": "between", "questions": ["known", "first-impression"]}
    running = studies.open(**options)
    draft = studies.draft(slug="draft", **options)
    upgrade()
    assert list(Blueprint(running).steps) == ["consent", "item-1", "list-1", "done"]
    assert list(Blueprint(draft).steps) == ["consent", "first-1", "item-1", "list-1", "done"]


def test_in_a_running_study_a_blank_pick_is_still_no_picks(studies):
    study = studies.open(people=0, design="between", questions=["picks"])
    upgrade()
    visitor = Visitor(studies.links(study)[0])
    visitor.finish(middle_or({"Which": []}))
    assert "None of these" not in visitor.seen[1].text
    assert Page.objects.get().answers["picks"] == [[]]


def test_a_running_study_keeps_its_direction_for_choice_difficulty(studies):
    study = studies.open(people=0, constructs=[LIKING | {"name": "Choice difficulty"}])
    upgrade()
    assert study.constructs.get().better == "higher"
