"""Constructs whose questions would go to different people."""

from collections import defaultdict
from collections.abc import Iterator

from django.utils.translation import gettext as _

from surveys.design.blueprint import Blueprint
from surveys.design.questions.asked import Asked
from surveys.models import Question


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
