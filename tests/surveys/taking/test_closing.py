from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from blindtaste.core.errors import Refusal
from surveys.models import Page, Study
from surveys.taking import closing
from tests.support.admin import Form, submit
from tests.support.visitor import Visitor


def change(study, **values):
    study.refresh_from_db()
    for name, value in values.items():
        setattr(study, name, value)
    study.save()


def test_people_under_way_can_finish_for_a_stated_time_and_nobody_else_starts(studies):
    study = studies.open()
    done, quick, slow, late = (Visitor(link) for link in studies.links(study)[:4])
    done.finish()
    quick.submit()
    slow.submit()
    assert "can finish until" in studies.command("close_study", "s")
    assert late.submit().outcome == "closed"
    assert "you can finish until" in quick.answer().text
    assert quick.finish() == "complete"
    change(study, closed_at=timezone.now() - timedelta(minutes=31))
    assert [done.get().outcome, slow.answer().outcome] == ["complete", "closed"]
    assert Page.objects.count() == 6


def test_a_schedule_opens_and_closes_the_study(studies):
    hour = timedelta(hours=1)
    now = timezone.now()
    study = studies.open(
        people=0, fieldwork={"opens_at": (now + hour).isoformat(), "finish_minutes": 0}
    )
    (link,) = studies.links(study)
    assert "has not started yet" in Visitor(link).page.text
    change(study, opens_at=now - hour)
    visitor = Visitor(link)
    visitor.submit()
    change(study, closes_at=now)
    assert visitor.finish() == "closed"
    closing.close_due_studies()
    study.refresh_from_db()
    assert study.state == "closed"
    assert study.closed_at == now


def test_a_bare_closing_date_takes_in_that_day_and_is_shown_with_its_zone(
    studies, owner, as_owner, settings
):
    settings.TIME_ZONE = "Asia/Shanghai"
    study = studies.open(owner, fieldwork={"closes_at": "2099-03-01"})
    assert study.closes_at == datetime(2099, 3, 1, 16, tzinfo=UTC)
    assert "Closes at 2099-03-02 00:00 CST." in as_owner.get(study.get_absolute_url()).text
    submit(
        as_owner,
        f"{study.get_absolute_url()}recruitment/",
        closes_at=timezone.localdate().isoformat(),
    )
    assert Study.objects.get().takes_answers


def test_a_closing_date_in_the_past_is_asked_about_and_can_be_taken_back(studies, owner, as_owner):
    study = studies.open(owner)
    home = study.get_absolute_url()
    visitor = Visitor(studies.links(study)[0])
    visitor.submit()
    form = Form(as_owner, f"{home}recruitment/")
    assert "closes the study now" in form.send(closes_at="2020-01-01T12:00").text
    closing.close_due_studies()
    assert Study.objects.get().takes_answers
    form.send_and_confirm(closes_at="2020-01-01T12:00")
    assert Visitor(studies.links(study)[1]).page.outcome == "closed"
    assert visitor.finish() == "complete"
    submit(as_owner, f"{home}reopen/")
    closing.close_due_studies()
    assert Visitor(studies.links(study)[1]).finish() == "complete"
    actions = [event.action for event in study.events.order_by("pk")]
    assert actions == ["opened", "settings", "closed", "reopened"]


def test_a_draft_whose_closing_date_has_passed_does_not_open(studies):
    with pytest.raises(Refusal, match="closing date has passed"):
        studies.open(fieldwork={"closes_at": "2020-01-01"})


@pytest.mark.parametrize("step", ["unblind", "anonymise"])
def test_only_a_blind_study_with_its_people_can_be_reopened(studies, step):
    studies.open()
    for command in ["close_study", "reopen_study", "close_study", "close_study", step]:
        studies.command(command, "s")
    with pytest.raises(CommandError, match="still blind"):
        studies.command("reopen_study", "s")
