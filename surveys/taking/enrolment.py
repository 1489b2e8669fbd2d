"""The only place that counts: places, starts and the end of a participation."""

import random
from collections import Counter
from datetime import timedelta
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from blindtaste.core.storage import batches
from panels.bands import band_of, stratum_label
from surveys.arms.imported import imported_lists
from surveys.design.assignment import Plan, plan_for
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
    sql,
)
from surveys.models.locks import LockedPerson
from surveys.taking.exposures import exposures_for

MINUTES_FOR_A_FIRST_ANSWER = 5


def cell_values(blueprint: Blueprint, attributes: dict[str, str]) -> dict[str, str]:
    """Open link: the profile answers on which people are stratified or counted against quotas."""
    study = blueprint.study
    values = {}
    for name in dict.fromkeys(
        [*study.strata, *(name for quota in study.quotas for name in quota["when"])]
    ):
        value, cuts = attributes.get(name, ""), study.frozen.cuts.get(name)
        values[name] = band_of(float(value), cuts) if value and cuts else value
    return values


def find_stratum(blueprint: Blueprint, person: Participation) -> Stratum:
    if person.stratum_id:
        return Stratum.objects.get(pk=person.stratum_id)
    values = cell_values(blueprint, person.attributes)
    label = stratum_label(list(values.values()))
    return Stratum.objects.get_or_create(
        study_id=person.study_id, label=label, defaults={"values": values}
    )[0]


def in_quota(quota: dict[str, Any], stratum: Stratum) -> bool:
    return all(stratum.values.get(name) == value for name, value in quota["when"].items())


def places_taken(blueprint: Blueprint, held: int) -> int:
    """Where there is a reward, whoever is owed it counts against the capacity even after giving up
    their place.
    """
    if not blueprint.rewarded:
        return held
    return (
        held
        + Participation.objects.filter(
            study=blueprint.study, payable=True, holds_place=False
        ).count()
    )


def has_room(blueprint: Blueprint, stratum: Stratum) -> bool:
    study = blueprint.study
    cells = list(Stratum.objects.filter(study=study))
    if (
        study.capacity
        and places_taken(blueprint, sum(cell.held for cell in cells)) >= study.capacity
    ):
        return False
    return all(
        sum(cell.held for cell in cells if in_quota(quota, cell)) < quota["limit"]
        for quota in study.quotas
        if in_quota(quota, stratum)
    )


def abandoned(study: Study) -> QuerySet[Participation]:
    now = timezone.now()
    idle = Q(seen_at__lt=now - timedelta(minutes=study.hold_minutes))
    has_answered = Exists(Page.objects.filter(participation=OuterRef("pk")))
    never_began = (
        Q(seen_at__lt=now - timedelta(minutes=MINUTES_FOR_A_FIRST_ANSWER), unsaved="")
        & ~has_answered
    )
    return Participation.objects.filter(
        idle | never_began, study=study, status=Status.STARTED, holds_place=True
    )


def places_left(blueprint: Blueprint) -> int | None:
    """None with no capacity. Idle places count as taken."""
    study = blueprint.study
    if not study.capacity:
        return None
    held = Stratum.objects.filter(study=study).aggregate(held=Sum("held"))["held"] or 0
    return study.capacity - places_taken(blueprint, held)


def is_full(blueprint: Blueprint) -> bool:
    """A look without the lock, to spare people a consent page that leads nowhere."""
    left = places_left(blueprint)
    return left is not None and left <= 0 and left + abandoned(blueprint.study).count() <= 0


def release_abandoned(study: Study) -> None:
    """Idle places lapse only when somebody else needs one."""
    idle = list(
        abandoned(study).values_list("pk", "stratum")
    )  # read once, since more grow idle every moment
    for stratum, people in Counter(stratum for _pk, stratum in idle).items():
        Stratum.objects.filter(pk=stratum).update(held=F("held") - people)
    for batch in batches.in_batches(pk for pk, _stratum in idle):
        Participation.objects.filter(pk__in=batch).update(holds_place=False)


def set_place(person: LockedPerson, holds: bool) -> None:
    if person.holds_place != holds and person.stratum_id:
        Stratum.objects.filter(pk=person.stratum_id).update(held=F("held") + (1 if holds else -1))
        person.holds_place = holds


def plans_for(blueprint: Blueprint, person: Participation, label: str, start: int) -> list[Plan]:
    study = blueprint.study
    if study.arm_column in person.attributes:
        names = [condition.algorithm.name for condition in blueprint.arms]
        return [((names.index(person.attributes[study.arm_column]),),)] * study.rounds
    arms, screens = len(blueprint.conditions), blueprint.screens_per_round
    return plan_for(f"{study.seed}/{label}", start, arms, screens, study.paired, study.rounds)


def assign(blueprint: Blueprint, person: LockedPerson, label: str, start: int) -> None:
    found = imported_lists(blueprint, [person.user_id])
    plans = plans_for(blueprint, person, label, start)
    exposures = Exposure.objects.bulk_create(exposures_for(blueprint, person, plans, found))
    person.assigned = True
    imported = [
        exposure
        for exposure in exposures
        if exposure.condition.algorithm.source == Algorithm.Source.FILE
    ]
    if any(len(exposure.items) < blueprint.list_length for exposure in imported):
        finish(blueprint, person, Status.FAILED)  # nobody rates a list that is not there


def admit(blueprint: Blueprint, person: LockedPerson) -> bool:
    """Gives the person a place and, the first time, their lists. False if there is no room."""
    if person.kind == Kind.PREVIEW:
        if not person.assigned:
            assign(blueprint, person, "preview", random.randrange(1000))
        return True
    if person.holds_place:
        return True
    stratum = person.stratum = find_stratum(blueprint, person)
    if blueprint.study.limited and not has_room(blueprint, stratum):
        release_abandoned(blueprint.study)
        if not has_room(blueprint, stratum):
            return False
    starts = int(not person.assigned)
    Stratum.objects.filter(pk=stratum.pk).update(held=F("held") + 1, started=F("started") + starts)
    person.holds_place = True
    if starts:
        assign(blueprint, person, stratum.label, stratum.started)
    return True


def rewards_left(study: Study) -> int | None:
    """How many more can be released; None with no capacity."""
    if not study.capacity:
        return None
    return max(
        study.capacity
        - study.participations.filter(decision=Participation.Decision.RELEASED).count(),
        0,
    )


def finish(blueprint: Blueprint, person: LockedPerson, outcome: Status) -> None:
    """Paying and analysing are apart: a failed or excluded session is paid, but holds no place."""
    person.status, person.finished_at = outcome, timezone.now()
    person.seconds = round(
        (person.finished_at - (person.consented_at or person.finished_at)).total_seconds()
    )
    within_capacity = person.holds_place
    if outcome != Status.COMPLETE or person.exclusion:
        set_place(person, False)
    if outcome in {Status.COMPLETE, Status.FAILED} and person.kind == Kind.REAL:
        person.payable = True
        if (
            blueprint.releases_at_once
            and within_capacity
            and not (blueprint.has_vouchers and rewards_left(blueprint.study) == 0)
        ):
            person.decision = Participation.Decision.RELEASED
            sql.give_voucher(person)
