"""A type of question says all that there is to know about it."""

import pytest

from blindtaste.core.errors import Refusal
from surveys import rehearsal
from surveys.design.questions import TYPES
from surveys.design.questions.base import QuestionType
from surveys.models import Page, Question
from tests.support.visitor import Visitor

WEATHER = {"code": "weather", "text": "Weather?", "place": "before", "type": "yes-no"}


class Weather(QuestionType):
    takes_dont_know = False

    def options(self, asked, language, lists=()):
        return [(0, "Rain"), (1, "Sun")]


@pytest.fixture
def new_type(monkeypatch):
    monkeypatch.setitem(TYPES, Question.Type.YES_NO, Weather())


def test_every_name_has_a_type():
    assert set(TYPES) == set(Question.Type)


def test_a_new_type_is_shown_and_stored(studies, new_type):
    visitor = Visitor(studies.links(studies.open(questions=[WEATHER]))[0])
    assert "Rain Sun" in visitor.submit().text
    visitor.submit({"q1": "1"})
    assert Page.objects.get().answers == {"weather": 1}


def test_a_new_type_is_rehearsed(studies, new_type):
    rehearsal.rehearse(studies.draft(people=0, questions=[WEATHER]), {}, people=12)
    assert {page.answers["weather"] for page in Page.objects.filter(step="before")} == {0, 1}


def test_a_new_type_refuses_the_settings_that_it_does_not_take(studies, new_type):
    with pytest.raises(Refusal, match="has no “don't know”"):
        studies.draft(questions=[WEATHER | {"dont_know": True}])
