"""What would tell a blind study's team which code has which level.

A rank of 7 is from no list of five, and a choice is from no condition in which nobody chooses. So
where the conditions differ in such ways, all that shows it waits for unblinding.
"""

from collections.abc import Callable, Hashable
from functools import cached_property

from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import Step
from surveys.design.questions.asked import Asked
from surveys.models import Condition, Layout, Place


def items_shown_by(blueprint: Blueprint, condition: Condition) -> int:
    """A system of the researcher's own shows none of ours."""
    if condition.algorithm.is_outside:
        return 0
    return blueprint.presentation(condition).list_length


class Withheld:
    """Nothing is, once the study is unblinded, or if its people are simulated."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.applies = blueprint.study.blind and not blueprint.study.simulated

    def differs(self, trait: Callable[[Condition], Hashable]) -> bool:
        return self.applies and len(set(map(trait, self.blueprint.conditions))) > 1

    @cached_property
    def ranks(self) -> bool:
        blueprint = self.blueprint
        if self.differs(lambda arm: items_shown_by(blueprint, arm)):
            return True
        # An item that stands in two rows takes only one place in the other layouts.
        may_have_rows = blueprint.has_rows or blueprint.live
        return may_have_rows and self.differs(self.is_in_rows)

    def is_in_rows(self, condition: Condition) -> bool:
        return self.blueprint.presentation(condition).layout == Layout.ROWS

    @cached_property
    def choices(self) -> bool:
        return self.ranks or self.differs(lambda arm: self.blueprint.presentation(arm).choose)

    @property
    def times(self) -> bool:
        """Further items, or a further page, take longer."""
        return self.choices

    def time_on(self, step: Step) -> bool:
        """At the end, that a page has a time or a shuffled order can tell who was asked what."""
        if step.section == Place.ITEM and self.applies and self.blueprint.study.factors:
            return True  # it is skipped where the items came before, from the same algorithm
        if step.position:
            return self.times
        return any(asked.code in self.questions for asked in step.questions)

    @cached_property
    def actions(self) -> bool:
        """Only a page to choose on can leave actions on a list that has no answers."""
        return self.choices or self.differs(lambda arm: self.blueprint.presentation(arm).show)

    @cached_property
    def questions(self) -> set[str]:
        """Their codes. The verdict's own constructs are never among them."""
        blueprint = self.blueprint
        every_question = blueprint.questions.values()
        telling: list[Asked] = []
        for asked in every_question:
            depends_on_one = any(earlier.code in asked.question.show_if for earlier in telling)
            if depends_on_one or self.tells(asked):
                telling.append(asked)
        # A construct goes as a whole, or its score would change with unblinding.
        constructs = {asked.question.construct_id for asked in telling} - {None}
        telling += [asked for asked in every_question if asked.question.construct_id in constructs]
        studied = {*blueprint.constructs[:1], *blueprint.study.composite}
        return {asked.code for asked in telling if asked.construct not in studied}

    def tells(self, asked: Asked) -> bool:
        is_about_items = asked.question.place == Place.ITEM or asked.type.offers_items
        if is_about_items and self.ranks:
            return True
        return asked.about_choice and self.differs(self.must_choose)

    def must_choose(self, condition: Condition) -> bool | None:
        """Whether everyone in the condition chooses something; None if nobody does."""
        limits = self.blueprint.presentation(condition).choose
        return limits.least > 0 if limits else None

    @property
    def anything(self) -> bool:
        return self.actions
