"""Changes to all of a large study's people, which are written in short steps.

Each is interrupted here between two steps, by a crash or by somebody else.
"""

from contextlib import suppress
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.db.models import F, QuerySet
from django.test import Client

from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset, Piece
from blindtaste.core.storage import datasets, pacing
from surveys.building import copying, deleting, inviting, lifecycle, pending
from surveys.fieldwork import invitations, repeating, settling, top_ups, waiting
from surveys.fieldwork.mail import messages, sending
from surveys.models import Mail, Participation, RankedList, Study, Voucher
from surveys.privacy import anonymising, erasure
from surveys.taking import closing
from tests.support.admin import submit
from tests.support.jobs import run_jobs
from tests.support.series import complete, invited_ids
from tests.support.studies import database_text, write_csv

EVERYONE = {f"u{number:03}" for number in range(12)}


class Crash(BaseException):
    pass


def crash():
    raise Crash


@pytest.fixture(autouse=True)
def twelve_people_are_many(monkeypatch):
    monkeypatch.setattr(inviting, "INVITED_WITH_THE_DRAW", 2)
    monkeypatch.setattr(deleting, "ROWS_IN_ONE_GO", 2)
    monkeypatch.setattr(sending, "QUEUED_AT_THE_START", 2)
    monkeypatch.setattr(waiting, "MOST_IN_ONE_GO", 2)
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
    Dataset.objects.update(worked_at=F("worked_at") - timedelta(minutes=2))
    run_jobs()


def test_steps_invite_the_same_people_as_one_transaction(studies, monkeypatch):
    def drawn(slug):
        study = studies.open(slug=slug, sample={"strata": ["gender"], "size": 7, "seed": 1})
        top_ups.draw(study, {"F": 2, "M": 2}, 2)
        people = study.participations.order_by("pk")
        return list(people.values_list("user_id", "email", "wave", "stratum__label", "attributes"))

    in_steps = drawn("a")
    monkeypatch.setattr(inviting, "INVITED_WITH_THE_DRAW", 100)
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


def test_whoever_gives_way_goes_on_if_the_other_dies(studies, after_one_step, monkeypatch):
    def another_begins():
        pending.note_progress(study, Dataset.objects.get(kind="to-invite"))

    def a_while_passes(_seconds):
        Dataset.objects.update(worked_at=F("worked_at") - timedelta(minutes=2))

    study = studies.draft()
    monkeypatch.setattr(pending.time, "sleep", a_while_passes)
    after_one_step(inviting, another_begins)
    lifecycle.open_study(study)
    assert len(studies.links(study)) == 12


def test_a_study_that_is_deleted_during_its_opening_gets_no_more_people(studies, after_one_step):
    study = studies.draft()
    after_one_step(inviting, lambda: deleting.delete(Study.objects.get(), wait=False))
    lifecycle.open_study(study)
    assert Participation.objects.count() == 5


def test_a_copy_made_during_the_opening_draws_its_own_people(studies, owner, after_one_step):
    study = studies.draft(owner, sample={"size": 8, "seed": 1})
    after_one_step(inviting, lambda: copying.copy(Study.objects.get(), owner, slug="copy", seed=5))
    lifecycle.open_study(study)
    copy = Study.objects.get(slug="copy")
    lifecycle.open_study(copy)
    assert copy.participations.count() == study.participations.count() == 8


def test_what_needs_everyone_waits_for_a_wave_that_is_half_written(studies, after_one_step):
    study = studies.open(sample={"size": 2, "seed": 1})
    after_one_step(inviting, crash)
    with pytest.raises(Crash):
        top_ups.draw(study, {study.cells.get().label: 10}, 2)
    with pytest.raises(Refusal, match="still being written"):
        invitations.ids_needing_lists(study)
    with pytest.raises(Refusal, match="still being written"):
        repeating.repeat(study, repeating.Wish())
    vouchers = studies.folder / "vouchers.csv"
    vouchers.write_text("code\nA1\n")
    with pytest.raises(Exception, match="still being written"):
        studies.command("add_file", "s", "vouchers", vouchers)


