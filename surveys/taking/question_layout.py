"""Which fields a page of questions has for one person, and how their values become answers."""

import random
from collections.abc import Container, Sequence
from dataclasses import dataclass

from surveys.design.questions.asked import CHOSEN, Asked
from surveys.design.questions.fields import Options
from surveys.design.shown_lists import ShownList
from surveys.models import Participation, Place, Study
from surveys.models.answers import Answer, ShownOrder
from surveys.taking.repeats import NOTHING_YET, Given, Subject, subjects_in


@dataclass(frozen=True)
class Slot:
    """One field: a question, perhaps about one list or one item of it. Both count from 0."""

    asked: Asked
    side: int | None = None
    rank: int | None = None

    @property
    def same_for_everyone(self) -> bool:
        has_own_options = self.asked.question.shuffle or self.asked.type.needs_lists
        return self.side is None and not has_own_options and not self.asked.needs_chosen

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
    """Shuffling is seeded by the person, so a page is the same when it is shown and when sent.

    `chosen` is what stands for {chosen}, and `given` holds the answers on earlier lists' items.
    `sent` has the names of the fields that came back: an answer that was typed is never replaced
    by that of another place, whichever form it came from.
    """

    def __init__(
        self,
        study: Study,
        person: Participation,
        questions: Sequence[Asked],
        lists: Sequence[ShownList],
        language: str,
        *,
        chosen: str = "",
        given: Given | None = None,
        sent: Container[str] = (),
    ) -> None:
        self.chosen = chosen
        self.given = given or NOTHING_YET
        self.sent = sent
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
            return self.item_slots(asked)
        if not asked.type.per_list:
            return [Slot(asked)]
        return [Slot(asked, side) for side in range(len(self.lists))]

    def item_places(self, asked: Asked) -> list[list[tuple[Slot, Subject]]]:
        """For each list, every item's slot with what it would ask."""
        by_list = []
        for side, shown in enumerate(self.lists):
            places = []
            for rank, subject in enumerate(subjects_in(asked, shown)):
                slot = Slot(asked, side, rank)
                places.append((slot, subject or (slot.name,)))
            by_list.append(places)
        return by_list

    def item_slots(self, asked: Asked) -> list[Slot]:
        """The first place of each subject that has no answer yet."""
        covered = set(self.given)
        slots = []
        for places in self.item_places(asked):
            for slot, subject in places:
                if subject not in covered or slot.name in self.sent:
                    slots.append(slot)
                covered.add(subject)
        return slots

    def text_of(self, asked: Asked) -> str:
        return asked.text(self.language).replace(CHOSEN, self.chosen)

    def options_for(self, slot: Slot) -> Options:
        asked = slot.asked
        lists = self.lists
        if asked.type.offers_items and slot.side is not None:
            lists = [self.lists[slot.side]]
        options = asked.type.options(asked, self.language, lists)
        if asked.needs_chosen and not asked.type.offers_items:
            options = [(value, label.replace(CHOSEN, self.chosen)) for value, label in options]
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
            return self.item_answers(asked, values)
        answer = asked.type.gather(values, len(self.lists))
        if not asked.type.needs_lists:
            return answer
        assert isinstance(answer, list)
        # A list that stood in several pairs is judged once, and its other places stay empty.
        by_index = {shown.index: value for shown, value in zip(self.lists, answer, strict=True)}
        return [by_index.get(index) for index in range(max(by_index) + 1)]

    def item_answers(self, asked: Asked, values: list[Answer]) -> Answer:
        """A value for each list and rank, also where the item was not asked about again."""
        by_slot = dict(zip(self.slots[asked.code], values, strict=True))
        by_subject = dict(self.given)
        by_list: list[Answer] = []
        for places in self.item_places(asked):
            answers: list[Answer] = []
            for slot, subject in places:
                answer = by_slot[slot] if slot in by_slot else by_subject[subject]
                by_subject.setdefault(subject, answer)
                answers.append(answer)
            by_list.append(answers)
        return by_list
