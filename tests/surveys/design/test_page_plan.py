from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import DONE, PageNumber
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
