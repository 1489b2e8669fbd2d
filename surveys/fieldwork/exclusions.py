"""Excluding a person by hand, and undoing that."""

from django.db.models import Q
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from surveys.models import Event, Participation, Status, Study, locks
from surveys.taking import closing, enrolment


def undoing_passes_the_end(study: Study, person: Participation) -> bool:
    """Whether putting this person back takes the study past the size that was fixed for it.

    Someone who was excluded by hand after a look has been replaced, so they would be one more.
    """
    ends_by_count = study.close_after or study.capacity
    if not ends_by_count or not person.exclusion:
        return False
    return has_reached_planned_end(study) and was_excluded_after_a_look(study, person)


def has_reached_planned_end(study: Study) -> bool:
    if study.watch == Study.Watch.ON_PLAN:
        return closing.is_at_end(study)
    return study.watch == Study.Watch.AT_END


def was_excluded_after_a_look(study: Study, person: Participation) -> bool:
    """By hand, between the first look and the closing that followed it."""
    their_exclusion = Q(
        action=Event.Action.EXCLUDED, user__isnull=False, detail__startswith=person.pseudonym
    )
    look_or_closing = Q(action__in=[Event.Action.LOOKED, Event.Action.CLOSED])
    events = study.events.filter(their_exclusion | look_or_closing).order_by("pk")
    looked = False
    for action in events.values_list("action", flat=True):
        if action == Event.Action.LOOKED:
            looked = True
        elif looked:
            return action == Event.Action.EXCLUDED
    return False


def set_exclusion(person: Participation, reason: str, user: User | None) -> None:
    """Excludes for that reason; with none, undoes the exclusion."""
    with locks.lock_for(person) as locked:
        # Both are read again: the person may have withdrawn, or the study been anonymised.
        locked.refresh_from_db()
        study = Study.objects.get(pk=locked.study_id)
        if study.results_final:
            raise Refusal(_("The study is anonymised, so its results are final."))
        if locked.status != Status.COMPLETE:
            raise Refusal(_("Only people who completed the study can be excluded."))
        if locked.exclusion == reason:
            return
        undoing = not reason
        if undoing and undoing_passes_the_end(study, locked):
            study.watch = Study.Watch.OFF_PLAN
            study.save()
        locked.exclusion = reason
        enrolment.set_place(locked, undoing)  # only people who count hold a place
        locked.save()
        if undoing:
            study.log(user, Event.Action.RESTORED, locked.pseudonym)
        else:
            study.log(user, Event.Action.EXCLUDED, f"{locked.pseudonym}: {reason}")
