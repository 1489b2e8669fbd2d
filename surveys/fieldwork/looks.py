"""Looks at a running study's results.

Whoever looks can stop when chance favours them, so a look makes verdicts stricter. `Study.watch`
is empty until the first look, and then says what became of the study's end.
"""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from blindtaste.core.models import User
from surveys.models import Event, Study, locks
from surveys.models.study import END_SETTINGS
from surveys.taking import closing

Watch = Study.Watch

# How a look came about, as its line in the audit log has it. Other ways go by their command's name.
PAGE = "page"
API = "api"
TREND = "trend"
AUTOMATIC = closing.BY_VERDICT
REOPENING = "reopened"

WAVE = "wave"  # among changed settings, stands for drawing a wave
# In these ways one reading takes several steps, so those of one sitting are logged as one look.
IN_SITTINGS = {PAGE, API, TREND}
ONE_SITTING = timedelta(minutes=15)


def after_a_look(study: Study) -> str:
    """What `watch` is once somebody has looked."""
    if study.watch:
        return study.watch
    return Watch.ON_PLAN if study.has_fixed_end else Watch.NO_PLAN


def standing(study: Study) -> str:
    """The `watch` that verdicts go by.

    Nobody can read a running study's without looking, so they are made as if somebody had.
    """
    return after_a_look(study) if study.is_running else study.watch


def all_by_people() -> QuerySet[Event]:
    """The logged looks, without those of the rule that closes a study when it is decided."""
    return Event.objects.filter(action=Event.Action.LOOKED).exclude(detail=AUTOMATIC)


def by_people(study: Study) -> QuerySet[Event]:
    return all_by_people().filter(study=study)


def is_sealed(study: Study) -> bool:
    """Whether it is running and nobody has looked."""
    return study.is_running and not by_people(study).exists()


def were_seen(study: Study) -> bool:
    """Whether anybody has seen the results, while the study ran or after it closed."""
    return by_people(study).exists() or study.events.filter(action=Event.Action.READ).exists()


def take_first(study: Study) -> None:
    """Sets `watch`, if this is the first look."""
    if not study.watch:
        with locks.changing(study):
            study.watch = after_a_look(study)


def record(study: Study, user: User | None, how: str) -> bool:
    """Call before a figure by arm is handed out. Tells whether that is a look."""
    if study.unblinded_at:
        return False
    # The study must not be closed or reopened between reading its state and writing the log.
    with locks.holding_still(study.pk):
        study.refresh_from_db()
        if not study.is_running:
            study.events.get_or_create(
                action=Event.Action.READ, defaults={"user": user, "detail": how}
            )
            return False
        take_first(study)
        same_sitting = how in IN_SITTINGS and looked_lately(study, user, how)
        if not same_sitting:
            study.log(user, Event.Action.LOOKED, how)
    return True


def looked_lately(study: Study, user: User | None, how: str) -> bool:
    since = timezone.now() - ONE_SITTING
    return by_people(study).filter(user=user, detail=how, at__gt=since).exists()


def moves_the_end(study: Study, changed: Collection[str]) -> bool:
    """Whether changing these settings leaves the plan."""
    steering = set(END_SETTINGS)
    if study.closes_at:  # then a pause, a quota or a wave decides the study's size
        steering |= {"opens_at", "quotas", WAVE}
    return study.watch == Watch.ON_PLAN and not steering.isdisjoint(changed)


def after_reopening(study: Study) -> str:
    """What `watch` is once the study has been reopened.

    The ordinary test holds for one reading only, and a pause can end a study early, so that test
    does not come back.
    """
    if not (study.watch or were_seen(study)):
        return ""
    return Watch.NO_PLAN if after_a_look(study) == Watch.NO_PLAN else Watch.OFF_PLAN
