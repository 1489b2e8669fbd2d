"""Constructs about the person, and those about a choice."""

import pytest
from django.urls import reverse

from blindtaste.core.errors import Refusal
from surveys import directions
from surveys.building import checks, copying, rewording
from surveys.design.blueprint import Blueprint
from surveys.models import Page, Participation, locks
from tests.support.admin import Form, submit
from tests.support.studies import LIKING
from tests.support.visitor import Visitor, middle

OPEN = {"code": "open", "text": "I am open to new things."}
ATTITUDE = {"name": "attitude", "questions": [OPEN]}
TWICE = ATTITUDE | {"place": ["before", "end"]}


def draft(studies, *constructs, owner=None, **options):
    return studies.draft(owner, people=0, arms=2, constructs=[LIKING, *constructs], **options)


def placed(study):
    questions = Blueprint(study).questions.values()
    return [
        (asked.person_construct, asked.code, asked.question.place)
        for asked in questions
        if asked.person_construct
    ]


def problems(study):
    return " ".join(problem.text for problem in checks.problems(Blueprint(study)))


def url_of(part):
    return reverse("part", args=[part.study_id, part._meta.model_name, part.pk])


def test_satisfaction_is_the_default_primary(studies):
    assert Blueprint(studies.draft(people=0, constructs=None)).constructs[0] == "satisfaction"


def test_a_construct_outside_the_lists_is_about_the_person(studies):
    blueprint = Blueprint(draft(studies, "domain-expertise", {"name": "trust", "place": "end"}))
    assert blueprint.person_constructs == ["expertise", "trust"]
    assert blueprint.constructs == ["liking"]


def test_its_answers_are_stored_and_are_no_attributes(studies):
    study = studies.open(people=0, arms=2, constructs=[LIKING, TWICE])
    Visitor(studies.links(study)[0]).finish()
    assert Page.objects.get(step="before").answers == {"open": 3}
    assert Page.objects.get(step="end").answers == {"open_end": 3}
    assert Participation.objects.get().attributes == {}


@pytest.mark.parametrize(
    "entries",
    [
        [TWICE],
        [ATTITUDE | {"place": "before"}, {"name": "attitude", "place": "end"}],
        [ATTITUDE | {"place": "before"}, ATTITUDE | {"place": "end"}],
    ],
)
def test_a_construct_is_asked_before_and_again_at_the_end(studies, entries):
    assert placed(draft(studies, *entries)) == [
        ("attitude", "open", "before"),
        ("attitude", "open_end", "end"),
    ]


def test_places_survive_a_download_and_a_copy(studies):
    study = draft(studies, TWICE, "expertise", {"name": "trust", "place": "end"})
    assert placed(studies.reload(study)) == placed(copying.copy(study, None)) == placed(study)


def test_side_by_side_a_construct_about_the_person_compares_nothing(studies):
    study = draft(studies, {"name": "trust", "place": "end"}, design="side-by-side")
    asked = Blueprint(study).questions["trust_1"]
    assert (asked.scale.name, asked.wording) == ("agree-5", asked.question.text)


def test_expertise_cannot_compare_two_lists(studies):
    study = draft(studies, {"name": "expertise", "place": "list"}, design="side-by-side")
    assert "cannot compare two lists" in problems(study)


@pytest.mark.parametrize(
    ("constructs", "options", "cause"),
    [
        (["expertise"], {"primary": "expertise"}, "primary: .* scored per person"),
        (["expertise"], {"composite": {"expertise": 1}}, "composite: .* scored per person"),
        ([ATTITUDE | {"place": "item"}], {}, "not one of: before, list, end"),
        ([ATTITUDE | {"place": ["list", "end"]}], {}, "both after each list and elsewhere"),
        (["trust", {"name": "trust", "place": "end"}], {}, "both after each list and elsewhere"),
        (["expertise", {"name": "expertise", "place": "before"}], {}, "there already"),
        (["expertise", {"name": "expertise", "place": "end", "scale": "agree-7"}], {}, "“scale”"),
        (["choice-difficulty"], {}, r"line \d+: constructs: .* nobody chooses"),
        ([], {"questions": [{"code": "c", "text": "Like {chosen}?"}]}, "nobody chooses"),
        ([{"name": "choice-satisfaction", "place": "before"}], {"choose": 1}, "before people"),
    ],
)
def test_the_study_file_refuses(studies, constructs, options, cause):
    with pytest.raises(Refusal, match=cause):
        draft(studies, *constructs, **options)


