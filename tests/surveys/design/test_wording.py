"""Wording can change. What a question's answers mean cannot."""

import pytest
from django.utils import translation

from blindtaste.core.errors import Refusal
from surveys.building import copying, lifecycle
from surveys.models import Page
from tests.support.admin import Form, submit
from tests.support.studies import middle_or
from tests.support.visitor import Visitor

DRINK = {
    "code": "drink",
    "text": "Drink?",
    "place": "before",
    "choices": ["Tee", "Coffee", "Water"],
}
SCREENING = DRINK | {"role": "screening", "accept": ["tee"]}
MILK = {
    "code": "milk",
    "text": "Milk?",
    "place": "before",
    "type": "yes-no",
    "show_if": {"drink": ["Tee"]},
}
OFTEN = {"name": "often", "labels": ["Never", "Somtimes", "Always"]}


def page_of(study, code):
    return f"{study.get_absolute_url()}questions/question/{study.questions.get(code=code).pk}/"


def scale_page(study):
    return f"{study.get_absolute_url()}questions/scale/{study.scales.get().pk}/"


def choosing(studies, study, label):
    """Somebody who ticks the drink with this label."""
    visitor = Visitor(studies.links(study)[0])
    page = visitor.submit()
    labels = page.text.partition("Drink?")[2].split()
    visitor.submit({"q1": page.fields["q1"].options[labels.index(label)]})
    return visitor


def test_a_corrected_scale_label_keeps_its_check_and_its_condition(studies, owner, as_owner):
    questions = [
        {
            "code": "check",
            "text": "Check.",
            "scale": "often",
            "role": "attention",
            "accept": ["Somtimes"],
        },
        {"code": "why", "text": "Why?", "type": "text", "show_if": {"check": ["Somtimes"]}},
    ]
    study = studies.open(
        owner, scales=[OFTEN], questions=questions, quality={"seconds_per_question": 0}
    )
    submit(as_owner, scale_page(study), labels_en="Never\nSometimes\nAlways")
    for link, answer in zip(studies.links(study), ["2", "3"], strict=False):
        visitor = Visitor(link)
        assert visitor.finish(middle_or({"Check": answer})) == "complete"
        assert any("Why?" in page.text for page in visitor.seen) == (answer == "2")
    people = study.participations.filter(status="complete").order_by("user_id")
    assert [person.flags for person in people] == [[], ["attention"]]


@pytest.mark.parametrize("again", ["copy", "download"])
def test_a_corrected_choice_goes_into_the_copy_and_the_file_with_all_that_names_it(
    studies, owner, as_owner, again
):
    population = "variable,category,count\ndrink,Tee,1\n"
    options = {
        "quotas": {"drink=Tee": 1},
        "weighting": {"population": "p.csv"},
        "files": {"p.csv": population},
    }
    study = studies.open(owner, people=0, questions=[SCREENING, MILK], **options)
    submit(as_owner, page_of(study, "drink"), choices_en="Tea\nCoffee\nWater")
    draft = copying.copy(study, owner) if again == "copy" else studies.reload(study)
    lifecycle.open_study(draft)
    for running in [study, draft]:
        assert choosing(studies, running, "Coffee").page.outcome == "screened-out"
        first = choosing(studies, running, "Tea")
        assert "Milk?" in first.page.text
        assert [first.finish(), choosing(studies, running, "Tea").finish()] == ["complete", "full"]
    assert Page.objects.filter(participation__study=draft, answers__drink="Tea").count() == 2


@pytest.mark.parametrize(
    "choices", ["Tea\nCoffee\nWater", "Water\nCoffee\nTea", "Juice\nTee\nCoffee\nWater"]
)
def test_in_a_draft_the_settings_follow_a_choice_that_is_corrected_or_moved(
    studies, owner, as_owner, choices
):
    study = studies.draft(owner, people=0, questions=[SCREENING, MILK], quotas={"drink=tee": 1})
    assert submit(as_owner, page_of(study, "drink"), choices_en=choices).redirect_chain
    study.refresh_from_db()
    tea = "Tee" if "Tee" in choices else "Tea"
    drink, milk = study.questions.filter(place="before")
    assert drink.accept == [tea]
    assert milk.show_if == {"drink": [tea]}
    assert study.quotas[0]["when"] == {"drink": tea}


def test_in_a_draft_a_check_follows_its_label_to_another_scale_or_says_that_it_cannot(
    studies, owner, as_owner
):
    check = {"code": "check", "text": "Choose Agree.", "role": "attention", "accept": ["Agree"]}
    study = studies.draft(owner, scales=[OFTEN], questions=[check])
    home = study.get_absolute_url()
    submit(as_owner, f"{home}design/", scale="agree-7")
    assert study.questions.get(code="check").accept == ["6"]
    refused = submit(as_owner, f"{home}design/", scale="often")
    assert "“Agree” is not an answer to “check”" in refused.text


