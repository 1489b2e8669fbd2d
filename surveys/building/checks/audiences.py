"""Questions that would go to only some of the people."""

from collections import defaultdict
from collections.abc import Iterator

from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from surveys.design.blueprint import Blueprint
from surveys.design.questions.asked import Asked
from surveys.models import Condition, Place, Question


def mixed_audiences(blueprint: Blueprint) -> Iterator[str]:
    """A difference in a score must not come from a difference in its questions."""
    audiences = defaultdict(set)
    for asked in blueprint.questions.values():
        if name := asked.construct or asked.person_construct:
            audiences[name].add(audience_of(blueprint, asked))
    text = _(
        "Some questions of “%(name)s” are only for people who choose, so others would be scored "
        "on fewer. Put those in a construct of their own."
    )
    for name, kinds in audiences.items():
        if len(kinds) > 1:
            yield text % {"name": name}


def audience_of(blueprint: Blueprint, asked: Asked) -> str:
    """A `Question.About`; empty if in this study the question reaches everyone."""
    all_limits = [presentation.choose for presentation in blueprint.presentations.values()]
    may_take_nothing = any(limits and not limits.least for limits in all_limits)
    if asked.needs_chosen and may_take_nothing:
        return Question.About.CHOSEN
    if asked.about_choice and not all(all_limits):
        return Question.About.CHOOSING
    return ""


def unasked_conditions(blueprint: Blueprint, questions: list[Asked]) -> Iterator[str]:
    """Their people would finish without judging anything."""
    names = [
        condition.name
        for condition in blueprint.conditions
        if not any(reaches(blueprint, asked, condition) for asked in questions)
    ]
    if names:
        text = _("No question about the lists would be asked in these conditions: %(names)s.")
        yield text % {"names": some(sorted(names))}


def reaches(blueprint: Blueprint, asked: Asked, condition: Condition) -> bool:
    if asked.about_choice:
        return blueprint.presentation(condition).choose is not None
    needs_cards = asked.question.place == Place.ITEM or asked.type.offers_items
    return not (needs_cards and condition.algorithm.is_outside)
