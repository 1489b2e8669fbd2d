"""Flags for careless answers, and exclusions.

A flag excludes only if the study's `exclude_on` names it.
"""

from collections.abc import Sequence

from django.utils.translation import gettext_lazy as _

from surveys.design.blueprint import Blueprint
from surveys.models import Page, Participation, Place, Question

FLAGS = {
    "attention": _("Failed an attention check"),
    "speeding": _("Speeding"),
    "straight-lining": _("Straight-lining"),
}


def failed_check(blueprint: Blueprint, page: Page) -> bool:
    checks = (blueprint.questions.get(code) for code in page.answers)
    return any(
        not asked.type.matches(page.answers[asked.code], asked.question.accept)
        for asked in checks
        if asked and asked.question.role == Question.Role.ATTENTION
    )


def straight_lined(blueprint: Blueprint, page: Page) -> bool:
    """The same answer to a statement and its opposite contradicts itself, unless that answer is the
    midpoint.
    """
    graded = [
        (blueprint.questions[code], value)
        for code, value in page.answers.items()
        if isinstance(value, int)
    ]
    leanings = {
        (asked.question.reversed, value - asked.midpoint)
        for asked, value in graded
        if asked.construct
    }
    distances = {distance for _reversed, distance in leanings}
    return len(leanings) == 2 and len(distances) == 1 and 0 not in distances


def flags_for(blueprint: Blueprint, pages: Sequence[Page]) -> list[str]:
    rated = [page for page in pages if blueprint.steps[page.step].section == Place.LIST]
    least_seconds = blueprint.study.seconds_per_question * sum(len(page.answers) for page in rated)
    lined = sum(straight_lined(blueprint, page) for page in rated)
    raised = {
        "attention": any(failed_check(blueprint, page) for page in pages),
        "speeding": sum(page.seconds for page in rated) < least_seconds,
        "straight-lining": lined > 0 and 2 * lined >= len({page.position for page in rated}),
    }
    return [flag for flag in FLAGS if raised[flag]]


def apply_rules(blueprint: Blueprint, person: Participation, pages: Sequence[Page]) -> None:
    person.flags = flags_for(blueprint, pages)
    person.exclusion = ", ".join(
        flag for flag in person.flags if flag in blueprint.study.exclude_on
    )
