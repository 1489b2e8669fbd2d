"""Erasing one participation's answers."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from blindtaste.core.models import User
from blindtaste.core.storage.database import wipe_log
from surveys.models import Event, Kind, Participation, Status, Tally, locks
from surveys.models.signals import answers_erased
from surveys.taking import enrolment


def announce_erasure(study_id: int) -> None:
    """Call inside the study's lock.

    The count tells a job that is still running that its data is out of date.
    """
    Tally.objects.filter(study=study_id).update(erasures=F("erasures") + 1)
    answers_erased.send(sender=None, study_id=study_id)
    transaction.on_commit(wipe_log)


def withdraw(person: Participation, user: User | None = None) -> None:
    """What stays is that this person withdrew, so that they are neither reminded nor denied what
    they earned.
    """
    with locks.lock_for(person):
        person = Participation.objects.select_for_update().get(pk=person.pk)
        if person.status == Status.WITHDRAWN:
            return
        person.pages.all().delete()
        person.exposures.all().delete()
        enrolment.set_place(person, False)
        person.status, person.attributes, person.flags = Status.WITHDRAWN, {}, []
        person.exclusion = person.notes = person.unsaved = ""
        person.seen_at = timezone.now()
        person.save()
        if person.kind != Kind.PREVIEW:
            # The reason for an exclusion may quote the answers.
            person.study.events.filter(detail__startswith=f"{person.pseudonym}: ").update(
                detail=person.pseudonym
            )
            person.study.log(user, Event.Action.ERASED, person.pseudonym)
            announce_erasure(person.study_id)
