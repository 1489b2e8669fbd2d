"""Looks at a running study's results. Whoever looks can stop when chance favours them, so a look makes verdicts stricter."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from blindtaste.core.models import User
from surveys import editing
from surveys.models import Event, Study, Tally

Watch, Action = Study.Watch, Event.Action
PAGE, AUTOMATIC = "page", "close_when_decided"
ONE_SITTING = timedelta(minutes=15)


def after_a_look(study: Study) -> str:
    return study.watch or (Watch.ON_PLAN if study.has_fixed_end else Watch.NO_PLAN)


def standing(study: Study) -> str:
    """For the verdicts. Nobody can read a running study's without looking, so they are made as if somebody had."""
    return after_a_look(study) if study.is_running else study.watch


def by_people(study: Study) -> QuerySet[Event]:
    return study.events.filter(action=Action.LOOKED).exclude(detail=AUTOMATIC)


def is_sealed(study: Study) -> bool:
    return study.is_running and not by_people(study).exists()


def were_seen(study: Study) -> bool:
    return by_people(study).exists() or study.events.filter(action=Action.READ).exists()


def take_first(study: Study) -> None:
    if not study.watch:
        with editing.changing(study):
            study.watch = after_a_look(study)


def record(study: Study, user: User | None, how: str) -> bool:
    """Call before a figure by arm is handed out. Tells whether that is a look."""
    if study.unblinded_at:
        return False
    with transaction.atomic():
        Tally.objects.select_for_update().get(study=study)  # the study's lock, without making its report stale
        study.refresh_from_db()
        if not study.is_running:
            study.events.get_or_create(action=Action.READ, defaults={"user": user, "detail": how})
            return False
        take_first(study)
        lately = by_people(study).filter(user=user, detail=PAGE, at__gt=timezone.now() - ONE_SITTING)
        if how != PAGE or not lately.exists():
            study.log(user, Action.LOOKED, how)
    return True


def moving_the_end(study: Study) -> None:
    """Call inside `changing`."""
    if study.watch == Watch.ON_PLAN:
        study.watch = Watch.OFF_PLAN


def reopening(study: Study, user: User | None) -> None:
    """Call inside `changing`. The ordinary test holds for one reading only, so it never comes back."""
    if study.watch == Watch.AT_END:
        study.watch = Watch.OFF_PLAN
    if study.events.filter(action=Action.READ).exists():
        study.watch = study.watch or (Watch.OFF_PLAN if study.has_fixed_end else Watch.NO_PLAN)
        study.log(user, Action.LOOKED, "reopened")
