"""The steps of a study in order, from consent to the last page.

A step's key is stored with each participation and each page of answers, and is part of its address.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from surveys.design.questions.asked import Asked
from surveys.models import Place

# The steps that ask no questions. Each name is a section, and is or begins its steps' keys.
CONSENT = "consent"
PREFERENCES = "preferences"
FETCH = "fetch"
OUTSIDE = "visit"  # to a system of the researcher's own, in place of a list
CHOOSE = "choose"
DONE = "done"
FIRST = "first"  # begins the key of a first impression that has a page of its own


@dataclass(frozen=True)
class Step:
    key: str
    section: str  # a Place, or one of the names above
    position: int = 0  # of the lists that it asks about, from 1; 0 for none
    questions: tuple[Asked, ...] = ()
    round: int = 0  # whose lists it fetches; 0 for those of all rounds

    @property
    def needs_place(self) -> bool:
        """Whether only someone who holds one of the study's places may see it."""
        return self.section not in {CONSENT, Place.BEFORE}

    @property
    def is_text(self) -> bool:
        """Whether it is a page of text, which is then its one "question"."""
        return any(not asked.type.has_fields for asked in self.questions)

    @property
    def takes_answers(self) -> bool:
        return bool(self.questions) or self.section in {PREFERENCES, CHOOSE}


@dataclass(frozen=True)
class PageNumber:
    """As in “Page 2 of 5”."""

    number: int
    total: int


class PagePlan(Mapping[str, Step]):
    """The steps by key, in order. A person skips those whose questions are all hidden from them."""

    def __init__(self, steps: Iterable[Step]) -> None:
        self._steps = list(steps)
        self._indexes = {step.key: index for index, step in enumerate(self._steps)}
        self._numbered = [step.key for step in self._steps if step.takes_answers]

    def __getitem__(self, key: str) -> Step:
        return self._steps[self._indexes[key]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._indexes)

    def __len__(self) -> int:
        return len(self._steps)

    def after(self, key: str) -> list[Step]:
        return self._steps[self._indexes[key] + 1 :]

    def comes_before(self, key: str, other: str) -> bool:
        return self._indexes[key] < self._indexes[other]

    def page_number(self, key: str, counts: Callable[[Step], bool] | None = None) -> PageNumber:
        """Among the steps that take answers, or among those of them that `counts` accepts."""
        numbered = self._numbered
        if counts:
            numbered = [other for other in numbered if counts(self[other])]
        return PageNumber(numbered.index(key) + 1, len(numbered))


@dataclass(frozen=True)
class Outline:
    """What a study has besides its questions."""

    screens_per_round: int
    rounds: int
    asks_preferences: bool
    fetches_lists: bool
    round_by_round: bool
    sends_outside: bool  # some condition does, and the same goes for choosing
    has_choosing: bool


def plan_pages(questions: Sequence[Asked], outline: Outline) -> PagePlan:
    steps = [Step(CONSENT, CONSENT)]
    steps += question_steps(questions, Place.BEFORE)
    if outline.asks_preferences:
        steps.append(Step(PREFERENCES, PREFERENCES))
    if outline.fetches_lists and not outline.round_by_round:
        steps.append(Step(FETCH, FETCH))
    position = 0
    for number in range(1, outline.rounds + 1):
        if outline.fetches_lists and outline.round_by_round:
            steps.append(Step(f"{FETCH}-{number}", FETCH, round=number))
        for _screen in range(outline.screens_per_round):
            position += 1
            steps += screen_steps(questions, outline, position)
    steps += question_steps(questions, Place.END)
    steps.append(Step(DONE, DONE))
    return PagePlan(steps)


def screen_steps(questions: Sequence[Asked], outline: Outline, position: int) -> Iterator[Step]:
    if outline.sends_outside:
        yield Step(f"{OUTSIDE}-{position}", OUTSIDE, position)
    on_items = any(asked.question.place == Place.ITEM for asked in questions)
    if outline.has_choosing or on_items:  # otherwise a first impression heads the list's page
        first = [asked for asked in questions if asked.question.first]
        questions = [asked for asked in questions if not asked.question.first]
        yield from question_steps(first, Place.LIST, position, stem=FIRST)
    if outline.has_choosing:
        yield Step(f"{CHOOSE}-{position}", CHOOSE, position)
    yield from question_steps(questions, Place.ITEM, position)
    yield from question_steps(questions, Place.LIST, position)


def question_steps(
    questions: Sequence[Asked], place: str, position: int = 0, stem: str = ""
) -> Iterator[Step]:
    """Their keys look like `before`, `list-2` and, for that list's third page, `list-2.3`."""
    stem = stem or str(place)
    first_key = f"{stem}-{position}" if position else stem
    asked_here = [asked for asked in questions if asked.question.place == place]
    for number, page in enumerate(split_into_pages(asked_here), 1):
        key = first_key if number == 1 else f"{first_key}.{number}"
        yield Step(key, place, position, tuple(page))


def split_into_pages(questions: Sequence[Asked]) -> list[list[Asked]]:
    pages: list[list[Asked]] = []
    for asked in questions:
        if not pages or not can_share(pages[-1], asked):
            pages.append([])
        pages[-1].append(asked)
    return pages


def can_share(page: Sequence[Asked], asked: Asked) -> bool:
    """A question that depends on one on its page starts a new page, so show-if needs no script."""
    if not (asked.type.has_fields and page[0].type.has_fields):
        return False
    return not any(earlier.code in asked.question.show_if for earlier in page)
