import pytest

from surveys.models import Page
from tests.support.studies import middle_or
from tests.support.visitor import Visitor


def pick(studies, study, ticked):
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    return visitor.answer(middle_or({"Which": ticked}))


@pytest.fixture
def study(studies):
    return studies.open(people=0, arms=2, questions=["picks"])


@pytest.mark.parametrize(("ticked", "stored"), [(["none"], []), ([], None), (["2"], [2])])
def test_none_of_these_differs_from_no_answer(studies, study, ticked, stored):
    pick(studies, study, ticked)
    assert Page.objects.get().answers["picks"] == [stored]


def test_none_of_these_goes_with_no_item(studies, study):
    assert "“None of these” cannot be ticked with" in pick(studies, study, ["none", "1"]).text


def test_a_required_pick_takes_none_of_these(studies):
    question = {"code": "try", "type": "pick", "text": "Which?"}
    study = studies.open(people=0, arms=2, questions=[question])
    assert pick(studies, study, ["none"]).step == "list-2"
