"""A construct is scored on the same questions for everyone."""

import pytest

from surveys.building import checks
from surveys.design.blueprint import Blueprint
from tests.support.rehearsals import TASK


@pytest.mark.parametrize(
    ("abouts", "settings", "is_refused"),
    [
        (["", "choosing"], {"factors": TASK}, True),
        (["", "chosen"], {"choose": [0, 1]}, True),
        (["choosing", "chosen"], {"choose": [0, 1]}, True),
        (["", "choosing"], {"choose": [0, 1]}, False),
        (["", "chosen"], {"choose": 1}, False),
        (["choosing", "chosen"], {"factors": TASK}, False),
    ],
)
def test_a_construct_is_refused_only_if_some_would_miss_a_part(
    studies, abouts, settings, is_refused
):
    questions = [{"code": f"q{n}", "text": "Fine."} for n in range(2)]
    constructs = [{"name": "ease", "questions": questions}, "trust"]
    study = studies.draft(people=0, arms=2, constructs=constructs, **settings)
    for n, about in enumerate(abouts):
        study.questions.filter(code=f"q{n}").update(about=about)
    problems = checks.problems(Blueprint(study))
    assert ["only for people who choose" in problem.text for problem in problems] == [
        True
    ] * is_refused


def test_a_condition_that_would_be_asked_nothing_is_named(studies):
    study = studies.draft(people=0, arms=1, factors=TASK, constructs=["choice-difficulty"])
    (problem,) = checks.problems(Blueprint(study))
    assert problem.text.endswith("these conditions: alpha-mf/look.")
