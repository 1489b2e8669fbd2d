"""The only place that counts: places, starts and the end of a participation."""

import random
from collections import Counter
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from blindtaste.core import batches
from panels.bands import band_of, stratum_label
from surveys.arms import posted
from surveys.arms.imported import imported_lists
from surveys.design.blueprint import Blueprint
from surveys.models import (
    Algorithm,
    Exposure,
    Kind,
    Page,
    Participation,
    Status,
    Stratum,
    Study,
    locks,
    sql,
)
from surveys.models.locks import LockedPerson, LockedStudy
from surveys.models.settings.values import Quota
from surveys.taking.exposures import exposures_for, is_short
from surveys.taking.plans import as_in_last_session, of_one_algorithm, plans_for

MINUTES_FOR_A_FIRST_ANSWER = 5
PREVIEW_STARTS = 1000  # a preview takes the plan of one of so many imagined starters


# Strata and quotas


def cell_values(blueprint: Blueprint, attributes: dict[str, str]) -> dict[str, str]:
    """Open link: the profile answers on which people are stratified or counted against quotas."""
    study = blueprint.study
    names = list(study.strata)
    for quota in study.quotas:
        names += quota["when"]
    values = {}
    for name in dict.fromkeys(names):
        value = attributes.get(name, "")
        cuts = study.frozen.cuts.get(name)
        values[name] = band_of(float(value), cuts) if value and cuts else value
    return values


def find_stratum(blueprint: Blueprint, person: Participation) -> Stratum:
    """As it is now. With an open link, the first person in a stratum makes it."""
    if person.stratum_id:
        return Stratum.objects.get(pk=person.stratum_id)
    values = cell_values(blueprint, person.attributes)
    label = stratum_label(list(values.values()))
    stratum, _created = Stratum.objects.get_or_create(
        study_id=person.study_id, label=label, defaults={"values": values}
    )
    return stratum


def in_quota(quota: Quota, stratum: Stratum) -> bool:
    return all(stratum.values.get(name) == value for name, value in quota["when"].items())


# Places


def places_held(study: Study) -> int:
    return Stratum.objects.filter(study=study).aggregate(held=Sum("held"))["held"] or 0


def places_taken(blueprint: Blueprint, held: int) -> int:
    """Whoever is owed a reward counts against the capacity, even after giving up their place."""
    if not blueprint.rewarded:
        return held
    owed = Participation.objects.filter(study=blueprint.study, payable=True, holds_place=False)
    return held + owed.count()


def places_left(blueprint: Blueprint) -> int | None:
    """None with no capacity. Idle places count as taken."""
    study = blueprint.study
    if not study.capacity:
        return None
    return study.capacity - places_taken(blueprint, places_held(study))


def has_room(blueprint: Blueprint, stratum: Stratum) -> bool:
    """Under the capacity, and under every quota that the stratum belongs to."""
    study = blueprint.study
    cells = list(Stratum.objects.filter(study=study))
    held = sum(cell.held for cell in cells)
    if study.capacity and places_taken(blueprint, held) >= study.capacity:
        return False
    for quota in study.quotas:
        if in_quota(quota, stratum):
            held_in_quota = sum(cell.held for cell in cells if in_quota(quota, cell))
            if held_in_quota >= quota["limit"]:
                return False
    return True


def is_full(blueprint: Blueprint) -> bool:
    """A look without the lock, to spare people a consent page that leads nowhere."""
    left = places_left(blueprint)
    if left is None or left > 0:
        return False
    return left + abandoned(blueprint.study).count() <= 0


def abandoned(study: Study) -> QuerySet[Participation]:
    """Those who hold a place but have been idle too long: less long, if they never began."""
    now = timezone.now()
    idle = Q(seen_at__lt=now - timedelta(minutes=study.hold_minutes))
    briefly_idle = Q(seen_at__lt=now - timedelta(minutes=MINUTES_FOR_A_FIRST_ANSWER))
    has_answered = Exists(Page.objects.filter(participation=OuterRef("pk")))
    never_began = Q(unsaved="") & ~has_answered
    holders = Participation.objects.filter(study=study, status=Status.STARTED, holds_place=True)
    return holders.filter(idle | (briefly_idle & never_began))


