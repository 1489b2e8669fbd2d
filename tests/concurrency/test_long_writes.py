"""Changes to all of a large study's people, which are written in short steps.

Each is interrupted here between two steps, by a crash or by somebody else.
"""

from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset, Piece
from blindtaste.core.storage import datasets, pacing
from surveys.building import deleting, inviting, lifecycle
from surveys.fieldwork import top_ups
from surveys.fieldwork.mail import messages, sending
from surveys.models import Mail, Participation, Study
from surveys.privacy import anonymising
from surveys.taking import closing
from tests.support.admin import submit
from tests.support.jobs import run_jobs
from tests.support.series import complete, invited_ids
from tests.support.studies import database_text

EVERYONE = {f"u{number:03}" for number in range(12)}


class Crash(BaseException):
    pass


def crash():
    raise Crash


@pytest.fixture(autouse=True)
def twelve_people_are_many(monkeypatch):
    monkeypatch.setattr(inviting, "AT_ONCE", 2)
    monkeypatch.setattr(deleting, "AT_ONCE", 2)
    monkeypatch.setattr(pacing, "FIRST_SIZE", 3)
    monkeypatch.setattr(pacing, "LARGEST_SIZE", 3)


@pytest.fixture
def after_one_step(monkeypatch):
    """Has something happen once, after the first step of that module's next long write."""
    short_steps = pacing.short_steps

    def arrange(module, interruption):
        def interrupted(values, first_size=None):
            for number, step in enumerate(short_steps(values, first_size)):
                if number == 1:
                    monkeypatch.setattr(module, "short_steps", short_steps)
                    interruption()
                yield step

        monkeypatch.setattr(module, "short_steps", interrupted)

    return arrange


def sweep_a_while_later():
    Dataset.objects.update(created_at=F("created_at") - timedelta(minutes=2))
    run_jobs()


def test_steps_invite_the_same_people_as_one_transaction(studies, monkeypatch):
    def drawn(slug):
        study = studies.open(slug=slug, sample={"strata": ["gender"], "size": 7, "seed": 1})
        top_ups.draw(study, {"F": 2, "M": 2}, 2)
        people = study.participations.order_by("pk")
        return list(people.values_list("user_id", "email", "wave", "stratum__label", "attributes"))

    in_steps = drawn("a")
    monkeypatch.setattr(inviting, "AT_ONCE", 100)
    assert len(in_steps) == 11
    assert drawn("b") == in_steps
    assert not Dataset.objects.filter(kind="to-invite").exists()


def test_an_opening_that_crashes_is_finished_by_the_sweep(studies, after_one_step):
    study = studies.draft()
    after_one_step(inviting, crash)
    with pytest.raises(Crash):
        lifecycle.open_study(study)
    assert len(invited_ids(study)) == 5
    with pytest.raises(Refusal, match="still being written"):
        studies.links(study)
    sweep_a_while_later()
    assert invited_ids(study) == EVERYONE
    assert len(studies.links(study)) == 12


def test_somebody_erased_during_the_opening_is_not_invited(studies, after_one_step):
    study = studies.draft()
    erased = []

    def erase():
        erased.append(min(EVERYONE - invited_ids(study)))
        studies.command("person", erased[0], "--erase")

    after_one_step(inviting, erase)
    lifecycle.open_study(study)
    assert invited_ids(study) == EVERYONE - set(erased)
    assert erased[0] not in database_text()


def test_of_two_that_write_the_invitations_one_gives_way(studies, after_one_step):
    study = studies.draft()
    after_one_step(inviting, lambda: inviting.invite_rest(Study.objects.get()))
    lifecycle.open_study(study)
    assert study.participations.count() == 12


def test_a_deleted_study_is_gone_at_once_and_its_rows_soon_after(studies, owner, as_owner):
    study = studies.open(owner)
    link = complete(study, "u000").page.link
    closing.close_study(study)
    submit(as_owner, study.get_absolute_url() + "delete/", slug="s")
    assert Participation.objects.count() == 12
    assert as_owner.get(study.get_absolute_url()).status_code == 404
    assert Client().get(link).status_code == 404
    namesake = studies.draft(owner)
    run_jobs()
    assert list(Study.with_deleted.all()) == [namesake]
    assert not Participation.objects.exists()


def test_an_anonymising_that_crashes_exports_nothing_until_it_is_finished(studies, after_one_step):
    study = studies.open(sample={"strata": ["gender"]})
    for user_id in sorted(EVERYONE):
        complete(study, user_id)
    closing.close_study(study)
    after_one_step(pacing, crash)
    with pytest.raises(Crash):
        anonymising.anonymise(study)
    assert study.participations.filter(user_id="").count() == 3
    with pytest.raises(Exception, match="still being written"):
        studies.export(study)
    sweep_a_while_later()
    assert "@example.org" not in str(list(study.participations.values_list()))
    assert studies.export(study)["participants"]["gender"].value_counts().tolist() == [6, 6]


def test_stopping_a_mailing_that_is_still_being_queued_stops_it_all(studies, mail, after_one_step):
    study = studies.open()
    after_one_step(sending, lambda: sending.stop(study))
    sending.start(messages.draft(study, "invitation"))
    assert list(Mail.objects.values_list("state", flat=True)) == ["skipped"] * 3


def test_of_two_erasures_from_one_table_the_later_starts_again(db):
    dataset = datasets.store("panel", "file", b"abc")
    assert datasets.replace_content(Dataset.objects.get(), b"ab", rows=2)
    assert not datasets.replace_content(dataset, b"bc", rows=2)
    assert datasets.content_of(dataset) == b"ab"
    assert Piece.objects.count() == 1


def test_the_sweep_removes_what_a_crashed_erasure_had_replaced(db, monkeypatch):
    dataset = datasets.store("panel", "file", b"abc")
    with monkeypatch.context() as patch:
        patch.setattr(datasets, "delete_in_steps", lambda rows, first_size: crash())
        with pytest.raises(Crash):
            datasets.replace_content(dataset, b"ab", rows=2)
    datasets.discard_abandoned()
    assert [bytes(piece.content) for piece in Piece.objects.all()] == [b"ab"]
