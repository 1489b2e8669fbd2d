"""Choosing on the cards, and what the script reports."""

import json

import pytest

from surveys.models import Page
from tests.support.visitor import Visitor

TASK = {"task": {"choose": {"choose": 1}, "look": {}}}


def at_the_choice(studies, **content):
    study = studies.open(people=0, arms=2, **content)
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    return visitor


def stored_choices():
    pages = Page.objects.filter(step__startswith="choose").order_by("position")
    return [page.answers["*chosen"] for page in pages]


def test_one_choice_is_radio_buttons_on_a_page_before_the_questions(studies):
    visitor = at_the_choice(studies, choose=1)
    (field,) = visitor.page.fields.values()
    assert (field.type, len(field.options), field.checked) == ("radio", 4, [])
    following = visitor.submit({"chosen": field.options[2]})
    assert following.step == "list-1"
    assert stored_choices() == [[[3]]]
    assert f"Your choice {following.lists[0][2]}" in following.text


@pytest.mark.parametrize(
    ("ticks", "alert"),
    [
        ([], "Please choose 2 more."),
        (["0-1", "0-1"], "Please choose 1 more."),
        (["0-1", "0-9", "1-2", "x"], "Please choose 1 more."),
        (["0-1", "0-2", "0-3", "0-4"], "Please choose 1 fewer."),
    ],
)
def test_the_limits_are_enforced_and_the_ticks_kept(studies, ticks, alert):
    visitor = at_the_choice(studies, choose=[2, 3])
    page = visitor.submit({"chosen": ticks})
    field = page.fields["chosen"]
    assert alert in page.text
    assert (field.type, field.checked) == ("checkbox", sorted(set(ticks) & set(field.options)))
    assert stored_choices() == []


def test_where_none_will_do_a_radio_button_says_so(studies):
    visitor = at_the_choice(studies, choose=[0, 1])
    assert visitor.page.fields["chosen"].can_be_cleared
    assert visitor.submit({"chosen": ""}).step == "list-1"
    assert stored_choices() == [[[]]]


def test_side_by_side_the_limit_holds_for_both_lists_together(studies):
    visitor = at_the_choice(studies, choose=2, design="side-by-side")
    assert "1 fewer" in visitor.submit({"chosen": ["0-1", "1-2", "1-4"]}).text
    visitor.submit({"chosen": ["1-4", "0-2"]})
    assert stored_choices() == [[[2], [4]]]


def test_the_first_choice_stands_after_back_or_a_second_press(studies):
    visitor = at_the_choice(studies, choose=1)
    choosing = visitor.page
    visitor.submit({"chosen": "0-2"})
    assert "already saved" in visitor.get(choosing.url).text
    assert "first answers to it were kept" in visitor.submit({"chosen": "0-4"}, choosing).text
    assert stored_choices() == [[[2]]]


def test_a_change_of_language_keeps_the_ticks_and_saves_nothing(studies):
    visitor = at_the_choice(studies, choose=[1, 2], languages=["zh-hans"])
    page = visitor.submit({"chosen": "0-3", "switch": "zh-hans"})
    assert page.fields["chosen"].checked == ["0-3"]
    assert 'role="alert"' not in page.html
    assert stored_choices() == []


def test_only_those_whose_level_chooses_get_the_page_and_the_numbers_have_no_gap(studies):
    study = studies.open(people=4, arms=1, factors=TASK, design="between")
    routes = set()
    for link in studies.links(study):
        visitor = Visitor(link)
        visitor.finish()
        last = visitor.seen[-2]
        pages = len(visitor.seen) - 2
        assert f"Page {pages} of {pages}" in last.text
        routes.add(tuple(page.step for page in visitor.seen[1:-1]))
    assert routes == {("choose-1", "list-1"), ("list-1",)}


def test_within_people_the_page_goes_with_its_condition(studies):
    study = studies.open(people=2, arms=1, factors=TASK)
    for link in studies.links(study):
        assert Visitor(link).finish() == "complete"
    pages = Page.objects.filter(step__startswith="choose")
    assert sorted(page.position for page in pages) == [1, 2]
    for page in pages:
        shown = page.participation.exposures.get(position=page.position)
        assert shown.condition.levels == ["choose"]


PLAYED = {"side": 0, "rank": 2, "act": "played", "times": 1, "seconds": 3.5}


@pytest.mark.parametrize(
    ("sent", "stored"),
    [
        (None, None),
        ("[]", []),
        (json.dumps([PLAYED, PLAYED]), [PLAYED]),
        (json.dumps([PLAYED | {"rank": 5}]), None),
        (json.dumps([PLAYED | {"side": 1}]), None),
        (json.dumps([PLAYED | {"seconds": float("nan")}]), None),
        ("[" * 5000, None),
    ],
    ids=["no script", "nothing", "twice", "no such rank", "no such side", "no number", "no JSON"],
)
def test_a_report_that_is_not_right_costs_no_answer(studies, sent, stored):
    visitor = at_the_choice(studies, choose=1)
    report = {} if sent is None else {"actions": sent}
    visitor.submit({"chosen": "0-1", **report})
    assert Page.objects.values_list("answers", "actions").get() == ({"*chosen": [[1]]}, stored)
