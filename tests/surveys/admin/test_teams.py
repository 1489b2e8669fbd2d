"""Interviews, and what people can reach when the team changes."""

import re

import pytest
from django.test import Client

from surveys import rehearsal
from surveys.models import Study
from tests.support.admin import submit
from tests.support.visitor import Visitor


@pytest.fixture
def member(django_user_model):
    def add(study, name, role):
        user = django_user_model.objects.create_user(name)
        client = Client()
        study.members.create(user=user, role=role)
        client.force_login(user)
        return client

    return add


def start_interview(client, study, **values):
    """The notes page, and the link on it."""
    page = submit(client, f"{study.get_absolute_url()}interviews/", **values)
    link = re.search(r'href="(/p/\w+/)"', page.text)
    return page, link and link[1]


def test_an_interviewer_takes_over_neither_a_web_participant_nor_a_colleagues_interview(
    studies, owner, member
):
    study = studies.open(owner)
    first = member(study, "first", "interviewer")
    second = member(study, "second", "interviewer")
    Visitor(studies.links(study)[0]).submit()
    notes, _link = start_interview(first, study, user_id="u001")
    submit(first, notes.redirect_chain[-1][0], notes="In confidence")
    for user_id, cause in [("u000", "on their own"), ("u001", "A colleague")]:
        page, link = start_interview(second, study, user_id=user_id)
        assert cause in page.text
        assert link is None
    assert second.get(notes.redirect_chain[-1][0]).status_code == 404
    assert study.participations.get(user_id="u001").notes == "In confidence"
    log = (
        study.events.filter(action="interview")
        .order_by("pk")
        .values_list("user__username", "detail")
    )
    assert list(log) == [("first", "started"), ("first", "notes")]


@pytest.mark.parametrize("role", ["none", "analyst"])
def test_an_interviewers_link_ends_with_their_role_and_a_colleague_can_go_on(
    studies, owner, as_owner, member, role
):
    study = studies.open(owner)
    page, link = start_interview(member(study, "leaver", "interviewer"), study, user_id="u001")
    assert study.participations.get(user_id="u001").token not in page.text
    interview = Visitor(link)
    interview.submit()
    submit(as_owner, f"{study.get_absolute_url()}team/", username="leaver", role=role)
    assert interview.answer().status == 404
    assert Client().post(link + "withdraw/").status_code == 404
    assert Visitor(start_interview(as_owner, study, user_id="u001")[1]).finish() == "complete"


def test_an_interview_that_did_not_take_place_leaves_no_mark(studies, owner, as_owner):
    study = studies.open(owner)
    page, cancelled = start_interview(as_owner, study, user_id="u001")
    submit(as_owner, page.redirect_chain[-1][0], cancel="")
    _page, forgotten = start_interview(as_owner, study, user_id="u002")
    assert Visitor(studies.links(study)[2]).finish() == "complete"
    assert set(study.participations.values_list("mode", "interviewer")) == {("web", None)}
    assert [Visitor(link).page.status for link in (cancelled, forgotten)] == [404, 404]


def test_a_former_owner_reaches_nothing_through_the_rehearsal(studies, owner, as_owner, member):
    study = studies.draft(owner)
    rehearsed = rehearsal.rehearse(study, {})
    heir = member(study, "heir", "editor")
    submit(as_owner, f"{study.get_absolute_url()}team/", username="heir", role="owner")
    submit(heir, f"{study.get_absolute_url()}team/", username="owner", role="none")
    for page in ["", "download/?tables", "copy/"]:
        assert as_owner.get(rehearsed.get_absolute_url() + page).status_code == 404
    assert heir.get(f"{study.get_absolute_url()}rehearsal/").status_code == 200


def test_an_editors_copy_keeps_the_panel_unless_it_is_another_teams(
    studies, owner, member, django_user_model
):
    study = studies.draft(owner)
    editor = member(study, "editor", "editor")
    url = f"{study.get_absolute_url()}copy/"
    submit(editor, url)
    assert Study.objects.last().panel == study.panel
    study.panel.owner = django_user_model.objects.create_user("stranger")
    study.panel.save()
    assert "will have no panel" in editor.get(url).text
    submit(editor, url)
    assert Study.objects.last().panel is None


def test_an_interviewer_who_agreed_for_somebody_loses_the_link_when_they_answer_themselves(
    studies, owner, as_owner
):
    study = studies.open(owner)
    _page, link = start_interview(as_owner, study, user_id="u001")
    Visitor(link).submit()
    assert Visitor(studies.links(study)[1]).finish() == "complete"
    assert study.participations.get(status="complete").mode == "web"
    assert Visitor(link).page.status == 404


def test_notes_on_an_interview_that_has_ended_are_given_back(studies, owner, as_owner):
    study = studies.open(owner)
    page, _link = start_interview(as_owner, study, user_id="u001")
    Visitor(studies.links(study)[1]).submit()
    refused = as_owner.post(page.redirect_chain[-1][0], {"notes": "Still typing"})
    assert (refused.status_code, "Still typing" in refused.text) == (404, True)
    assert study.events.filter(detail__startswith="ended").count() == 1


def test_an_interviewer_does_not_see_a_panel_members_voucher(studies, owner, as_owner):
    study = studies.open(owner, reward={"vouchers": "v.csv"}, files={"v.csv": "code\nGIFT-1\n"})
    interview = Visitor(start_interview(as_owner, study, user_id="u001")[1])
    assert interview.finish() == "complete"
    assert "GIFT-1" not in interview.page.text
    assert "GIFT-1" in Visitor(study.participations.get(user_id="u001").path).page.text
