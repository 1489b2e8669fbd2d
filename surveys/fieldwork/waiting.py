"""People who were drawn before their lists came. Each gets their link once they have them all."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from blindtaste.core.batches import in_batches
from blindtaste.core.models import Dataset
from blindtaste.core.storage.pacing import short_steps
from surveys.arms import gaps
from surveys.building import drawing, pending
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import later_sessions
from surveys.models import Participation, Status, Study, locks
from surveys.models.locks import LockedStudy
from surveys.models.pending_kinds import LISTS_HAVE_COME

MOST_IN_ONE_GO = 500  # if more wait, all are invited in steps, after the file has been kept


def people_of(study: Study) -> QuerySet[Participation]:
    return study.participations.filter(status=Status.WAITING)


def invite_those_ready(study: LockedStudy) -> None:
    """Call when the study has got further lists or items."""
    ids = list(people_of(study).values_list("pk", flat=True)[: MOST_IN_ONE_GO + 1])
    if len(ids) <= MOST_IN_ONE_GO:
        invite_among(study, Blueprint(study), ids)
        return
    pending.mark(study, LISTS_HAVE_COME)
    transaction.on_commit(lambda: invite_if_marked(study))


def invite_if_marked(study: Study) -> None:
    """It also goes on where a crash has stopped it."""
    pending.write_out(study, LISTS_HAVE_COME, invite_in_steps)


def invite_in_steps(study: Study, mark: Dataset) -> None:
    blueprint = Blueprint(study)
    ids = list(people_of(study).order_by("pk").values_list("pk", flat=True))
    for step in short_steps(ids):
        with locks.locked(study) as locked:
            pending.note_progress(study, mark)
            invite_among(locked, blueprint, step)


def invite_among(study: LockedStudy, blueprint: Blueprint, person_ids: list[int]) -> None:
    """Those of them who still wait, and now have all their lists."""
    for batch in in_batches(person_ids):
        # By their keys alone, or the database would go through all who wait for each batch.
        chosen = Participation.objects.filter(pk__in=batch, status=Status.WAITING)
        lacking = gaps.people_lacking_lists(blueprint, drawing.as_people(chosen))
        ready = [
            pk for pk, user_id in chosen.values_list("pk", "user_id") if user_id not in lacking
        ]
        chosen.filter(pk__in=ready).update(status=Status.INVITED, invited_at=timezone.now())
        later_sessions.mail_newcomers(study, ready)
