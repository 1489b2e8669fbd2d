"""Which steps and questions of the page plan one person gets."""

from collections import defaultdict
from functools import cached_property
from typing import cast

from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import CHOOSE, CONSENT, OUTSIDE, PageNumber, Step
from surveys.design.questions.asked import Asked
from surveys.models import Condition, Participation, Place, sql
from surveys.models.answers import CHOSEN_CODE, Answers

# A person's answers so far, by position. 0 holds those before and after the lists.
Earlier = dict[int, Answers]


def stored_answers(person: Participation) -> Earlier:
    earlier: Earlier = {}
    for position, answers in person.pages.values_list("position", "answers"):
        earlier.setdefault(position, {}).update(answers)
    return earlier


class Route:
    """It reads their answers and arms only if the study's pages depend on those. Most do not."""

    def __init__(self, blueprint: Blueprint, person: Participation) -> None:
        self.blueprint = blueprint
        self.person = person

    @cached_property
    def earlier(self) -> Earlier:
        is_needed = self.blueprint.conditional or self.blueprint.has_choosing
        return stored_answers(self.person) if is_needed and self.person.step != CONSENT else {}

    @cached_property
    def conditions(self) -> dict[int, list[Condition]]:
        """By position: one, or the left and the right."""
        by_position = defaultdict(list)
        for position, condition_id in sql.conditions_of(self.person):
            by_position[position].append(self.blueprint.conditions_by_id[condition_id])
        return by_position

    def note(self, step: Step, answers: Answers) -> None:
        """Answers that are not stored yet."""
        self.earlier.setdefault(step.position, {}).update(answers)

    def deciding_condition(self, position: int) -> Condition | None:
        """None where it decides nothing, or the person has no lists yet.

        The two of a pair have the same steps, or the study would not have opened.
        """
        if not (position and self.blueprint.steps_vary and self.person.assigned):
            return None
        return self.conditions[position][0]

    def has_cards(self, position: int) -> bool:
        condition = self.deciding_condition(position)
        return condition is None or not condition.algorithm.is_outside

    def is_for_their_arm(self, step: Step) -> bool:
        condition = self.deciding_condition(step.position)
        if condition is None:
            return True
        if step.section == OUTSIDE:
            return condition.algorithm.is_outside
        if step.section == CHOOSE:
            return self.blueprint.presentation(condition).choose is not None
        return step.section != Place.ITEM or not condition.algorithm.is_outside

    def chosen(self, position: int) -> list[list[int]]:
        """The ranks that they chose there, for each list. Empty if they have not been asked."""
        return cast(list[list[int]], self.earlier.get(position, {}).get(CHOSEN_CODE, []))

    def choices_in_view(self, position: int) -> list[list[int]]:
        """As `chosen`, but at position 0 those of all their lists."""
        positions = [position] if position else self.earlier
        return [ranks for each in positions for ranks in self.chosen(each)]

    def has_chosen(self, position: int) -> bool:
        return any(self.choices_in_view(position))

    def is_visible(self, asked: Asked, position: int) -> bool:
        if asked.about_choice and not self.choices_in_view(position):
            return False
        if asked.needs_chosen and not self.has_chosen(position):
            return False
        if asked.type.offers_items and not self.has_cards(position):
            return False
        known = self.earlier.get(0, {}) | self.earlier.get(position, {})
        for code, wanted in asked.question.show_if.items():
            earlier_type = self.blueprint.questions[code].type
            if code not in known or not earlier_type.matches(known[code], wanted):
                return False
        return True

    def questions(self, step: Step) -> list[Asked]:
        return [asked for asked in step.questions if self.is_visible(asked, step.position)]

    def includes(self, step: Step) -> bool:
        if not self.is_for_their_arm(step):
            return False
        return not step.questions or bool(self.questions(step))

    def step_after(self, key: str) -> Step:
        """Everyone gets the last step, so one is found."""
        return next(step for step in self.blueprint.steps.after(key) if self.includes(step))

    def page_number(self, key: str) -> PageNumber:
        """Among their own arms' pages, so that no gap tells of a page that others get."""
        steps = self.blueprint.steps
        if not self.blueprint.steps_vary:
            return steps.page_number(key)
        return steps.page_number(key, self.is_for_their_arm)
