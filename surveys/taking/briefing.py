"""What a researcher's own system is told about a person."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from django.utils.crypto import salted_hmac
from pydantic import TypeAdapter

from surveys.arms.endpoints import Preference, Request, SeenList, SeenScreen
from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import PREFERENCES
from surveys.design.questions.asked import Asked
from surveys.models import Algorithm, Exposure, Participation, Place, Question
from surveys.models.answers import CHOSEN_CODE, PREFERENCES_CODE, Answer, Answers
from surveys.taking.route import Earlier, stored_answers

SESSION_ID_LENGTH = 24
STORED_PICKS = TypeAdapter(list[tuple[str, int | None]])  # each item's key and rating


def session_of(person: Participation) -> str:
    """Not the pseudonym: the system's log would tie that to the algorithm's name."""
    digest = salted_hmac("endpoint", person.token, algorithm="sha256").hexdigest()
    return digest[:SESSION_ID_LENGTH]


def preferences_of(person: Participation) -> list[Preference]:
    answers = person.pages.filter(step=PREFERENCES).values_list("answers", flat=True).first()
    if not answers:
        return []
    picks = STORED_PICKS.validate_python(answers[PREFERENCES_CODE])
    return [{"item_id": key, "rating": rating} for key, rating in picks]


class Briefing:
    """Makes the requests to live recommenders for one person."""

    def __init__(
        self, blueprint: Blueprint, person: Participation, exposures: Sequence[Exposure]
    ) -> None:
        self.blueprint = blueprint
        self.person = person
        self.exposures = exposures  # in the order of position and side
        self.preferences = preferences_of(person)

    def request(self, round_number: int) -> Request:
        return {
            "session": session_of(self.person),
            "user_id": self.person.user_id or None,
            "preferences": self.preferences,
            "n": self.blueprint.list_length,
            "language": self.person.language,
            "round": round_number,
        }

    def request_with_history(self, algorithm: Algorithm, round_number: int, shown: bool) -> Request:
        earlier = [exposure for exposure in self.exposures if exposure.round < round_number]
        screens = groupby(earlier, key=lambda exposure: exposure.position)
        request = self.request(round_number)
        request["shown"] = shown
        request["history"] = [self.seen_screen(list(lists), algorithm) for _place, lists in screens]
        return request

    @cached_property
    def answers(self) -> Earlier:
        """What is asked before the lists is about the person, and is never told."""
        answers = stored_answers(self.person)
        answers.pop(0, None)
        return answers

    def told_at(self, position: int) -> list[tuple[Asked, Answer]]:
        answers = self.answers.get(position, {})
        given = [(asked, answers.get(code)) for code, asked in self.blueprint.questions.items()]
        return [(asked, answer) for asked, answer in given if answer is not None and is_told(asked)]

    def seen_screen(self, lists: Sequence[Exposure], algorithm: Algorithm) -> SeenScreen:
        told = self.told_at(lists[0].position)
        return {
            "round": lists[0].round,
            "lists": [self.seen_list(exposure, algorithm) for exposure in lists],
            "answers": {asked.code: answer for asked, answer in told if not is_by_list(asked)},
        }

    def seen_list(self, exposure: Exposure, algorithm: Algorithm) -> SeenList:
        choice = self.answers.get(exposure.position, {}).get(CHOSEN_CODE)
        told = self.told_at(exposure.position)
        parts = [(asked, part_for(exposure, answer)) for asked, answer in told if is_by_list(asked)]
        return {
            "items": exposure.items,
            "own_items": exposure.own_items,
            "yours": exposure.condition.algorithm_id == algorithm.pk,
            "chosen": items_at(exposure, part_for(exposure, choice)),
            "answers": {
                asked.code: by_item_id(exposure, asked, part)
                for asked, part in parts
                if part is not None
            },
        }


def is_told(asked: Asked) -> bool:
    return not asked.type.free_text and asked.question.role != Question.Role.ATTENTION


def is_by_list(asked: Asked) -> bool:
    """Whether its stored answer has a part for each list on the screen."""
    return asked.type.needs_lists or asked.question.place == Place.ITEM


def part_for(exposure: Exposure, answer: Answer) -> Answer:
    return answer[exposure.side] if isinstance(answer, list) else None


def items_at(exposure: Exposure, ranks: Answer) -> list[str]:
    wanted = ranks if isinstance(ranks, list) else []
    return [key for rank, key in enumerate(exposure.items, 1) if rank in wanted]


def by_item_id(exposure: Exposure, asked: Asked, part: Answer) -> Answer | Answers:
    """One list's part of an answer, which is stored by rank."""
    if not isinstance(part, list):
        return part
    if asked.type.offers_items:
        return [*items_at(exposure, part)]
    by_item = zip(exposure.items, part, strict=True)
    return {key: answer for key, answer in by_item if answer is not None}
