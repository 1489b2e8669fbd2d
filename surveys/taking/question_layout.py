"""Which fields a page of questions has for one person, and how their values become answers."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from surveys.design.questions.asked import Asked
from surveys.design.questions.fields import Options
from surveys.design.shown_lists import ShownList
from surveys.models import Participation, Place, Study
from surveys.models.answers import Answer, ShownOrder


@dataclass(frozen=True)
class Slot:
    """One field: a question, perhaps about one list or one item of it. Both count from 0."""

    asked: Asked
    side: int | None = None
    rank: int | None = None

    @property
    def same_for_everyone(self) -> bool:
        has_own_options = self.asked.question.shuffle or self.asked.type.needs_lists
        return self.side is None and not has_own_options

    @property
    def name(self) -> str:
        """Such as `q3`, `q3-1` for the first list, or `q3-1-5` for that list's fifth item."""
        name = self.asked.name
        if self.side is not None:
            name += f"-{self.side + 1}"
        if self.rank is not None:
            name += f"-{self.rank + 1}"
        return name


class QuestionLayout:
    """Shuffling is seeded by the person, so a page is the same when it is shown and when sent."""

    def __init__(
        self,
        study: Study,
        person: Participation,
        questions: Sequence[Asked],
        lists: Sequence[ShownList],
        language: str,
    ) -> None:
        self.lists = lists
        self.language = language
        self.seed = f"{study.seed}/{person.pseudonym}"
        self.order: ShownOrder = {}
        self.questions = self.shuffled(questions) if study.shuffle else list(questions)
        self.slots = {asked.code: self.slots_of(asked) for asked in self.questions}

    @property
    def all_slots(self) -> list[Slot]:
        return [slot for of_question in self.slots.values() for slot in of_question]

    def shuffled(self, questions: Sequence[Asked]) -> list[Asked]:
        """Only the constructs' questions swap places, the same way on each of a person's pages."""
        moving = [asked for asked in questions if asked.question.construct_id]
        if not moving:
            return list(questions)
        random.Random(self.seed).shuffle(moving)
        ordered = [moving.pop() if asked.question.construct_id else asked for asked in questions]
        self.order["questions"] = [asked.code for asked in ordered]
        return ordered

    def slots_of(self, asked: Asked) -> list[Slot]:
        if asked.question.place == Place.ITEM:
            return [
                Slot(asked, side, rank)
                for side, shown in enumerate(self.lists)
                for rank in range(len(shown.cards))
            ]
        if asked.type.per_list:
            return [Slot(asked, side) for side in range(len(self.lists))]
        return [Slot(asked)]

    def options_for(self, slot: Slot) -> Options:
        asked = slot.asked
        lists = self.lists
        if asked.type.offers_items and slot.side is not None:
            lists = [self.lists[slot.side]]
        options = asked.type.options(asked, self.language, lists)
        if asked.question.shuffle:
            return self.shuffled_options(asked, options)
        return options

    def shuffled_options(self, asked: Asked, options: Options) -> Options:
        """Choices such as “Other” and “None of these” stay last, in their own order."""
        stay_last = {*asked.question.last, *asked.question.exclusive}
        last = [(value, label) for value, label in options if value in stay_last]
        random.Random(f"{self.seed}/{asked.code}").shuffle(options)
        ordered = [option for option in options if option not in last] + last
        self.order.setdefault("choices", {})[asked.code] = [value for value, _label in ordered]
        return ordered

    def answer_from(self, asked: Asked, values: list[Answer]) -> Answer:
        """What is stored, from the values of the question's slots."""
        if asked.question.place == Place.ITEM:
            length = len(values) // len(self.lists)
            return [values[start : start + length] for start in range(0, len(values), length)]
        answer = asked.type.gather(values, len(self.lists))
        if not asked.type.needs_lists:
            return answer
        assert isinstance(answer, list)
        # A list that stood in several pairs is judged once, and its other places stay empty.
        by_index = {shown.index: value for shown, value in zip(self.lists, answer, strict=True)}
        return [by_index.get(index) for index in range(max(by_index) + 1)]
