"""A simulated person with known tastes.

What they feel about a list, on one topic, is the sum of its condition's true effect and three
normal draws: one for the person, one for the list and one for the list and the topic.

A rehearsal's people share one random generator for their answers, so the order of the draws decides
its figures. What they do has another, so that it changes none of them.
"""

import math
import random
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import CHOOSE, OUTSIDE, PREFERENCES, Step
from surveys.design.questions.asked import Asked
from surveys.design.shown_lists import Card
from surveys.models import Exposure, Page, Participation, Place, Question
from surveys.models.answers import CHOSEN_CODE, PREFERENCES_CODE, Answer, Answers
from surveys.rehearsal import behaviour
from surveys.rehearsal.effects import ALL, Shifts, shift_of
from surveys.rehearsal.outlines import outline_of
from surveys.taking import repeats
from surveys.taking.question_layout import QuestionLayout, Slot
from surveys.taking.route import Route

# With the answers' own noise these give scores an SD near 1, correlated about 0.45 within a person.
PERSON_SD = 0.65
LIST_SD = 0.45
CONSTRUCT_SD = 0.45
# A construct about the person has this part of its own beside their mood, before and at the end.
TRAIT_SD = 0.7
# The logarithm of the seconds per field is normal, with a median of about four seconds.
LOG_SECONDS_MEAN = 1.4
LOG_SECONDS_SD = 0.35
# The better a list, the less often its items get a yes to these.
BAD_FOR_A_LIST = {Question.Role.KNOWN, Question.Role.UNWANTED}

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


def shows_cards(step: Step) -> bool:
    return step.section != OUTSIDE and not step.is_text


@dataclass(frozen=True)
class World:
    """What all of a rehearsal's people share."""

    blueprint: Blueprint
    effects: Mapping[int, Shifts]  # by the condition's id
    answering: random.Random
    acting: random.Random


