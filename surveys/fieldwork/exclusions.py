"""Excluding a person by hand, and undoing that."""

from itertools import dropwhile, takewhile

from django.db.models import Q
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from surveys.models import Event, Participation, Status, Study, locks
from surveys.taking import enrolment
from surveys.taking.closing import (
    is_at_end,
)


def undoing_passes_the_end(study: Study, person: Participation) -> bool:
    """Someone who was excluded by hand after a look has been replaced, so putting them back makes
    the study larger.
    """
    if not (study.close_after or study.capacity) or not person.exclusion:
        return False
    if not (
        study.watch == Study.Watch.AT_END
        or (study.watch == Study.Watch.ON_PLAN and is_at_end(study))
    ):
        return False
    their_exclusion = Q(
        action=Event.Action.EXCLUDED, user__isnull=False, detail__startswith=person.pseudonym
    )
    marks = their_exclusion | Q(action__in=[Event.Action.LOOKED, Event.Action.CLOSED])
    actions = study.events.filter(marks).order_by("pk").values_list("action", flat=True)
    since_the_look = dropwhile(lambda action: action != Event.Action.LOOKED, actions)
    return Event.Action.EXCLUDED in takewhile(
        lambda action: action != Event.Action.CLOSED, since_the_look
    )


def set_exclusion(person: Participation, reason: str, user: User | None) -> None:
    """Excludes for that reason; with none, undoes the exclusion."""
    with locks.lock_for(person) as locked:
        person.refresh_from_db()
        study = Study.objects.get(pk=person.study_id)
        if study.results_final:
            raise Refusal(_("The study is anonymised, so its results are final."))
        if person.status != Status.COMPLETE:
            raise Refusal(_("Only people who completed the study can be excluded."))
        if person.exclusion == reason:
            return
        if not reason and undoing_passes_the_end(study, person):
            study.watch = Study.Watch.OFF_PLAN
            study.save()
        person.exclusion = reason
        enrolment.set_place(locked, not reason)
        person.save()
        action = Event.Action.EXCLUDED if reason else Event.Action.RESTORED
        study.log(user, action, f"{person.pseudonym}: {reason}" if reason else person.pseudonym)
