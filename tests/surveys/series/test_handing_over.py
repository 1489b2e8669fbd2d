"""What passes from a study to the next, however that one comes to open."""

from datetime import timedelta

import pytest
from django.utils import timezone

from blindtaste.core.errors import Refusal
from surveys.building import deleting, lifecycle
from surveys.fieldwork import repeating, top_ups
from surveys.fieldwork.repeating import Wish
from surveys.models import Mailing, Study, locks
from surveys.taking import closing
from tests.support.api import client_with, lists, posted, token_of
from tests.support.jobs import run_jobs
from tests.support.series import complete, invited_ids
from tests.support.visitor import Visitor


def test_a_draft_that_is_opened_later_mails_its_people_and_closes_the_last(
    studies, owner, mail, api, as_owner
):
    studies.open(owner, arms=1, repeat={"people": "fresh", "days": 30})
    api.mail("s")
    run_jobs()
    draft = Study.objects.get(slug=api.repeat("s", draft=True).slug)
    assert "This closes “s”" in as_owner.get(draft.get_absolute_url() + "open/").text
    api.open(draft.slug)
    assert api.status("s").state == "closed"
    assert Mailing.objects.get(study=draft).mails.count() == 12


def test_a_failed_repeat_keeps_a_study_that_a_teammate_has_opened(studies, owner, monkeypatch):
    first = studies.open(owner, arms=1)
    open_study = lifecycle.open_study

    def open_twice(draft, user):
        open_study(Study.objects.get(pk=draft.pk))
        open_study(draft, user)

    monkeypatch.setattr(lifecycle, "open_study", open_twice)
    with pytest.raises(Refusal):
        repeating.repeat(first, Wish())
    assert first.next_study().is_running


def test_a_series_token_outlives_the_study_that_it_was_made_for(studies, owner):
    first = studies.open(owner, series="x", **posted())
    product = client_with(token_of(owner, study=first, with_series=True))
    repeating.repeat(first, Wish())
    closing.close_study(first)
    deleting.delete(first)
    assert product.invite("x", 2, lists(), series=True).study == "x-2"


def test_a_wave_notices_a_withdrawal_elsewhere_in_the_series(studies, owner, monkeypatch):
    first = studies.open(owner, series="x", arms=1, slug="a")
    second = studies.open(owner, series="x", arms=1, slug="b", sample={"size": 2})
    user_id = min(invited_ids(first) - invited_ids(second))
    complete(first, user_id)
    next_people = top_ups.next_people

    def with_a_withdrawal(*arguments):
        people = next_people(*arguments)
        Visitor(first.participations.get(user_id=user_id).link + "withdraw/").submit()
        return people

    monkeypatch.setattr(top_ups, "next_people", with_a_withdrawal)
    with pytest.raises(Refusal, match="withdrew while"):
        top_ups.draw(second, {"all": 10}, 2)


def test_the_last_to_finish_has_a_week_for_the_next_session(studies, owner):
    with locks.changing(studies.open(owner, arms=1)) as first:
        first.closes_at = timezone.now() + timedelta(minutes=5)
    complete(first, "u000")
    second = repeating.repeat(first, Wish(people="same", days=3))
    assert second.closes_at - first.closes_at == timedelta(days=10)


def test_a_study_that_becomes_a_series_says_so_to_those_who_start_later(studies, owner):
    first = studies.open(owner, arms=1)
    link = first.participations.first().link
    before = Visitor(link).page.text
    repeating.repeat(first, Wish())
    assert len(first.consents) == 2
    assert len(Visitor(link).page.text) > len(before)


def test_the_trend_by_api_has_every_answer_from_before_it_was_asked_for(studies, owner, api):
    study = studies.open(owner, arms=1, series="x")
    for done in [6, 12]:
        for number in range(done - 6, done):
            complete(study, f"u{number:03}", [1 + number % 5])
        assert api.trend("x", look=True)["n"].tolist() == [done]


def test_attrition_is_no_reading_and_waits_for_the_end(studies, owner, api):
    first = studies.open(owner, arms=1)
    complete(first, "u000")
    second = repeating.repeat(first, Wish(people="same", days=0))
    closing.close_study(first)
    assert api.attrition("s")["attrition"].isna().all()
    assert not first.events.filter(action="read").exists()
    closing.close_study(second)
    assert api.attrition("s")["attrition"][1] == 1