def release_abandoned(study: LockedStudy) -> None:
    """Idle places lapse only when somebody else needs one."""
    # Read once, since more grow idle every moment.
    stratum_by_person = dict(abandoned(study).values_list("pk", "stratum"))
    for stratum_id, people in Counter(stratum_by_person.values()).items():
        Stratum.objects.filter(pk=stratum_id).update(held=F("held") - people)
    for batch in batches.in_batches(stratum_by_person):
        Participation.objects.filter(pk__in=batch).update(holds_place=False)


def set_place(person: LockedPerson, holds: bool) -> None:
    """The caller saves the person."""
    if person.holds_place != holds and person.stratum_id:
        change = 1 if holds else -1
        Stratum.objects.filter(pk=person.stratum_id).update(held=F("held") + change)
        person.holds_place = holds


# Starting


def assign(blueprint: Blueprint, person: LockedPerson, label: str, start: int) -> None:
    study = blueprint.study
    posted_lists = posted.take(blueprint, person)
    imported = imported_lists(blueprint, [person.user_id]) | posted_lists
    if study.is_later_session and person.kind == Kind.REAL:
        plans = as_in_last_session(blueprint, person)
    elif study.frozen.arms_posted and person.kind == Kind.REAL:
        [(algorithm_id, _user_id)] = posted_lists
        [name] = [each.name for each in blueprint.algorithms if each.pk == algorithm_id]
        plans = of_one_algorithm(blueprint, name)
    else:
        plans = plans_for(blueprint, person, label, start)
    exposures = exposures_for(blueprint, person, plans, imported)
    Exposure.objects.bulk_create(exposures)
    person.assigned = True
    from_files = [
        each for each in exposures if each.condition.algorithm.source == Algorithm.Source.FILE
    ]
    if any(is_short(blueprint, exposure) for exposure in from_files):
        finish(blueprint, person, Status.FAILED)  # nobody rates a list that is not there


def admit(blueprint: Blueprint, person: LockedPerson) -> bool:
    """Gives the person a place and, the first time, their lists. False if there is no room."""
    if person.kind == Kind.PREVIEW:
        if not person.assigned:
            assign(blueprint, person, "preview", random.randrange(PREVIEW_STARTS))
        return True
    if person.holds_place:
        return True
    stratum = find_stratum(blueprint, person)
    person.stratum = stratum
    if blueprint.study.limited and not has_room(blueprint, stratum):
        release_abandoned(locks.study_of(person, blueprint.study))
        if not has_room(blueprint, stratum):
            return False

    person.holds_place = True
    counts = Stratum.objects.filter(pk=stratum.pk)
    if person.assigned:  # they come back to the lists that they had
        counts.update(held=F("held") + 1)
    else:
        counts.update(held=F("held") + 1, started=F("started") + 1)
        assign(blueprint, person, stratum.label, stratum.started)  # as read before this start
    return True


# Finishing


def rewards_left(study: Study) -> int | None:
    """How many more can be released; None with no capacity."""
    if not study.capacity:
        return None
    released = study.participations.filter(decision=Participation.Decision.RELEASED).count()
    return max(study.capacity - released, 0)


def finish(blueprint: Blueprint, person: LockedPerson, outcome: Status) -> None:
    """Paying and analysing are apart: a failed or excluded session is paid, but holds no place."""
    now = timezone.now()
    began = person.consented_at or now
    person.status = outcome
    person.finished_at = now
    person.seconds = round((now - began).total_seconds())
    within_capacity = person.holds_place
    if outcome != Status.COMPLETE or person.exclusion:
        set_place(person, False)
    if outcome in {Status.COMPLETE, Status.FAILED} and person.kind == Kind.REAL:
        person.payable = True
        if within_capacity and can_release_now(blueprint):
            person.decision = Participation.Decision.RELEASED
            sql.give_voucher(person)


def can_release_now(blueprint: Blueprint) -> bool:
    if not blueprint.releases_at_once:
        return False
    return not blueprint.has_vouchers or rewards_left(blueprint.study) != 0