def add_lists(studies, user_ids):
    for arm, name in enumerate("ab", 1):
        rows = [(user_id, 100 * arm) for user_id in user_ids]
        write_csv(studies.folder / f"{name}.csv", [("user_id", "item_id"), *rows])
    studies.command("add_file", "s", "lists", studies.folder / "a.csv", studies.folder / "b.csv")


def waiting_ids(study):
    return set(waiting.people_of(study).values_list("user_id", flat=True))


@pytest.fixture
def ten_wait_for_lists(transactional_db, studies):
    study = studies.draft(algorithms=[{"name": "a"}, {"name": "b"}], sample={"size": 2})
    add_lists(studies, studies.command("sampled_ids", "s").split()[1:])
    studies.command("open_study", "s")
    study.refresh_from_db()
    top_ups.draw(study, {study.cells.get().label: 10}, 2)
    assert len(waiting_ids(study)) == 10
    return study


def test_lists_for_a_large_wave_invite_only_those_who_have_them(studies, ten_wait_for_lists):
    left_out, *others = sorted(waiting_ids(ten_wait_for_lists))
    add_lists(studies, others)
    assert waiting_ids(ten_wait_for_lists) == {left_out}
    assert len(studies.links(ten_wait_for_lists)) == 11


def test_after_a_crash_the_sweep_invites_those_whose_lists_have_come(
    studies, ten_wait_for_lists, after_one_step
):
    study = ten_wait_for_lists
    after_one_step(waiting, crash)
    with pytest.raises(Crash):
        add_lists(studies, waiting_ids(study))
    assert len(waiting_ids(study)) == 7
    with pytest.raises(Refusal, match="still being written"):
        studies.links(study)
    sweep_a_while_later()
    assert len(studies.links(study)) == 12
    assert not Dataset.objects.filter(kind="lists-have-come").exists()


def test_somebody_erased_as_their_lists_come_gets_no_link(
    studies, ten_wait_for_lists, after_one_step
):
    study = ten_wait_for_lists
    last = waiting.people_of(study).latest("pk").user_id
    after_one_step(waiting, lambda: studies.command("person", last, "--erase"))
    add_lists(studies, waiting_ids(study))
    assert set(invitations.links(study)["user_id"]) == EVERYONE - {last}
    assert last not in database_text()


def test_a_scheduled_repeat_that_crashes_still_mails_everyone(studies, owner, mail, after_one_step):
    study = studies.open(owner, repeat={"people": "fresh", "days": 1})
    sending.start(messages.draft(study, "invitation"))
    after_one_step(inviting, crash)
    with pytest.raises(Crash):
        repeating.repeat_on_schedule(study)
    repeating.repeat_on_schedule(Study.objects.get(pk=study.pk))
    assert Mail.objects.filter(mailing__study__previous=study).count() == 12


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
    assert list(Mail.objects.values_list("state", flat=True)) == ["skipped"] * 5
    assert not sending.is_busy(study)


def test_a_mailing_whose_queueing_crashes_reaches_everyone_once(studies, mail, after_one_step):
    study = studies.open()
    after_one_step(sending, crash)
    with pytest.raises(Crash):
        sending.start(messages.draft(study, "invitation"))
    Mail.objects.update(state=Mail.State.SENT)
    with pytest.raises(Refusal, match="still being sent"):
        sending.start(messages.draft(study, "reminder"))
    run_jobs()
    assert sorted(Mail.objects.values_list("participation__user_id", flat=True)) == sorted(EVERYONE)
    assert study.mailings.get().queued_up_to is None


def test_payments_that_were_recorded_before_a_crash_are_in_the_log(studies, after_one_step):
    study = studies.open(reward={"amount": 1, "currency": "USD"})
    names = sorted(EVERYONE)[:6]
    for user_id in names:
        complete(study, user_id)
    after_one_step(settling, crash)
    with pytest.raises(Crash):
        settling.record_payment(study, names)
    assert study.events.get(action="rewards").detail == "paid: 3"


