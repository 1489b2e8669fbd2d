"""The true effects that a rehearsal plants: on a condition, an algorithm or a level."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from surveys.design.blueprint import Blueprint
from surveys.models import Condition
from surveys.models.schemas import TrueEffect

ALL = ""  # the topic of an effect that holds for every topic without one of its own
# In standard deviations, by topic: a construct, a question's code or ALL.
Shifts = Mapping[str, float]
# By target: `als/short`, `als` or `length=short`.
Effects = Mapping[str, Shifts]


def level_target(factor: str, level: str) -> str:
    return f"{factor}={level}"


def targets_of(blueprint: Blueprint, condition: Condition) -> list[str]:
    """Every name under which an effect reaches the condition, each once."""
    levels = [level_target(*named) for named in blueprint.levels_of(condition).items()]
    return list(dict.fromkeys([condition.name, condition.algorithm.name, *levels]))


def all_targets(blueprint: Blueprint) -> set[str]:
    return {target for arm in blueprint.conditions for target in targets_of(blueprint, arm)}


def check_effects(blueprint: Blueprint, effects: Effects) -> None:
    topics = {ALL, *blueprint.constructs, *blueprint.person_constructs, *blueprint.questions}
    unknown = effects.keys() - all_targets(blueprint)
    for shifts in effects.values():
        unknown |= shifts.keys() - topics
    if unknown:
        text = _("The study has no algorithm, condition, level or construct “%(names)s”.")
        raise Refusal(text % {"names": some(sorted(unknown))})


def shift_of(shifts: Shifts, topic: str) -> float:
    return shifts.get(topic, shifts.get(ALL, 0))


def by_condition(blueprint: Blueprint, effects: Effects) -> dict[int, Shifts]:
    """By the condition's id: the sum of all the effects that reach it."""
    summed: dict[int, Shifts] = {}
    for condition in blueprint.conditions:
        reaching = [effects.get(target, {}) for target in targets_of(blueprint, condition)]
        topics = {topic for shifts in reaching for topic in shifts}
        summed[condition.pk] = {
            topic: sum(shift_of(shifts, topic) for shifts in reaching) for topic in topics
        }
    return summed


def true_effects(blueprint: Blueprint, effects: Effects) -> list[TrueEffect]:
    """For a rehearsal's report. They are sorted by label, so that their order tells nothing."""
    if not blueprint.study.rehearsal_of_id:
        return []
    summed = by_condition(blueprint, effects)
    planted = []
    for condition in blueprint.conditions:
        label = blueprint.arm_label(condition)
        shifts = summed[condition.pk] or {ALL: 0}
        planted += [TrueEffect(label, topic, shift) for topic, shift in shifts.items()]
    return sorted(planted)
