"""How fieldwork stands: counts of people, never their answers."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Q
from django.utils.translation import gettext as _

from blindtaste.core.texts import Label
from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import CHOOSE, CONSENT, DONE, FETCH, OUTSIDE, PREFERENCES, Step
from surveys.models import Design, Exposure, Kind, Place, Status, Study
from surveys.taking import enrolment
from surveys.taking.quality import FLAGS

TURNED_AWAY = [Status.SCREENED_OUT, Status.FULL]
OTHER_ENDINGS = [*TURNED_AWAY, Status.DECLINED, Status.WITHDRAWN, Status.FAILED]
FEWEST_FOR_A_RATE = 5  # completions; fewer say nothing of an arm's rate
BLIND_LABEL = "•"


class Group(NamedTuple):
    """People who are alike in all that the counts go by."""

    stratum_id: int | None
    status: str
    step: str
    flags: list[str]
    people: int
    excluded: int  # of them


@dataclass
class Counts:
    """Of one stratum, or of all."""

    label: str
    target: int
    invited: int = 0
    started: int = 0
    complete: int = 0  # and not excluded
    waiting: int = 0  # drawn, but with no lists yet
    left: int = 0  # in the frame, for later waves
    population: int = 0

    @property
    def response_rate(self) -> float | None:
        return 100 * self.complete / self.invited if self.invited else None

    def add(self, group: Group) -> None:
        if group.status == Status.WAITING:
            self.waiting += group.people
            return
        self.invited += group.people
        if group.step != CONSENT:
            self.started += group.people
        if group.status == Status.COMPLETE:
            self.complete += group.people - group.excluded


@dataclass(frozen=True)
class QuotaCounts:
    label: str
    limit: int
    held: int  # places
    complete: int


@dataclass(frozen=True)
class PageCounts:
    page: str
    reached: int
    stopped: int  # are still on it


@dataclass(frozen=True)
class ArmCounts:
    label: str
    started: int  # lists given to people who started
    complete: int  # lists rated by people who count
    slots: tuple[int, ...]  # `started` by position or, side by side, by side


def page_name(step: Step) -> str:
    names = {
        Place.BEFORE: _("Before the lists"),
        PREFERENCES: _("Picking items"),
        FETCH: _("Waiting for lists") + (f" ({step.round})" if step.round else ""),
        OUTSIDE: _("Using system %(number)s") % {"number": step.position},
        CHOOSE: _("Choosing from list %(number)s") % {"number": step.position},
        Place.ITEM: _("Items of list %(number)s") % {"number": step.position},
        Place.LIST: _("List %(name)s") % {"name": step.position},
        Place.END: _("At the end"),
        DONE: _("Last page"),
    }
    name = names[step.section]
    _first_page, _dot, page_number = step.key.partition(".")
    return f"{name} ({page_number})" if page_number else name


class Fieldwork:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.blueprint = Blueprint(study)
        self.kind = Kind.counted_in(study)
        self.people = study.participations.filter(kind=self.kind)

    @cached_property
    def groups(self) -> list[Group]:
        """One pass over the participations serves every count."""
        alike = self.people.values_list("stratum", "status", "step", "flags")
        counted = alike.annotate(people=Count("pk"), excluded=Count("pk", filter=~Q(exclusion="")))
        return [Group(*values) for values in counted]

    @cached_property
    def statuses(self) -> Counter[str]:
        people: Counter[str] = Counter()
        for group in self.groups:
            people[group.status] += group.people
        return people

    @cached_property
    def strata(self) -> list[Counts]:
        by_id = {
            cell.pk: Counts(
                cell.label,
                cell.target,
                left=cell.population - cell.drawn,
                population=cell.population,
            )
            for cell in self.study.cells.all()
        }
        for group in self.groups:
            if group.stratum_id in by_id:
                by_id[group.stratum_id].add(group)
        return list(by_id.values())

    @cached_property
    def total(self) -> Counts:
        total = Counts(
            label=_("All"),
            target=sum(stratum.target for stratum in self.strata),
            invited=sum(stratum.invited for stratum in self.strata),
            started=sum(stratum.started for stratum in self.strata),
            complete=sum(stratum.complete for stratum in self.strata),
            waiting=sum(stratum.waiting for stratum in self.strata),
            left=sum(stratum.left for stratum in self.strata),
        )
        if not self.blueprint.draws_sample:  # its strata have no targets
            total.target = self.study.capacity or self.study.target or 0
        return total

    @property
    def quotas(self) -> list[QuotaCounts]:
        # Not strict: a newcomer may have added a cell since the strata were counted.
        cells = list(zip(self.study.cells.all(), self.strata, strict=False))
        quotas = []
        for quota in self.study.quotas:
            label = "; ".join(f"{name}={value}" for name, value in quota["when"].items())
            covered = [(cell, counts) for cell, counts in cells if enrolment.in_quota(quota, cell)]
            held = sum(cell.held for cell, _counts in covered)
            complete = sum(counts.complete for _cell, counts in covered)
            quotas.append(QuotaCounts(label, quota["limit"], held, complete))
        return quotas

    @property
    def funnel(self) -> list[PageCounts]:
        """How many got as far as each page, and how many of them are still on it."""
        keys = list(self.blueprint.steps)
        last_saw: Counter[str] = Counter()
        still_on: Counter[str] = Counter()
        for group in self.groups:
            if group.status == Status.WITHDRAWN:
                continue
            index = keys.index(group.step)
            if group.status in TURNED_AWAY:  # they never saw the page that they are at
                index -= 1
            last_saw[keys[index]] += group.people
            if group.status == Status.STARTED:
                still_on[group.step] += group.people

        steps = [step for step in self.blueprint.steps.values() if step.section != CONSENT]
        pages: dict[str, PageCounts] = {}
        for index, step in enumerate(steps):
            name = self.funnel_name(step)
            reached = sum(last_saw[later.key] for later in steps[index:])
            counts = pages.get(name, PageCounts(name, reached, stopped=0))
            pages[name] = replace(counts, stopped=counts.stopped + still_on[step.key])
        return list(pages.values())

    def funnel_name(self, step: Step) -> str:
        """Where only some conditions have a page, a list's pages count as one.

        Otherwise those who skip a page would count as reaching it, and those who stop on it could
        be matched with a code's drop-out.
        """
        if step.position and self.blueprint.steps_vary:
            return _("List %(name)s") % {"name": step.position}
        return page_name(step)

    @property
    def endings(self) -> list[tuple[Label, int]]:
        """The ways in which people ended without completing, each with its count."""
        people = self.statuses
        return [(status.label, people[status]) for status in OTHER_ENDINGS if people[status]]

    @property
    def flags(self) -> list[tuple[Label, int]]:
        counts: list[tuple[Label, int]] = []
        for flag, label in FLAGS.items():
            flagged = sum(group.people for group in self.groups if flag in group.flags)
            counts.append((label, flagged))
        excluded = sum(group.excluded for group in self.groups)
        return [*counts, (_("Excluded"), excluded)]

    @property
    def median_minutes(self) -> float | None:
        completers = self.people.filter(status=Status.COMPLETE)
        times = completers.order_by("seconds").values_list("seconds", flat=True)
        # Only the middle row is read, or the middle two of an even number.
        count = self.statuses[Status.COMPLETE]
        first, last = max(count - 1, 0) // 2, count // 2
        middle = [seconds or 0 for seconds in times[first : last + 1]]
        return sum(middle) / len(middle) / 60 if middle else None

    @cached_property
    def arms(self) -> list[ArmCounts]:
        arms = self.labelled_arms()
        if not self.study.blind:
            return arms
        # Whoever has tried the study knows which list came first, so the rows go by their counts
        # and carry no code.
        arms.sort(key=lambda arm: (arm.complete, arm.started, arm.slots), reverse=True)
        return [replace(arm, label=BLIND_LABEL) for arm in arms]

    def labelled_arms(self) -> list[ArmCounts]:
        if self.study.paired:
            slot_field = "side"
            slots = range(2)
        else:
            slot_field = "position"
            slots = range(1, self.blueprint.screens + 1)
        exposures = Exposure.objects.filter(
            participation__study=self.study, participation__kind=self.kind
        )
        by_slot = exposures.order_by().values_list("condition", slot_field)
        counted = Q(participation__status=Status.COMPLETE, participation__exclusion="")
        totals = by_slot.annotate(Count("pk"), rated=Count("pk", filter=counted))
        given: Counter[tuple[int, int]] = Counter()
        rated: Counter[tuple[int, int]] = Counter()
        for condition_id, slot, lists_given, lists_rated in totals:
            given[condition_id, slot] = lists_given
            rated[condition_id, slot] = lists_rated

        arms = []
        for condition in sorted(self.blueprint.conditions, key=self.blueprint.arm_label):
            started = tuple(given[condition.pk, slot] for slot in slots)
            complete = sum(rated[condition.pk, slot] for slot in slots)
            label = self.blueprint.arm_label(condition)
            arms.append(ArmCounts(label, sum(started), complete, slots=started))
        return arms

    @cached_property
    def needed_for_smallest_arm(self) -> int:
        """Between subjects: the further completions, over all arms, that should fill the smallest.

        That is what it lacks of an equal part of the target, over its share of completions so far.
        """
        if self.study.design != Design.BETWEEN or self.study.arm_column:
            return 0
        smallest = min(arm.complete for arm in self.arms) // self.study.rounds  # in people
        lacking = self.total.target // len(self.arms) - smallest
        if smallest >= FEWEST_FOR_A_RATE:
            share = smallest / self.total.complete
        else:
            share = 1 / len(self.arms)
        return max(math.ceil(lacking / share), 0)
