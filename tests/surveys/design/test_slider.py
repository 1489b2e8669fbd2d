import pytest

from blindtaste.core.errors import Refusal
from surveys import rehearsal
from surveys.models import Page
from tests.support.studies import maker_of, middle_or
from tests.support.visitor import Visitor

SLIDER = {"code": "warm", "type": "slider", "text": "Warm?", "choices": ["Cold", "Hot"]}


def at_slider(studies, **settings):
    study = studies.open(people=0, arms=2, questions=[SLIDER | {"place": "before"} | settings])
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    return visitor


def position(visitor):
    """What a browser sends if nobody touches the slider."""
    return visitor.page.fields["q1"].options[0]


def test_an_untouched_slider_is_not_accepted_as_an_answer(studies):
    visitor = at_slider(studies)
    start = position(visitor)
    assert "Please answer this question" in visitor.submit({"q1": start}).text
    assert position(visitor) == start


def test_an_untouched_optional_slider_is_missing(studies):
    visitor = at_slider(studies, required=False)
    visitor.submit({"q1": position(visitor)})
    assert Page.objects.get().answers == {"warm": None}


def test_an_optional_slider_can_be_cleared_without_a_script(studies):
    visitor = at_slider(studies, required=False)
    _start, cleared = visitor.page.fields["q1"].options
    visitor.submit({"q1": ["70", cleared]})
    assert Page.objects.get().answers == {"warm": None}


@pytest.mark.parametrize(
    ("settings", "sent", "stored"),
    [
        ({}, "50", 50),
        ({}, "0", 0),
        ({}, "71.6180339", 72),
        ({"minimum": -1, "maximum": 1, "step": 0.1}, "0.31", 0.3),
    ],
)
def test_an_answer_is_the_nearest_step(studies, settings, sent, stored):
    at_slider(studies, **settings).submit({"q1": sent})
    assert Page.objects.get().answers == {"warm": stored}


def test_what_is_off_the_track_is_refused(studies):
    visitor = at_slider(studies)
    for sent in ["101", "-1", "nan", "inf", "warm"]:
        assert visitor.submit({"q1": sent}).step == "before"


def test_a_slider_keeps_its_answer_when_the_page_comes_back(studies):
    study = studies.open(people=0, arms=2, questions=[SLIDER])
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    assert visitor.submit({"q3": "0"}).fields["q3"].options == ["0"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"minimum": 100}, "minimum must be below"),
        ({"maximum": 1e9}, "within"),
        ({"step": 0}, "step"),
        ({"step": 30}, "step"),
        ({"step": 1e9}, "step"),
        ({"choices": ["a", "b", "c"]}, "two choices"),
    ],
)
def test_a_slider_that_could_not_work_is_refused(studies, settings, cause):
    with pytest.raises(Refusal, match=cause):
        studies.draft(people=0, arms=2, questions=[SLIDER | settings])


@pytest.mark.parametrize(("place", "design"), [("list", "within"), ("item", "side-by-side")])
def test_a_slider_is_averaged_for_its_algorithm(studies, place, design):
    questions = [SLIDER | {"place": place}]
    study = studies.open(people=0, arms=2, design=design, questions=questions, double_blind=False)

    def choose(page, question):
        if question.type != "range":
            return middle_or({})(page, question)
        side = int(question.name.split("-")[1]) - 1 if place == "item" else 0
        return [20, 90][maker_of(page.lists[side])]

    for _ in range(2):
        Visitor(studies.links(study)[0]).finish(choose)
    scores = studies.export(study)["measure_scores"].query("measure == 'warm'")
    assert scores["estimate"].tolist() == [20, 90]


def test_a_rehearsal_keeps_to_the_steps(studies):
    slider = SLIDER | {"place": "end", "step": 50}
    rehearsal.rehearse(studies.draft(people=0, arms=2, questions=[slider]), {}, people=12)
    answers = {page.answers["warm"] for page in Page.objects.filter(step="end")}
    assert {50} < answers <= {0, 50, 100}