def waiting_for_vouchers(studies, names, codes):
    """A study that these people have completed, in this order."""
    study = studies.open(
        reward={"vouchers": "codes.csv", "release": "by-researcher"},
        files={"codes.csv": "\n".join(["code", *codes])},
    )
    for user_id in names:
        complete(study, user_id)
    return study


def vouchers_by_holder():
    return dict(Voucher.objects.filter(given=True).values_list("participation__user_id", "code"))


def test_a_release_in_steps_serves_the_earliest_first(studies):
    in_order = ["u007", "u002", "u009", "u001", "u005"]
    study = waiting_for_vouchers(studies, in_order, ["D", "C", "B", "A"])
    assert settling.release(study, EVERYONE) == 5
    assert vouchers_by_holder() == {"u007": "D", "u002": "C", "u009": "B", "u001": "A"}
    assert study.events.get(action="rewards").detail == "released: 5"


def test_a_release_passes_over_whoever_is_settled_meanwhile(studies, after_one_step):
    def settle_two():
        settling.refuse(study, ["u003"])
        settling.release(study, ["u004"])

    study = waiting_for_vouchers(studies, sorted(EVERYONE)[:6], "ABCDEF")
    after_one_step(settling, settle_two)
    assert settling.release(study, EVERYONE) == 4
    assert set(vouchers_by_holder()) == {"u000", "u001", "u002", "u004", "u005"}


def test_a_release_stops_at_a_capacity_that_another_has_used_up(studies, after_one_step):
    names = sorted(EVERYONE)[:6]
    study = waiting_for_vouchers(studies, names, "ABCDEF")
    study.capacity = 5
    after_one_step(settling, lambda: settling.release(study, names[5:]))
    assert settling.release(study, names[:5]) == 4
    assert set(vouchers_by_holder()) == {"u000", "u001", "u002", "u003", "u005"}


def test_a_release_also_serves_somebody_whose_payment_was_undone(studies):
    study = studies.open(reward={"amount": 1, "currency": "USD"})
    complete(study, "u002")
    settling.record_payment(study, ["u002"])
    write_csv(studies.folder / "codes.csv", [["code"], ["B"], ["C"]])
    studies.command("add_file", "s", "vouchers", studies.folder / "codes.csv")
    settling.undo_payment(study, ["u002"])
    studies.command("payments", "s", "--release")
    assert vouchers_by_holder() == {"u002": "B"}


@pytest.mark.parametrize("was_invited", [True, False])
@pytest.mark.parametrize(
    ("module", "step"), [(erasure, "erase_from_study"), (datasets, "delete_in_steps")]
)
def test_an_erasure_that_crashes_leaves_nothing_once_it_is_repeated(
    studies, monkeypatch, module, step, was_invited
):
    study = studies.open(sample={"size": 3, "seed": 1})
    user_id = min(invited_ids(study) if was_invited else EVERYONE - invited_ids(study))
    address = f"{user_id}@example.org"
    with monkeypatch.context() as patch:
        patch.setattr(module, step, lambda *arguments, **options: crash())
        with pytest.raises(Crash):
            studies.command("person", address, "--erase")
    with suppress(CommandError):  # it may find that nothing is left
        studies.command("person", address, "--erase")
    assert not RankedList.objects.filter(user_id=user_id).exists()
    assert user_id not in database_text()


def test_ctrl_c_just_as_a_table_is_replaced_leaves_it_whole(db, monkeypatch):
    update = QuerySet.update

    def update_and_crash(self, **values):
        update(self, **values)
        crash()

    dataset = datasets.store("panel", "file", b"abc")
    with monkeypatch.context() as patch:
        patch.setattr(QuerySet, "update", update_and_crash)
        with pytest.raises(Crash):
            datasets.replace_content(dataset, b"ab", rows=2)
    assert datasets.content_of(dataset) == b"ab"
    assert Piece.objects.count() == 1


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
