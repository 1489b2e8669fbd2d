"""A simulated person with known tastes.

What they feel about a list, on one topic, is the sum of its algorithm's true effect and three
normal draws: one for the person, one for the list and one for the list and the topic.

A rehearsal's people share one random generator, so the order of the draws decides its figures.
"""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence

from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import Step
from surveys.design.questions.asked import Asked
from surveys.design.shown_lists import Card, ShownList
from surveys.models import Exposure, Page, Participation, Place, Question
from surveys.models.answers import Answer
from surveys.taking.question_layout import QuestionLayout, Slot
from surveys.taking.route import Route

# With the answers' own noise these give scores an SD near 1, correlated about 0.45 within a person.
PERSON_SD = 0.65
LIST_SD = 0.45
CONSTRUCT_SD = 0.45
# The logarithm of the seconds per field is normal, with a median of about four seconds.
LOG_SECONDS_MEAN = 1.4
LOG_SECONDS_SD = 0.35
# The better a list, the less often its items get a yes to these.
BAD_FOR_A_LIST = {Question.Role.KNOWN, Question.Role.UNWANTED}

ALL = ""  # the topic of an effect that holds for every topic without one of its own
# Shifts in standard deviations, by algorithm and topic: a construct, a question's code or ALL.
Effects = Mapping[str, Mapping[str, float]]
ListId = tuple[int, int]  # a condition's id, and the round


def id_of(exposure: Exposure) -> ListId:
    return exposure.condition_id, exposure.round


def ranks_of(levels: Sequence[float]) -> list[int]:
    """1 for the highest. Of two that are equal, the later ranks higher."""
    indexes = range(len(levels))
    best_first = sorted(indexes, key=lambda index: (levels[index], index), reverse=True)
    return [best_first.index(index) + 1 for index in indexes]


def level_for(slot: Slot, step: Step, levels: Sequence[float]) -> float:
    """The feeling behind one field, from those about the lists on its page."""
    if slot.side is not None:
        level = levels[slot.side]
        return -level if slot.asked.question.role in BAD_FOR_A_LIST else level
    if step.position and len(levels) == 2:
        left, right = levels
        return right - left  # side by side, the high end of a scale favours the right list
    return levels[0]


class Respondent:
    def __init__(
        self, blueprint: Blueprint, person: Participation, effects: Effects, rng: random.Random
    ) -> None:
        self.blueprint = blueprint
        self.person = person
        self.effects = effects
        self.rng = rng
        self.mood = rng.gauss(0, PERSON_SD)
        # Each is drawn when it is first needed.
        self.list_noise: dict[ListId, float] = defaultdict(self.draw)
        self.topic_noise: dict[tuple[ListId, str], float] = defaultdict(self.draw)
        self.exposures: list[Exposure] = []  # none until they are assigned
        self.route = Route(blueprint, person)
        self.route.earlier = {}  # nothing of theirs is stored yet

    def draw(self) -> float:
        return self.rng.gauss(0, 1)

    def feeling(self, exposure: Exposure, topic: str) -> float:
        shifts = self.effects.get(exposure.condition.name, {})
        true_effect = shifts.get(topic, shifts.get(ALL, 0))
        about_list = LIST_SD * self.list_noise[id_of(exposure)]
        about_topic = CONSTRUCT_SD * self.topic_noise[id_of(exposure), topic]
        return true_effect + self.mood + (about_list + about_topic)

    def shown_at(self, step: Step) -> dict[int, Exposure]:
        """By their index in an answer. At the end, each list once."""
        if step.section == Place.END:
            on_page = self.exposures
        else:
            on_page = [shown for shown in self.exposures if shown.position == step.position]
        first_indexes: dict[ListId, int] = {}
        for index, exposure in enumerate(on_page):
            first_indexes.setdefault(id_of(exposure), index)
        return {index: on_page[index] for index in first_indexes.values()}

    def answer(self, asked: Asked, step: Step, layout: QuestionLayout) -> Answer:
        topic = asked.construct or asked.code
        levels = [self.feeling(exposure, topic) for exposure in self.shown_at(step).values()]
        if not levels:
            levels = [self.mood]
        if asked.question.accept:  # they pass all screening and every check
            return asked.type.simulate_accepted(asked, self.rng.choice(asked.question.accept))
        if asked.type.compares_lists:
            return layout.answer_from(asked, asked.type.simulate_comparison(ranks_of(levels)))
        values = []
        for slot in layout.slots[asked.code]:
            level = level_for(slot, step, levels)
            values.append(asked.type.simulate(asked, layout.options_for(slot), self.rng, level))
        return layout.answer_from(asked, values)

    def page(self, step: Step) -> Page | None:
        """None if the step has no question for them."""
        questions = self.route.questions(step)
        if not questions:
            return None
        study = self.blueprint.study
        cards = [Card("")] * self.blueprint.list_length
        blank_lists = [ShownList("", "", cards, index) for index in self.shown_at(step)]
        layout = QuestionLayout(study, self.person, questions, blank_lists, study.language)
        answers = {asked.code: self.answer(asked, step, layout) for asked in questions}
        self.route.note(step, answers)
        seconds_per_field = self.rng.lognormvariate(LOG_SECONDS_MEAN, LOG_SECONDS_SD)
        return Page(
            participation=self.person,
            step=step.key,
            position=step.position,
            answers=answers,
            order=layout.order,
            seconds=round(len(layout.all_slots) * seconds_per_field, 1),
        )

    def pages(self, steps: Sequence[Step]) -> list[Page]:
        pages = [self.page(step) for step in steps]
        return [page for page in pages if page]
