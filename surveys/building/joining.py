"""How a study joins its series on opening, and what it takes over from the others."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from blindtaste.core.access import Action, may
from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from surveys.building import editing
from surveys.design.blueprint import Blueprint
from surveys.models import Condition, Series, Study, Tally
from surveys.models.lists import new_arm_code
from surveys.models.locks import LockedStudy


def series_for(study: Study) -> Series | None:
    """The one that it is in or, for a draft, would join. None if it would be the first."""
    if study.in_series or not study.series:
        return study.in_series
    if study.previous and study.previous.series == study.series:
        return study.previous.in_series
    # The owner's studies come first, since they may have been handed to them.
    own_studies = Study.objects.filter(owner=study.owner)
    with_own_study = Series.objects.filter(name=study.series, studies__in=own_studies)
    started = Series.objects.filter(name=study.series, owner=study.owner)
    return with_own_study.first() or started.first()


def found_or_started(study: Study) -> Series | None:
    if not study.series:
        return None
    if series := series_for(study):
        return series
    series, _created = Series.objects.get_or_create(owner=study.owner, name=study.series)
    return series


def free_name(study: Study) -> str:
    """For the series that begins when a study with none is repeated."""
    namesakes = Series.objects.filter(name__startswith=study.slug).values_list("name", flat=True)
    return editing.free_name(study.slug, set(namesakes))


def fellows(study: Study) -> QuerySet[Study]:
    """Like `Study.others_in_series`, but a draft gets those that it would join."""
    series = series_for(study)
    if series is None:
        return Study.objects.none()
    return series.studies.exclude(pk=study.pk).order_by("opened_at")


def erasures_around(study: Study) -> int:
    """It grows whenever somebody is erased or withdraws, here or elsewhere in the series."""
    tallies = Tally.objects.filter(Q(study=study) | Q(study__in=fellows(study)))
    return sum(tallies.values_list("erasures", flat=True))


def require_rights(user: User | None, studies: Iterable[Study]) -> None:
    """What is done to one study of a series reaches the others. No user is the operator."""
    if user and not all(may(user, Action.EDIT, study) for study in studies):
        raise Refusal(_("This reaches other studies of the series, which you may not edit."))


def conditions_in(studies: Iterable[Study]) -> dict[str, Condition]:
    """By name. Those that are known by name anywhere have the last word."""
    conditions = [each for study in studies for each in Blueprint(study).conditions]
    conditions.sort(key=lambda condition: not condition.is_hidden)
    return {condition.name: condition for condition in conditions}


def share_codes(study: LockedStudy) -> None:
    """An arm keeps its code, and stays unblinded. A new arm gets a code that none has had."""
    earlier = conditions_in(study.others_in_series())
    own = Blueprint(study).conditions
    taken = {condition.code for condition in [*earlier.values(), *own]}
    # All get a free code first, so that none is in the way of a code that is taken over.
    for condition in own:
        while condition.code in taken:
            condition.code = new_arm_code()
        taken.add(condition.code)
        condition.save()
    for condition in own:
        if namesake := earlier.get(condition.name):
            condition.code = namesake.code
            condition.revealed = not namesake.is_hidden
            condition.save()