class Respondent:
    def __init__(self, world: World, person: Participation) -> None:
        self.world = world
        self.blueprint = world.blueprint
        self.person = person
        self.rng = world.answering
        self.mood = self.rng.gauss(0, PERSON_SD)
        # Each is drawn when it is first needed.
        self.list_noise: dict[ListId, float] = defaultdict(self.draw)
        self.topic_noise: dict[tuple[ListId, str], float] = defaultdict(self.draw)
        self.traits: dict[str, float] = defaultdict(self.draw)
        self.exposures: list[Exposure] = []  # none until they are assigned
        self.favourites = behaviour.favourites(world.blueprint, world.acting)
        self.pages: list[Page] = []
        self.given = dict(repeats.NOTHING_YET)  # on the items of their earlier lists
        self.route = Route(self.blueprint, person)
        self.route.earlier = {}  # nothing of theirs is stored yet

    def draw(self) -> float:
        return self.rng.gauss(0, 1)

    def receive(self, exposures: list[Exposure]) -> None:
        self.exposures = exposures
        self.route.conditions = defaultdict(list)
        for exposure in exposures:
            self.route.conditions[exposure.position].append(exposure.condition)

    def true_effect(self, exposure: Exposure, topic: str) -> float:
        return shift_of(self.world.effects[exposure.condition_id], topic)

    def feeling(self, exposure: Exposure, topic: str) -> float:
        about_list = LIST_SD * self.list_noise[id_of(exposure)]
        about_topic = CONSTRUCT_SD * self.topic_noise[id_of(exposure), topic]
        return self.true_effect(exposure, topic) + self.mood + (about_list + about_topic)

    def trait(self, construct: str) -> float:
        """At the end, the mean true effect of their lists has moved it."""
        shifts = [self.true_effect(exposure, construct) for exposure in self.exposures]
        return self.mood + TRAIT_SD * self.traits[construct] + statistics.fmean(shifts or [0])

    def levels_behind(self, asked: Asked, step: Step) -> list[float]:
        """One for each list that the question is about, or else one."""
        if asked.person_construct:
            return [self.trait(asked.person_construct)]
        topic = asked.construct or asked.code
        levels = [self.feeling(exposure, topic) for exposure in self.shown_at(step).values()]
        return levels or [self.mood]

    def liking(self, exposure: Exposure) -> float:
        """What they act on. No topic has a part in it."""
        about_list = LIST_SD * self.list_noise[id_of(exposure)]
        return self.true_effect(exposure, ALL) + self.mood + about_list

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
        levels = self.levels_behind(asked, step)
        if asked.question.accept:  # they pass all screening and every check
            return asked.type.simulate_accepted(asked, self.rng.choice(asked.question.accept))
        if asked.type.compares_lists:
            return layout.answer_from(asked, asked.type.simulate_comparison(ranks_of(levels)))
        values = []
        for slot in layout.slots[asked.code]:
            level = level_for(slot, step, levels)
            values.append(asked.type.simulate(asked, layout.options_for(slot), self.rng, level))
        return layout.answer_from(asked, values)

    def question_page(self, step: Step) -> Page:
        study = self.blueprint.study
        questions = self.route.questions(step)
        lists = [
            outline_of(self.blueprint, exposure, index)
            for index, exposure in self.shown_at(step).items()
        ]
        layout = QuestionLayout(
            study, self.person, questions, lists, study.language, given=self.given
        )
        answers = {asked.code: self.answer(asked, step, layout) for asked in questions}
        if step.section == Place.ITEM:
            lasting = [asked for asked in questions if not asked.about_choice]
            for shown in lists:
                self.given |= repeats.answers_on(shown, lasting, answers)
        seconds_per_field = self.rng.lognormvariate(LOG_SECONDS_MEAN, LOG_SECONDS_SD)
        seconds = round(len(layout.all_slots) * seconds_per_field, 1)
        return Page(answers=answers, order=layout.order, seconds=seconds)

    def choice_page(self, step: Step) -> Page:
        on_page = list(self.shown_at(step).values())
        presentations = [self.blueprint.presentation(shown.condition) for shown in on_page]
        limits = next(presentation.choose for presentation in presentations if presentation.choose)
        lengths = [len(shown.items) for shown in on_page]
        levels = [self.liking(shown) for shown in on_page]
        chosen = behaviour.chosen_ranks(lengths, levels, limits, self.world.acting)
        by_list: list[Answer] = [list(ranks) for ranks in chosen]
        usual_seconds = behaviour.SECONDS_TO_CHOOSE_FROM_ONE * math.sqrt(sum(lengths))
        return self.timed_page({CHOSEN_CODE: by_list}, usual_seconds)

    def favourites_page(self) -> Page:
        picks: list[Answer] = [[key, rating] for key, rating in self.favourites.items()]
        usual_seconds = behaviour.SECONDS_TO_PICK_ONE * len(picks)
        return self.timed_page({PREFERENCES_CODE: picks}, usual_seconds)

    def timed_page(self, answers: Answers, usual_seconds: float) -> Page:
        seconds = behaviour.seconds_around(usual_seconds, self.world.acting)
        return Page(answers=answers, seconds=seconds)

    def page_of(self, step: Step) -> Page | None:
        """None for a step that stores nothing."""
        if step.section == PREFERENCES:
            return self.favourites_page()
        if step.section == OUTSIDE:
            return self.timed_page({}, behaviour.SECONDS_OF_A_VISIT)
        if step.is_text:
            return self.timed_page({}, behaviour.SECONDS_TO_READ_A_PAGE)
        if step.section == CHOOSE:
            return self.choice_page(step)
        return self.question_page(step) if step.questions else None

    def go_through(self, steps: Sequence[Step]) -> None:
        """Those of them that are on their route."""
        for step in steps:
            page = self.page_of(step) if self.route.includes(step) else None
            if page:
                page.participation = self.person
                page.step = step.key
                page.position = step.position
                self.route.note(step, page.answers)
                self.pages.append(page)

    def act_on(self, exposure: Exposure, cards: Sequence[Card]) -> None:
        """Opens and plays, on the first page that shows the list."""
        steps = self.blueprint.steps
        with_cards = (page for page in self.pages if shows_cards(steps[page.step]))
        page = next((page for page in with_cards if page.position == exposure.position), None)
        if page and cards:
            level = self.liking(exposure)
            done = behaviour.actions_on(cards, exposure.side, level, self.world.acting)
            page.actions = [*(page.actions or []), *done]