@pytest.mark.parametrize(
    "choices", ["Coffee\nTee\nWater", "Coffee\nTea\nWater", "Cofee\nTea\nWater", "Tee\nTee\nWater"]
)
def test_choices_cannot_change_places_after_opening(studies, owner, as_owner, choices):
    study = studies.open(owner, people=0, questions=[SCREENING])
    assert "in their order" in submit(as_owner, page_of(study, "drink"), choices_en=choices).text
    assert choosing(studies, study, "Tee").finish() == "complete"


def test_scale_points_cannot_change_places_after_opening(studies, owner, as_owner):
    study = studies.open(owner, scales=[OFTEN], scale="often")
    refused = submit(as_owner, scale_page(study), labels_en="Always\nSometimes\nNever")
    assert "in their order" in refused.text


@pytest.mark.parametrize("researcher", ["en", "zh-hans"])
def test_an_answer_can_be_accepted_in_any_language(studies, researcher):
    adult = {
        "code": "a",
        "text": "Adult?",
        "place": "before",
        "type": "yes-no",
        "role": "screening",
        "accept": ["是"],
    }
    with translation.override(researcher):
        (link,) = studies.links(studies.open(people=0, questions=[adult]))
    assert Visitor(link).finish(middle_or({"Adult": "yes"})) == "complete"
    assert Visitor(link).finish(middle_or({"Adult": "no"})) == "screened-out"


@pytest.mark.parametrize("opened", [False, True])
def test_rewording_shows_no_stale_translation(studies, owner, as_owner, opened):
    study = studies.draft(
        owner, title={"en": "Films", "zh-hans": "电影"}, constructs=["trust"], languages=["zh-hans"]
    )
    if opened:
        lifecycle.open_study(study)
    saved = submit(as_owner, page_of(study, "trust_1"), text_en="I like soup.")
    assert "were removed" in saved.text
    submit(as_owner, page_of(study, "trust_2"), text_en="Corrected.", keep_versions="on")
    submit(as_owner, f"{study.get_absolute_url()}texts/", title_en="Soups")
    preview = as_owner.post(f"{study.get_absolute_url()}preview/").url
    page = Visitor(preview, Accept_Language="zh-CN").submit()
    assert page.fields["q1"].label == "I like soup."
    assert "为我着想" in page.fields["q2"].label
    assert "Soups" in page.text
    assert study.questions.get(code="trust_1").paired_text == {}


def test_rewording_shows_no_stale_side_by_side_wording(studies, owner, as_owner):
    study = studies.draft(owner, design="side-by-side", constructs=["trust"])
    submit(as_owner, page_of(study, "trust_1"), text_en="Which has more soup?")
    study.refresh_from_db()
    lifecycle.open_study(study)
    assert Visitor(studies.links(study)[0]).submit().fields["q1"].label == "Which has more soup?"
    response = submit(as_owner, page_of(study, "trust_2"), text_en="Other.")
    assert "Participants see this wording" in response.text


@pytest.mark.parametrize(
    ("options", "offered"),
    [
        ({"title": None}, ["zh-hans", "zh-hant"]),
        ({"title": "Films"}, []),
        ({"title": {"en": "Films", "zh-hant": "電影", "de": "Filme"}}, ["de", "zh-hant"]),
        ({"title": {"en": "Films", "it": "Film"}}, []),
        ({"title": None, "consent": "Agree?"}, []),
        ({"title": None, "questions": [DRINK]}, []),
        ({"title": None, "languages": []}, []),
        ({"title": "Films", "languages": ["de"]}, ["de"]),
    ],
)
def test_by_default_only_languages_with_all_the_text_are_offered(studies, options, offered):
    page = Visitor(studies.links(studies.open(constructs=["trust"], **options))[0]).page
    linked = [code for code in ["de", "it", "zh-hans", "zh-hant"] if f"?lang={code}" in page.html]
    assert linked == offered


def test_a_question_form_that_was_left_open_during_opening_saves_nothing_and_says_so(
    studies, owner, as_owner
):
    study = studies.draft(owner)
    form = Form(as_owner, page_of(study, "good"))
    lifecycle.open_study(study)
    assert "has been opened since" in form.send(reversed="on", text_en="Poor list.").text
    assert study.questions.get(code="good").text == {"en": "Good list."}


def test_a_stale_form_does_not_undo_a_colleagues_change_unasked(studies, owner, as_owner):
    study = studies.open(owner, people=0)
    url = f"{study.get_absolute_url()}recruitment/"
    stale = Form(as_owner, url)
    submit(as_owner, url, capacity=5)
    assert "has been changed since" in stale.send(hold_minutes=60).text
    study.refresh_from_db()
    assert (study.capacity, study.hold_minutes) == (5, 30)


