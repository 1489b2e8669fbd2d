"""Revealing which arm is which. In a series, an arm is revealed in all its studies."""

from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from blindtaste.core.models import User
from surveys.building import joining
from surveys.design.blueprint import Blueprint
from surveys.models import Condition, Event, Study, locks
from surveys.taking import closing

MOST_STUDIES_NAMED = 20


def hidden_namesakes(study: Study, other: Study) -> list[Condition]:
    """The other's arms that are still under the code that they share with this study."""
    names = {condition.name for condition in Blueprint(study).conditions}
    return [arm for arm in Blueprint(other).hidden_arms if arm.name in names]


def also_unblinded(study: Study) -> list[Study]:
    """The studies in which unblinding this one would reveal an arm."""
    if not study.blind:
        return []
    return [other for other in study.others_in_series() if hidden_namesakes(study, other)]


def warning_of(others: list[Study]) -> str:
    """Empty if there are none."""
    if not others:
        return ""
    text = _(
        "The series shares its arm codes, so these arms will also be named in: %(studies)s, and in "
        "its later studies."
    )
    return text % {"studies": some((other.slug for other in others), MOST_STUDIES_NAMED)}


def require_closed(study: Study) -> None:
    if study.state != Study.State.CLOSED:
        text = _("“%(study)s” must be closed before it is unblinded.")
        raise Refusal(text % {"study": study.slug})


def unblind(study: Study, user: User | None = None) -> None:
    with locks.series_lock(study.in_series_id), locks.changing(study):
        require_closed(study)
        if study.unblinded_at:
            return
        others = also_unblinded(study)
        joining.require_rights(user, others)
        study.unblinded_at = timezone.now()
        study.log(user, Event.Action.UNBLINDED)
        for other in others:
            reveal_in(other, study, user)


def reveal_in(other: Study, unblinded: Study, user: User | None) -> None:
    with locks.changing(other) as locked:
        arms = hidden_namesakes(unblinded, other)
        other.conditions.filter(pk__in=[arm.pk for arm in arms]).update(revealed=True)
        closing.unblind_if_all_named(locked)
        names = ", ".join(arm.name for arm in arms)
        other.log(user, Event.Action.UNBLINDED, f"{unblinded.slug}: {names}")
