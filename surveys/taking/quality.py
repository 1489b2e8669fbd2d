"""Flags for careless answers, and exclusions.

A flag excludes only if the study's `exclude_on` names it.
"""

from collections.abc import Sequence

from django.utils.translation import gettext_lazy as _

from surveys import flags
from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import Step
from surveys.models import Page, Participation, Place, Question

FLAGS = {
    flags.ATTENTION: _("Failed an attention check"),
    flags.SPEEDING: _("Speeding"),
    flags.STRAIGHT_LINING: _("Straight-lining"),
}


def failed_check(blueprint: Blueprint, page: Page) -> bool:
    for code, answer in page.answers.items():
        asked = blueprint.questions.get(code)  # the picked items answer no question
        if not asked or asked.question.role != Question.Role.ATTENTION:
            continue
        if not asked.type.matches(answer, asked.question.accept):
            return True
    return False


def is_speeding(blueprint: Blueprint, rated: Sequence[Page]) -> bool:
    questions = sum(len(page.answers) for page in rated)
    seconds = sum(page.seconds for page in rated)
    return seconds < blueprint.study.seconds_per_question * questions


def straight_lined(blueprint: Blueprint, page: Page) -> bool:
    """Whether all the constructs' statements got one answer, the reversed ones too.

    That contradicts itself, unless the answer is the midpoint.
    """
    directions = set()
    distances = set()  # from the midpoint
    for code, answer in page.answers.items():
        if not isinstance(answer, int):
            continue
        asked = blueprint.questions[code]
        if asked.construct:
            directions.add(asked.question.reversed)
            distances.add(answer - asked.midpoint)
    return directions == {False, True} and len(distances) == 1 and 0 not in distances


def is_straight_lining(blueprint: Blueprint, rated: Sequence[Page]) -> bool:
    """On at least half of the screens."""
    lined = sum(straight_lined(blueprint, page) for page in rated)
    screens = len({page.position for page in rated})
    return lined > 0 and 2 * lined >= screens


def rates_list(step: Step) -> bool:
    return step.section == Place.LIST and not step.is_text


def flags_for(blueprint: Blueprint, pages: Sequence[Page]) -> list[str]:
    rated = [page for page in pages if rates_list(blueprint.steps[page.step])]
    raised = {
        flags.ATTENTION: any(failed_check(blueprint, page) for page in pages),
        flags.SPEEDING: is_speeding(blueprint, rated),
        flags.STRAIGHT_LINING: is_straight_lining(blueprint, rated),
    }
    return [flag for flag in FLAGS if raised[flag]]


def apply_rules(blueprint: Blueprint, person: Participation, pages: Sequence[Page]) -> None:
    """The caller saves."""
    person.flags = flags_for(blueprint, pages)
    excluding = [flag for flag in person.flags if flag in blueprint.study.exclude_on]
    person.exclusion = ", ".join(excluding)