def test_a_scale_can_be_labelled_only_at_its_ends(studies, owner, as_owner):
    study = studies.draft(
        owner, scales=[{"name": "ends", "labels": ["Not", "", None, "Very"]}], scale="ends"
    )
    preview = as_owner.post(f"{study.get_absolute_url()}preview/").url
    assert len(Visitor(preview).submit().fields["q1"].options) == 4
    submit(as_owner, scale_page(study), labels_en="Not at all" + "\r\n" * 6 + "Very much")
    again = studies.reload(study)
    lifecycle.open_study(again)
    visitor = Visitor(studies.links(again)[0])
    assert "1 Not at all 2 3 4 5 6 7 Very much" in visitor.submit().text
    visitor.finish(middle_or({"Good": 7, "Bad": 1}))
    studies.unblind(again)
    assert set(studies.export(again)["scores"]["estimate"]) == {7}
    with pytest.raises(Refusal, match="Both ends"):
        studies.draft(slug="other", scales=[{"name": "half", "labels": ["", "Some", "Very"]}])


def test_a_choice_can_stay_last_and_go_with_no_other(studies):
    choices = ["A", "B", "C", "Other", "None"]
    question = {
        "code": "m",
        "text": "M?",
        "place": "before",
        "type": "multiple",
        "choices": choices,
        "shuffle": True,
    }
    study = studies.open(questions=[question | {"last": "other", "exclusive": "None"}])
    visitors = [Visitor(link) for link in studies.links(study)]
    orders = {tuple(visitor.submit().fields["q1"].options) for visitor in visitors}
    assert len(orders) > 1
    assert {order[-2:] for order in orders} == {("Other", "None")}
    refused = visitors[0].submit({"q1": ["A", "None"]})
    assert "“None” cannot be ticked with other answers" in refused.text
    assert visitors[0].submit({"q1": ["None"]}).step == "list-1"


def test_ticked_choices_can_be_told_apart_in_the_export(studies):
    choices = ["a", "b", "a|b", "a\\"]
    question = {"code": "m", "text": "M?", "place": "end", "type": "multiple", "choices": choices}
    study = studies.open(questions=[question])
    answers = [["a", "b"], ["a|b"], ["a\\", "b"]]
    for link, ticked in zip(studies.links(study), answers, strict=False):
        Visitor(link).finish(middle_or({"M?": ticked}))
    assert set(studies.export(study)["other_answers"]["value"]) == {"a|b", r"a\|b", r"a\\|b"}


def test_a_line_break_counts_once_against_a_texts_limit(studies):
    study = studies.open(questions=[{"code": "t", "text": "T?", "place": "before", "type": "text"}])
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    assert visitor.submit({"q1": "x\r\n" * 5000 + "x"}).step == "before"
    assert visitor.submit({"q1": "x\r\n" * 5000}).step == "list-1"


@pytest.mark.parametrize("moved", ["Water\nCoffee\nTee", "Water\nCoffee\nTea"])
@pytest.mark.parametrize("chinese", ["茶\n咖啡\n水", "绿茶\n咖啡\n水"])
def test_choices_that_move_in_a_draft_take_their_translations_along(
    studies, owner, as_owner, moved, chinese
):
    choices = {"en": DRINK["choices"], "zh-hans": ["茶", "咖啡", "水"]}
    study = studies.draft(
        owner, people=0, languages=["zh-hans"], questions=[SCREENING | {"choices": choices}]
    )
    url = page_of(study, "drink")
    change = {"choices_en": moved, "keep_versions": "on"}
    refused = submit(as_owner, url, **change, **{"choices_zh-hans": chinese})
    assert "in the same order in: 简体中文" in refused.text
    assert submit(as_owner, url, **change, **{"choices_zh-hans": "水\n咖啡\n茶"}).redirect_chain
    assert study.questions.get(code="drink").accept == moved.split()[-1:]


def test_an_end_of_a_scale_can_be_named_by_its_label(studies):
    ends = {"name": "ends", "labels": ["Not at all", "", "", "Very much"]}
    check = {
        "code": "fun",
        "text": "Fun?",
        "scale": "ends",
        "role": "attention",
        "accept": ["very much"],
    }
    assert studies.draft(scales=[ends], questions=[check]).questions.get(code="fun").accept == ["4"]


def test_a_question_that_a_condition_names_is_not_deleted(studies, owner, as_owner):
    study = studies.draft(owner, questions=[DRINK, MILK])
    refused = as_owner.post(page_of(study, "drink") + "delete/", follow=True)
    assert "Change their conditions first: milk" in refused.text
    assert study.questions.filter(code="drink").exists()
