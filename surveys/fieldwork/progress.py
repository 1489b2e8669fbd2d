"""How fieldwork stands: counts of people, never their answers."""

import math
from collections import Counter
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from django.db.models import Count, Q
from django.utils.translation import gettext as _

from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import CONSENT, DONE, FETCH, PREFERENCES, Step
from surveys.models import Design, Exposure, Kind, Place, Status, Study
from surveys.taking import enrolment
from surveys.taking.quality import FLAGS


@dataclass
class Counts:
    label: str = ""
    target: int = 0
    invited: int = 0
    started: int = 0
    complete: int = 0  # and not excluded
    waiting: int = 0
    left: int = 0

    @property
    def response_rate(self) -> float | None:
        return 100 * self.complete / self.invited if self.invited else None


def page_name(step: Step) -> str:
    names = {
        Place.BEFORE: _("Before the lists"),
        PREFERENCES: _("Picking items"),
        FETCH: _("Waiting for lists"),
        Place.ITEM: _("Items of list %(number)s") % {"number": step.position},
        Place.LIST: _("List %(name)s") % {"name": step.position},
        Place.END: _("At the end"),
        DONE: _("Last page"),
    }
    part = step.key.partition(".")[2]
    return names[step.section] + (f" ({part})" if part else "")


class Fieldwork:
    def __init__(self, study: Study) -> None:
        self.study, self.blueprint = study, Blueprint(study)
        self.kind = Kind.counted_in(study)
        self.people = study.participations.filter(kind=self.kind)

    @cached_property
    def groups(self) -> list[Any]:
        """One pass over the participations serves every count."""
        rows = self.people.values("stratum", "status", "step", "flags")
        return list(
            rows.annotate(people=Count("pk"), excluded=Count("pk", filter=~Q(exclusion="")))
        )

    @cached_property
    def statuses(self) -> Counter[str]:
        return self.tally(lambda group: [group["status"]])

    def tally(self, keys_of: Any) -> Counter[Any]:
        counts: Counter[Any] = Counter()
        for group in self.groups:
            counts.update(dict.fromkeys(keys_of(group), group["people"]))
        return counts

    @cached_property
    def strata(self) -> list[Counts]:
        rows = {
            cell.pk: Counts(cell.label, cell.target, left=cell.population - cell.drawn)
            for cell in self.study.cells.all()
        }
        for group in self.groups:
            if row := rows.get(group["stratum"]):
                if group["status"] == Status.WAITING:
                    row.waiting += group["people"]
                    continue
                row.invited += group["people"]
                row.started += group["people"] * (group["step"] != CONSENT)
                row.complete += (group["people"] - group["excluded"]) * (
                    group["status"] == Status.COMPLETE
                )
        return list(rows.values())

    @cached_property
    def total(self) -> Counts:
        total = Counts(
            _("All"),
            *(sum(getattr(row, part.name) for row in self.strata) for part in fields(Counts)[1:]),
        )
        if self.blueprint.open_link:
            total.target = self.study.capacity or self.study.target or 0
        return total

    @property
    def quotas(self) -> list[dict[str, Any]]:
        cells = list(zip(self.study.cells.all(), self.strata, strict=False))
        return [
            {
                "label": "; ".join(f"{name}={value}" for name, value in quota["when"].items()),
                "limit": quota["limit"],
                "held": sum(cell.held for cell, _row in cells if enrolment.in_quota(quota, cell)),
                "complete": sum(
                    row.complete for cell, row in cells if enrolment.in_quota(quota, cell)
                ),
            }
            for quota in self.study.quotas
        ]

    @property
    def funnel(self) -> list[dict[str, Any]]:
        """How many got as far as each page, and how many of them are still on it."""
        keys = list(self.blueprint.steps)

        def last_seen(group: Any) -> list[str]:
            turned_away = group["status"] in {
                Status.SCREENED_OUT,
                Status.FULL,
            }  # before the page that they are at
            return (
                []
                if group["status"] == Status.WITHDRAWN
                else [keys[keys.index(group["step"]) - turned_away]]
            )

        at = self.tally(last_seen)
        idle = self.tally(lambda group: [group["step"]] * (group["status"] == Status.STARTED))
        steps = [step for step in self.blueprint.steps.values() if step.section != CONSENT]
        return [
            {
                "page": page_name(step),
                "reached": sum(at[later.key] for later in steps[index:]),
                "stopped": idle[step.key],
            }
            for index, step in enumerate(steps)
        ]

    @property
    def endings(self) -> list[tuple[Any, int]]:
        """Other than completing."""
        others = [
            Status.SCREENED_OUT,
            Status.FULL,
            Status.DECLINED,
            Status.WITHDRAWN,
            Status.FAILED,
        ]
        return [(status.label, self.statuses[status]) for status in others if self.statuses[status]]

    @property
    def flags(self) -> list[tuple[Any, int]]:
        raised = self.tally(lambda group: group["flags"])
        excluded = sum(group["excluded"] for group in self.groups)
        return [
            *((label, raised[flag]) for flag, label in FLAGS.items()),
            (_("Excluded"), excluded),
        ]

    @property
    def median_minutes(self) -> float | None:
        count = self.statuses[Status.COMPLETE]
        ordered = (
            self.people.filter(status=Status.COMPLETE)
            .order_by("seconds")
            .values_list("seconds", flat=True)
        )
        middle = [seconds or 0 for seconds in ordered[max(count - 1, 0) // 2 : count // 2 + 1]]
        return sum(middle) / len(middle) / 60 if middle else None

    @cached_property
    def arms(self) -> list[dict[str, Any]]:
        """Lists given to starters and lists rated by people who count, per arm, with the starters'
        by position or side.
        """
        rows = Exposure.objects.filter(
            participation__study=self.study, participation__kind=self.kind
        ).order_by()
        counted = Q(participation__status=Status.COMPLETE, participation__exclusion="")
        slot, slots = (
            ("side", [0, 1])
            if self.study.paired
            else ("position", list(range(1, self.blueprint.screens + 1)))
        )
        found = {
            (arm, at): counts
            for arm, at, *counts in rows.values_list("condition", slot).annotate(
                Count("pk"), done=Count("pk", filter=counted)
            )
        }
        arms = []
        for condition in sorted(self.blueprint.conditions, key=self.blueprint.arm_label):
            started, complete = zip(
                *(found.get((condition.pk, at), (0, 0)) for at in slots), strict=True
            )
            arms.append(
                {
                    "label": self.blueprint.arm_label(condition),
                    "started": sum(started),
                    "complete": sum(complete),
                    "slots": started,
                }
            )
        if self.study.blind:
            # Whoever has tried the study knows which list came first, so the rows go by their
            # counts and carry no code.
            arms.sort(key=lambda arm: (arm["complete"], arm["started"], arm["slots"]), reverse=True)
            return [arm | {"label": "•"} for arm in arms]
        return arms

    @cached_property
    def needed_for_smallest_arm(self) -> int:
        """Between subjects: further completions, over all arms, after which the smallest should
        have its share.
        """
        if self.study.design != Design.BETWEEN or self.study.arm_column:
            return 0
        smallest = min(arm["complete"] for arm in self.arms) // self.study.rounds
        gap = self.total.target // len(self.arms) - smallest
        share = (
            smallest / self.total.complete if smallest >= 5 else 1 / len(self.arms)
        )  # fewer say nothing of its rate
        return max(math.ceil(gap / share), 0)