def test_both_occasions_need_as_many_questions(studies):
    study = draft(studies, {"name": "expertise", "place": ["before", "end"]})
    study.questions.filter(code="expertise_2_end").delete()
    assert "as many questions at the end" in problems(study)


def test_the_admin_repeats_a_construct_once_however_often_it_is_saved(studies, owner, as_owner):
    study = draft(studies, ATTITUDE, owner=owner)
    form = Form(as_owner, url_of(study.constructs.get(name="attitude")))
    form.send(place="before end")
    form.send(place="before end")
    assert placed(study) == [("attitude", "open", "before"), ("attitude", "open_end", "end")]


def test_the_admin_takes_a_repeated_construct_back_to_the_lists(studies, owner, as_owner):
    study = draft(studies, TWICE, owner=owner)
    Form(as_owner, url_of(study.constructs.get(name="attitude"))).send_and_confirm(place="list")
    assert list(Blueprint(study).questions) == ["good", "bad", "open"]


def test_the_admin_asks_before_a_change_of_place_deletes_questions(studies, owner, as_owner):
    study = draft(studies, TWICE, owner=owner)
    page = submit(as_owner, url_of(study.constructs.get(name="attitude")), place="before")
    assert "will be deleted: open_end" in page.text
    assert study.questions.filter(code="open_end").exists()


def test_a_new_constructs_first_question_is_in_its_place(studies, owner, as_owner):
    study = draft(studies, owner=owner)
    url = reverse("new_part", args=[study.pk, "construct"])
    page = submit(as_owner, url, name="mood", place="end")
    assert page.context["form"]["place"].value() == "end"


def test_less_choice_difficulty_is_better():
    assert directions.of_construct("choice-difficulty") == directions.LOWER


@pytest.mark.parametrize(("chosen", "answers"), [("0-1", 6), (None, 3)])
def test_only_difficulty_is_asked_of_someone_who_took_nothing(studies, chosen, answers):
    constructs = ["choice-difficulty", "choice-satisfaction"]
    study = studies.open(people=0, design="between", choose=[0, 1], constructs=constructs)
    visitor = Visitor(studies.links(study)[0])
    visitor.finish(lambda page, field: chosen if field.name == "chosen" else middle(page, field))
    codes = list(Page.objects.get(step="list-1").answers)
    assert (len(codes), codes[0]) == (answers, "choice_difficulty_1")


def test_someone_who_was_not_asked_to_choose_is_not_asked_about_it(studies):
    factors = {"task": {"pick": {"choose": 1}, "look": {"list_length": 3}}}
    own = {"name": "choice-difficulty", "questions": [{"code": "hard", "text": "Hard."}]}
    study = studies.open(people=0, arms=1, factors=factors, constructs=[LIKING, own])
    Visitor(studies.links(study)[0]).finish()
    rated = Page.objects.filter(step__startswith="list")
    chose_at = Page.objects.get(step__startswith="choose").position
    assert {page.position: "hard" in page.answers for page in rated} == {
        chose_at: True,
        3 - chose_at: False,
    }


def reword(study, code, text):
    with locks.changing(study) as locked:
        rewording.fix_wording(locked, study.questions.get(code=code), "text", {"en": text}, None)


def test_a_reworded_question_stays_about_the_choice(studies):
    study = studies.open(people=0, choose=1, constructs=["choice-satisfaction"])
    reword(study, "choice_satisfaction_1", "Fine.")
    assert Blueprint(study).questions["choice_satisfaction_1"].needs_chosen


def test_rewording_cannot_change_who_is_asked(studies):
    study = studies.open(people=0, choose=[0, 1])
    with pytest.raises(Refusal, match="cannot be added"):
        reword(study, "good", "Good, like {chosen}.")


def test_a_first_impression_does_not_become_the_primary_construct(studies):
    study = studies.draft(people=0, constructs=["trust"], questions=["first-impression"])
    for each in [study, studies.reload(study)]:
        assert Blueprint(each).constructs == ["trust", "first_impression"]
