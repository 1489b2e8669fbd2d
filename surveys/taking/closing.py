"""Closing a study, by hand or by itself.

The participant's path comes here, so it needs no pandas.
"""

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from surveys.design.blueprint import Blueprint
from surveys.models import COMPLETE_AND_KEPT, Event, Kind, Status, Study, locks
from surveys.taking import enrolment

# Why a study closed itself, as the audit log has it.
BY_DATE = "closes_at"
BY_COUNT = "close_after"
BY_VERDICT = "close_when_decided"
BY_SCHEDULE = "repeat"


def under_way(study: Study) -> int:
    return study.participations.filter(kind=Kind.REAL, status=Status.STARTED).count()


def completions(study: Study) -> int:
    return study.participations.filter(COMPLETE_AND_KEPT, kind=Kind.REAL).count()


def has_enough(study: Study) -> bool:
    if not study.close_after:
        return False
    if enrolment.places_held(study) < study.close_after:  # cheap, and never below the completions
        return False
    return completions(study) >= study.close_after


def is_at_end(study: Study) -> bool:
    """Whether it has reached one of its fixed ends."""
    if study.past_closing_date or has_enough(study):
        return True
    if not study.capacity:
        return False
    return enrolment.places_taken(Blueprint(study), completions(study)) >= study.capacity


def cost_of_closing(study: Study) -> str:
    """A warning for whoever is about to close it; empty if closing costs nothing."""
    if study.is_running and study.watch == Study.Watch.ON_PLAN and not is_at_end(study):
        return _(
            "The results have been looked at, and the study has not reached its fixed end. Closed "
            "now, it keeps the stricter rule for verdicts."
        )
    return ""


def close_study(study: Study, user: User | None = None, cause: str = "") -> None:
    """`cause` is empty if it is closed by hand. Closing twice changes nothing."""
    with locks.changing(study) as locked:
        if study.is_draft:
            text = _("“%(study)s” is not open.")
            raise Refusal(text % {"study": study.slug})
        if not study.is_running:
            return
        if study.watch == Study.Watch.ON_PLAN and is_at_end(study):
            study.watch = Study.Watch.AT_END
        study.state = Study.State.CLOSED
        study.closed_at = study.closes_at if study.past_closing_date else timezone.now()
        study.log(user, Event.Action.CLOSED, cause)
        unblind_if_all_named(locked)


def unblind_if_all_named(study: locks.LockedStudy) -> None:
    """A closed study whose series has revealed all its arms has no blind left."""
    if study.blind and not study.is_running and not Blueprint(study).hidden_arms:
        study.unblinded_at = timezone.now()


def due_because(study: Study) -> str | None:
    if not study.is_running:
        return None
    if study.past_closing_date:
        return BY_DATE
    return BY_COUNT if has_enough(study) else None


def close_if_due(study: Study, user: User | None = None) -> None:
    """Leaves `study` as it is: a blueprint's is shared between requests."""
    if not due_because(study):
        return
    with locks.locked(study):
        fresh = Study.objects.get(pk=study.pk)  # the end may just have been moved
        if cause := due_because(fresh):
            close_study(fresh, user, cause)


def close_due_studies() -> None:
    may_be_due = Q(closes_at__lte=timezone.now()) | Q(close_after__isnull=False)
    for study in Study.objects.filter(may_be_due, state=Study.State.OPEN):
        close_if_due(study)


def closed_because(study: Study) -> str:
    """Empty while it runs, and if it was closed by hand."""
    last = study.events.filter(action=Event.Action.CLOSED).order_by("pk").last()
    return last.detail if last and not study.is_running else ""
