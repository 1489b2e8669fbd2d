"""An item that a person meets more than once is asked about once."""

from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from surveys.design.page_plan import Step
from surveys.design.questions.asked import Asked
from surveys.design.shown_lists import Card, ShownList
from surveys.models import Page, Place, Question, sql
from surveys.models.answers import Answer, Answers
from surveys.taking import cards
from surveys.taking.route import Route, stored_answers

Subject = tuple[str, ...]  # a question on an item. Places with one subject have one answer.
Given = Mapping[Subject, Answer]
# A later place of an item in one list has no answer, or the item would count twice in its rates.
AGAIN: Subject = ("again",)
NOTHING_YET: Given = {AGAIN: None}


def subject_of(asked: Asked, shown: ShownList, card: Card) -> Subject | None:
    """None for a card that cannot be told from others.

    Whether someone knew an item does not depend on how it is shown, and after one list they do know
    it. Any other answer may depend on all that the page shows, such as an explanation or a price.
    """
    if not card.key:
        return None
    item = (asked.code, card.key, card.title)  # two recommenders' own items may share a key
    if asked.question.role == Question.Role.KNOWN:
        return item
    # Not the card's HTML: a fetching thread would draw it for everyone without the study's labels.
    setting = [shown.layout, shown.is_explained, shown.choose, shown.instructions or {}]
    return (*item, repr(card), shown.context, repr(setting))


def subjects_in(asked: Asked, shown: ShownList) -> list[Subject | None]:
    """One for each card."""
    subjects: list[Subject | None] = []
    for card in shown.cards:
        subject = subject_of(asked, shown, card)
        subjects.append(AGAIN if subject and subject in subjects else subject)
    return subjects


def may_repeat(step: Step) -> bool:
    return step.section == Place.ITEM and step.position > 1 and not step.is_text


def given_before(route: Route, step: Step) -> Given:
    """The answers on the items of the person's earlier lists. The first on a subject stands."""
    if not may_repeat(step):
        return {}
    # A question about the choice is another question after another choice.
    questions = [asked for asked in step.questions if not asked.about_choice]
    answers_at = stored_answers(route.person)
    given = dict(NOTHING_YET)
    for stored in sql.lists_at(route.person, position=0):
        if stored.position >= step.position:
            continue
        shown = cards.shown_list(route, stored, among_all=False)
        for subject, answer in answers_on(shown, questions, answers_at.get(stored.position, {})):
            given.setdefault(subject, answer)
    return given


def answers_on(
    shown: ShownList, questions: Sequence[Asked], answers: Answers
) -> Iterator[tuple[Subject, Answer]]:
    for asked in questions:
        if asked.code not in answers:
            continue
        by_list = cast(list[list[Answer]], answers[asked.code])
        for subject, answer in zip(subjects_in(asked, shown), by_list[shown.index], strict=False):
            if subject:
                yield subject, answer


def answers_from(
    given: Given, questions: Sequence[Asked], lists: Sequence[ShownList]
) -> Answers | None:
    """All the answers of a page of items; None if something is left to ask."""
    answers: Answers = {}
    for asked in questions:
        by_list: list[Answer] = []
        for shown in lists:
            subjects = subjects_in(asked, shown)
            if not all(subject in given for subject in subjects):
                return None
            by_list.append([given[subject] for subject in subjects if subject])
        answers[asked.code] = by_list
    return answers


def answered_page(route: Route, step: Step) -> Page | None:
    """To store unseen, if earlier answers leave nothing to ask at this step."""
    if not may_repeat(step):
        return None
    lists = cards.shown_lists(route, step.position)
    answers = answers_from(given_before(route, step), route.questions(step), lists)
    if answers is None:
        return None
    return Page(
        participation=route.person,
        step=step.key,
        position=step.position,
        answers=answers,
        seconds=0,
    )
