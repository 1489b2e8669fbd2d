"""Erasing one person's answers."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from blindtaste.core.models import User
from blindtaste.core.storage.database import wipe_log
from surveys.models import Event, Kind, Participation, PostedLists, Status, Tally, locks, sql
from surveys.models.locks import LockedPerson
from surveys.models.signals import answers_erased
from surveys.taking import enrolment, series


@transaction.atomic
def announce_erasure(study_id: int) -> None:
    """Discards what was computed from the answers.

    Raising the count takes the study's lock, and tells a running job that its data is out of date.
    """
    Tally.objects.filter(study=study_id).update(erasures=F("erasures") + 1)
    answers_erased.send(sender=None, study_id=study_id)
    transaction.on_commit(wipe_log)  # SQLite's log would still hold the answers


def erase_answers(person: LockedPerson) -> None:
    person.pages.all().delete()
    person.exposures.all().delete()
    PostedLists.objects.filter(participation=person).delete()
    enrolment.set_place(person, False)
    person.status = Status.WITHDRAWN
    person.attributes = {}
    person.flags = []
    person.exclusion = ""
    person.notes = ""
    person.unsaved = ""
    person.seen_at = timezone.now()
    person.save()


def withdraw(person: Participation, user: User | None = None) -> None:
    """The row stays, so that the person is neither reminded nor denied what they earned."""
    with locks.lock_for(person) as locked:
        fresh = sql.reread(locked)
        if fresh is None or fresh.status == Status.WITHDRAWN:
            return
        erase_answers(fresh)
        if fresh.kind == Kind.PREVIEW:
            return
        # The reason for an exclusion may quote the answers.
        exclusions = fresh.study.events.filter(detail__startswith=f"{fresh.pseudonym}: ")
        exclusions.update(detail=fresh.pseudonym)
        fresh.study.log(user, Event.Action.ERASED, fresh.pseudonym)
        announce_erasure(fresh.study_id)


def withdraw_everywhere(person: Participation) -> None:
    """From their study and, all or nothing, from the others of its series."""
    study = person.study
    with locks.series_lock(study.in_series_id):
        for participation in [person, *series.elsewhere(study, person)]:
            withdraw(participation)
