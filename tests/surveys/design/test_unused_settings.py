"""A setting that would be ignored is refused, and does no harm where it is stored."""

import pytest
from django.urls import reverse

from blindtaste.core.errors import Refusal
from surveys.building import copying, lifecycle
from tests.support.admin import submit
from tests.support.visitor import Visitor

MOOD = {"code": "mood", "text": "Mood?"}
CHOICE = MOOD | {"choices": ["Up", "Down"], "shuffle": True, "last": ["Down"]}


@pytest.mark.parametrize(
    ("question", "setting"),
    [
        ({"type": "number"}, {"choices": ["a", "b"]}),
        ({"type": "number"}, {"step": 2}),
        ({"type": "text"}, {"reversed": True}),
        ({"type": "page"}, {"required": False}),
        ({"choices": ["a", "b"]}, {"scale": "agree-7"}),
        ({"place": "before"}, {"reversed": True}),
        ({"place": "end"}, {"paired_text": "Which?"}),
        ({"place": "item"}, {"first": True}),
        ({}, {"minimum": 0}),
        ({}, {"shuffle": True}),
        ({}, {"accept": [1]}),
    ],
)
def test_the_study_file_names_the_setting(studies, question, setting):
    (key,) = setting
    with pytest.raises(Refusal, match=rf"line \d+: questions\.{key}: "):
        studies.draft(people=0, arms=2, questions=[MOOD | question | setting])


def edit(client, study, **changes):
    question = study.questions.get(code="mood")
    return submit(client, reverse("part", args=[study.pk, "question", question.pk]), **changes)


def test_the_admin_refuses_it_at_its_field(studies, owner, as_owner):
    study = studies.draft(owner, people=0, arms=2, questions=[MOOD])
    assert list(edit(as_owner, study, minimum="0").context["form"].errors) == ["minimum"]


def test_changing_the_type_clears_the_old_types_settings_and_says_so(studies, owner, as_owner):
    study = studies.draft(owner, people=0, arms=2, questions=[CHOICE])
    page = edit(as_owner, study, type="number")
    assert "they were cleared: " in page.text
    stored = study.questions.values_list("type", "choices", "shuffle", "last").get(code="mood")
    assert stored == ("number", {}, False, [])


@pytest.fixture
def stored(studies):
    study = studies.open(people=0, arms=2, questions=[MOOD | {"type": "number"}])
    study.questions.filter(code="mood").update(reversed=True, choices={"en": "a\nb"})
    return study


def test_a_stored_study_is_copied_and_runs(studies, stored):
    copy = copying.copy(stored, None)
    lifecycle.open_study(copy)
    assert Visitor(studies.links(copy)[0]).finish() == "complete"


def test_a_stored_study_downloads_to_a_file_that_loads(studies, stored):
    assert studies.reload(stored).questions.get(code="mood").type == "number"
