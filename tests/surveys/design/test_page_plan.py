from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import DONE, PageNumber
from surveys.models import Page
from surveys.taking import quality
from surveys.taking.steps import VIEWS

QUESTIONS = [
    {"code": "adult", "text": "Adult?", "place": "before", "type": "yes-no"},
    {"code": "why", "text": "Why?", "type": "text", "show_if": {"good": ["1"]}},
    "known",
    "guess",
]


def plan_of(studies):
    study = studies.draft(people=0, design="between", questions=QUESTIONS, preferences={"count": 1})
    return Blueprint(study).steps


def test_the_steps_have_the_keys_that_are_stored(studies):
    assert list(plan_of(studies)) == [
        "consent",
        "before",
        "preferences",
        "item-1",
        "list-1",
        "list-1.2",
        "end",
        "done",
    ]


def test_only_steps_that_take_answers_are_numbered(studies):
    assert plan_of(studies).page_number("preferences") == PageNumber(2, 6)


def test_every_step_before_the_last_has_a_view(studies):
    sections = {step.section for step in plan_of(studies).values()}
    assert sections - VIEWS.keys() == {DONE}


def steps_of(studies, questions, **options):
    """Each page's question codes, by its key."""
    study = studies.draft(people=0, design="between", questions=questions, **options)
    steps = list(Blueprint(study).steps.values())[1:-1]
    return [(step.key, [asked.code for asked in step.questions]) for step in steps]


def test_a_first_impression_comes_before_choosing_and_the_items(studies):
    assert steps_of(studies, ["known", "first-impression"], choose=1) == [
        ("first-1", ["first_impression"]),
        ("choose-1", []),
        ("item-1", ["known"]),
        ("list-1", ["good", "bad"]),
    ]


def test_a_first_impression_heads_a_lists_only_page_whatever_the_order(studies):
    assert steps_of(studies, ["first-impression"], order=["bad"]) == [
        ("list-1", ["first_impression", "bad", "good"])
    ]


NOTE = {"code": "note", "type": "page", "text": "Read **this**."}


def test_a_page_of_text_stands_alone(studies):
    assert steps_of(studies, [NOTE], order=["good", "note"]) == [
        ("list-1", ["good"]),
        ("list-1.2", ["note"]),
        ("list-1.3", ["bad"]),
    ]


def test_a_page_of_text_is_no_question(studies):
    assert "note" not in Blueprint(studies.draft(people=0, questions=[NOTE])).questions


def test_time_on_a_page_of_text_does_not_hide_speeding(studies):
    blueprint = Blueprint(studies.draft(people=0, questions=[NOTE]))
    pages = [
        Page(step="list-1", answers={"good": 3, "bad": 3}, seconds=0.1),
        Page(step="list-1.2", answers={}, seconds=60),
    ]
    assert quality.flags_for(blueprint, pages) == ["speeding"]
