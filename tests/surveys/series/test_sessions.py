"""A series whose studies ask the same people again."""

import re

import pytest
from django.test import Client

from blindtaste.core.errors import Refusal
from surveys.building import deleting, editing, lifecycle
from surveys.design import platforms
from surveys.fieldwork import repeating
from surveys.fieldwork.repeating import Wish
from surveys.importing.studyfile import designs
from surveys.models import Study
from tests.support.admin import submit
from tests.support.jobs import run_jobs
from tests.support.series import complete, invited_ids, pass_days
from tests.support.studies import maker_of
from tests.support.visitor import Visitor

IN_TWO_DAYS = {"people": "same", "days": 2}


def wait(days):
    pass_days(days)
    run_jobs()


def next_link(link):
    """Where the last page of an earlier session leads, if anywhere."""
    found = re.search(r'href="(/p/\w+/)">\s*Start the next session', Visitor(link).page.html)
    return found and found[1]


def arms_seen(visitor):
    return [[maker_of(titles) for titles in page.lists] for page in visitor.seen if page.lists]


@pytest.mark.parametrize("design", ["within", "between", "side-by-side"])
def test_each_person_comes_back_to_the_same_conditions(studies, owner, design):
    first = studies.open(owner, design=design, repeat=IN_TWO_DAYS)
    visitors = [complete(first, f"u{number:03}") for number in range(6)]
    wait(2)
    for before in reversed(visitors):
        again = Visitor(next_link(before.page.link))
        assert again.finish() == "complete"
        assert arms_seen(again) == arms_seen(before)
    wait(10)
    assert Study.objects.count() == 2


def test_each_is_invited_a_set_time_after_their_own_session(studies, owner):
    first = studies.open(owner, repeat=IN_TWO_DAYS, debrief="We varied the lists.")
    early = complete(first, "u000").page
    assert "Your next session opens at" in early.text
    assert "We varied" not in early.text
    wait(1.5)
    late = complete(first, "u001").page
    Visitor(first.participations.get(user_id="u002").link).submit()
    assert not next_link(early.link)

    wait(0.6)
    second = Study.objects.get(previous=first)
    assert invited_ids(second) == {"u000"}
    assert not next_link(late.link)
    wait(1.5)
    assert invited_ids(second) == {"u000", "u001"}
    assert "We varied" in complete(second, "u001").page.text


def test_they_are_mailed_as_they_fall_due_and_once(studies, owner, as_owner, mail):
    first = studies.open(owner, people=2, repeat=IN_TWO_DAYS)
    submit(as_owner, first.get_absolute_url() + "mail/invitation/", send="", per_minute=100_000)
    run_jobs()
    for user_id in ["u000", "u001"]:
        complete(first, user_id)
        wait(1)
    for _day in range(4):
        wait(1)
    later = mail.received[2:]
    assert [str(message["To"]) for message in later] == ["u000@example.org", "u001@example.org"]
    assert str(later[0]["Subject"]) == "Your next session: A study"
    assert Visitor(re.search(r"http\S+/p/\w+/", later[0].get_content())[0]).finish() == "complete"


def test_the_first_link_leads_through_every_session_and_strangers_stay_out(studies, owner):
    first = studies.open(owner, people=0, repeat=IN_TWO_DAYS | {"times": 2})
    visitor = Visitor(studies.links(first)[0])
    visitor.finish()
    for _session in range(2):
        wait(2)
        assert Visitor(next_link(visitor.page.link)).finish() == "complete"
    wait(2)
    assert not next_link(visitor.page.link)
    last = Study.objects.last()
    assert (last.frozen.session, last.participations.count()) == (3, 1)
    assert studies.links(last) == []
    assert Visitor(platforms.entry_path(last), Client()).page.outcome == "screened-out"


def test_a_later_session_is_weighted_as_the_first(studies, owner):
    first = studies.open(owner, arms=1, sample={"strata": ["activity"]})
    heavy_and_light = {"u000": 5, "u003": 5, "u006": 5, "u001": 2, "u002": 2, "u004": 2}
    for user_id in heavy_and_light:
        complete(first, user_id)
    second = repeating.repeat(first, Wish(people="same"))
    for user_id, level in heavy_and_light.items():
        complete(second, user_id, [level])
    assert studies.export(second)["scores"]["estimate"].tolist() == pytest.approx([3])
    assert "This was session 2" in (studies.out / "report.html").read_text()


def test_a_later_session_cannot_change_what_people_were_assigned_by(studies, owner):
    first = studies.open(owner)
    draft = repeating.repeat(first, Wish(people="same", draft=True))
    with editing.editing(draft):
        draft.design = "between"
    with pytest.raises(Refusal, match="must stay as in “s”: design"):
        lifecycle.open_study(draft)
    with pytest.raises(Refusal, match="needs this one"):
        deleting.delete(first)


def test_with_no_server_the_links_command_invites_those_who_are_due(studies):
    first = studies.open()
    complete(first, "u000")
    studies.command("repeat", "s", "--people", "same", "--days", 1)
    assert "u000" not in studies.command("links", "s-2")
    pass_days(1)
    assert "u000" in studies.command("links", "s-2")


def take_template(link):
    visitor = Visitor(link)
    while not visitor.page.outcome:
        if visitor.page.step == "preferences":
            items = [name for name in visitor.page.fields if name.startswith("item-")]
            visitor.submit(dict.fromkeys(items[:2], "1"))
        else:
            visitor.answer()
    assert visitor.page.outcome == "complete"
    return visitor


def titles_seen(visitor):
    return {title for page in visitor.seen for titles in page.lists for title in titles}


def test_the_template_for_reading_has_new_articles_two_days_later(studies, owner):
    study = designs.create("open-and-read", owner)
    lifecycle.open_study(study)
    first = take_template(studies.links(study)[0])
    wait(2)
    second = take_template(next_link(first.page.link))
    assert len(titles_seen(first)) == len(titles_seen(second) - titles_seen(first)) == 6


def test_the_template_for_listening_runs_for_twelve_weeks(studies, owner, monkeypatch):
    monkeypatch.setattr("analysis.tasks.queue", lambda study: None)  # no report is needed
    study = designs.create("listening-sessions", owner)
    lifecycle.open_study(study)
    first = take_template(studies.links(study)[0])
    for _week in range(11):
        wait(7)
        last = take_template(next_link(first.page.link))
    assert "next session" not in last.page.text
    assert titles_seen(last) == titles_seen(first)
    assert Study.objects.count() == 12
