"""The only place that locks and counts: places, starts and the end of a participation.

Everything here runs inside `locked`. Take that lock before touching a participation's row, or PostgreSQL can deadlock.
"""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count, F, QuerySet, Sum
from django.utils import timezone

from panels.bands import band_of, stratum_label
from surveys import lists, queries
from surveys.assignment import Plan, plan_for
from surveys.blueprint import Blueprint
from surveys.models import Exposure, Kind, Participation, Status, Stratum, Study, Tally


@contextmanager
def locked(study_id: int) -> Iterator[None]:
    """One UPDATE both takes the study's lock and marks its reports as stale."""
    with transaction.atomic():
        Tally.objects.filter(study=study_id).update(version=F("version") + 1)
        yield


def lock_for(person: Participation) -> Any:
    return transaction.atomic() if person.kind == Kind.PREVIEW else locked(person.study_id)


def cell_values(blueprint: Blueprint, attributes: dict[str, str]) -> dict[str, str]:
    """Open link: the profile answers on which people are stratified or counted against quotas."""
    study = blueprint.study
    values = {}
    for name in dict.fromkeys([*study.strata, *(name for quota in study.quotas for name in quota["when"])]):
        value, cuts = attributes.get(name, ""), study.frozen.get("cuts", {}).get(name)
        values[name] = band_of(float(value), cuts) if value and cuts else value
    return values


def find_stratum(blueprint: Blueprint, person: Participation) -> Stratum:
    if person.stratum_id:
        return Stratum.objects.get(pk=person.stratum_id)
    values = cell_values(blueprint, person.attributes)
    label = stratum_label(list(values.values()))
    return Stratum.objects.get_or_create(study_id=person.study_id, label=label, defaults={"values": values})[0]


def in_quota(quota: dict[str, Any], stratum: Stratum) -> bool:
    return all(stratum.values.get(name) == value for name, value in quota["when"].items())


def has_room(study: Study, stratum: Stratum) -> bool:
    cells = list(Stratum.objects.filter(study=study))
    if study.capacity and sum(cell.held for cell in cells) >= study.capacity:
        return False
    return all(
        sum(cell.held for cell in cells if in_quota(quota, cell)) < quota["limit"]
        for quota in study.quotas
        if in_quota(quota, stratum)
    )


def abandoned(study: Study) -> QuerySet[Participation]:
    idle_since = timezone.now() - timedelta(minutes=study.hold_minutes)
    return Participation.objects.filter(study=study, status=Status.STARTED, holds_place=True, seen_at__lt=idle_since)


def is_full(study: Study) -> bool:
    """A look without the lock, to spare people a consent page that leads nowhere."""
    if not study.capacity:
        return False
    held = Stratum.objects.filter(study=study).aggregate(held=Sum("held"))["held"] or 0
    return held >= study.capacity and held - abandoned(study).count() >= study.capacity


def release_abandoned(study: Study) -> None:
    """Idle places lapse only when somebody else needs one."""
    idle = abandoned(study)
    for row in idle.values("stratum").annotate(people=Count("pk")):
        Stratum.objects.filter(pk=row["stratum"]).update(held=F("held") - row["people"])
    idle.update(holds_place=False)


def set_place(person: Participation, holds: bool) -> None:
    if person.holds_place != holds and person.stratum_id:
        Stratum.objects.filter(pk=person.stratum_id).update(held=F("held") + (1 if holds else -1))
        person.holds_place = holds


def plans_for(blueprint: Blueprint, person: Participation, label: str, start: int) -> list[Plan]:
    study = blueprint.study
    if study.arm_column in person.attributes:
        names = [algorithm.name for algorithm in blueprint.arms]
        return [((names.index(person.attributes[study.arm_column]),),)] * study.rounds
    arms, screens = len(blueprint.algorithms), blueprint.screens_per_round
    return plan_for(f"{study.seed}/{label}", start, arms, screens, study.paired, study.rounds)


def assign(blueprint: Blueprint, person: Participation, label: str, start: int) -> None:
    found = lists.imported_lists(blueprint, [person.user_id])
    plans = plans_for(blueprint, person, label, start)
    Exposure.objects.bulk_create(lists.exposures_for(blueprint, person, plans, found))
    person.assigned = True


def admit(blueprint: Blueprint, person: Participation) -> bool:
    """Gives the person a place and, the first time, their lists. False if there is no room."""
    if person.kind == Kind.PREVIEW:
        if not person.assigned:
            assign(blueprint, person, "preview", random.randrange(1000))
        return True
    if person.holds_place:
        return True
    stratum = person.stratum = find_stratum(blueprint, person)
    if blueprint.study.limited and not has_room(blueprint.study, stratum):
        release_abandoned(blueprint.study)
        if not has_room(blueprint.study, stratum):
            return False
    starts = int(not person.assigned)
    Stratum.objects.filter(pk=stratum.pk).update(held=F("held") + 1, started=F("started") + starts)
    person.holds_place = True
    if starts:
        assign(blueprint, person, stratum.label, stratum.started)
    return True


def finish(person: Participation, outcome: Status) -> None:
    """Paying and analysing are apart: a failed or excluded session is paid, but holds no place."""
    person.status, person.finished_at = outcome, timezone.now()
    person.seconds = round((person.finished_at - (person.consented_at or person.finished_at)).total_seconds())
    if outcome != Status.COMPLETE or person.exclusion:
        set_place(person, False)
    if outcome in {Status.COMPLETE, Status.FAILED} and person.kind == Kind.REAL:
        person.payable = True
        queries.give_voucher(person)
