"""Looks at a running study's results.

Whoever looks can stop when chance favours them, so a look makes verdicts stricter.
"""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from blindtaste.core.models import User
from surveys.models import Event, Study, Tally, locks
from surveys.models.study import END_SETTINGS
from surveys.taking import closing

Watch, Action = Study.Watch, Event.Action
# How a look came about, as its line in the audit log has it. Other ways go by their command's name.
PAGE = "page"
AUTOMATIC = closing.BY_VERDICT
REOPENING = "reopened"
WAVE = "wave"
ONE_SITTING = timedelta(minutes=15)


def after_a_look(study: Study) -> str:
    return study.watch or (Watch.ON_PLAN if study.has_fixed_end else Watch.NO_PLAN)


def standing(study: Study) -> str:
    """For the verdicts.

    Nobody can read a running study's without looking, so they are made as if somebody had.
    """
    return after_a_look(study) if study.is_running else study.watch


def by_people(study: Study) -> QuerySet[Event]:
    return study.events.filter(action=Action.LOOKED).exclude(detail=AUTOMATIC)


def is_sealed(study: Study) -> bool:
    return study.is_running and not by_people(study).exists()


def were_seen(study: Study) -> bool:
    return by_people(study).exists() or study.events.filter(action=Action.READ).exists()


def take_first(study: Study) -> None:
    if not study.watch:
        with locks.changing(study):
            study.watch = after_a_look(study)


def record(study: Study, user: User | None, how: str) -> bool:
    """Call before a figure by arm is handed out. Tells whether that is a look."""
    if study.unblinded_at:
        return False
    with transaction.atomic():
        Tally.objects.select_for_update().get(
            study=study
        )  # the study's lock, without making its report stale
        study.refresh_from_db()
        if not study.is_running:
            study.events.get_or_create(action=Action.READ, defaults={"user": user, "detail": how})
            return False
        take_first(study)
        lately = by_people(study).filter(
            user=user, detail=PAGE, at__gt=timezone.now() - ONE_SITTING
        )
        if how != PAGE or not lately.exists():
            study.log(user, Action.LOOKED, how)
    return True


def moves_the_end(study: Study, changed: Collection[str]) -> bool:
    """Whether these changes leave the plan.

    With a closing date, a pause, a quota or a wave decides the study's size.
    """
    steering = {*END_SETTINGS, *(["opens_at", "quotas", WAVE] if study.closes_at else [])}
    return study.watch == Watch.ON_PLAN and not steering.isdisjoint(changed)


def after_reopening(study: Study) -> str:
    """The ordinary test holds for one reading only, and a pause can end a study early, so it does
    not come back.
    """
    if not (study.watch or were_seen(study)):
        return ""
    return Watch.NO_PLAN if after_a_look(study) == Watch.NO_PLAN else Watch.OFF_PLAN
