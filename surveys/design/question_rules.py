"""What makes a scale or a question sound.

The admin's forms, the study file and opening all ask here.
"""

from collections.abc import Callable

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from blindtaste.core.texts import Text, lines, lines_with_gaps
from surveys.design.blueprint import Blueprint
from surveys.design.questions.asked import Asked
from surveys.models import Place, Question, Scale

Role, Type = Question.Role, Question.Type
ITEM_ROLES = {Role.KNOWN, Role.LIKED, Role.UNEXPECTED, Role.UNWANTED}
# Exports put these beside the questions' columns.
RESERVED_CODES = {
    "participant",
    "algorithm",
    "position",
    "left",
    "right",
    "included",
    "stratum",
    "status",
    "weight",
    "mode",
}


def line_count(text: Text, split: Callable[[str], list[str]] = lines) -> int:
    counts = {len(split(version)) for version in text.values()}
    if len(counts) > 1:
        raise Refusal(_("Every translation needs the same number of lines."))
    return counts.pop() if counts else 0


def check_scale(scale: Scale) -> None:
    if any(labels != labels.strip() for labels in scale.labels.values()):
        raise Refusal(_("Both ends of a scale need a label."))
    if not 2 <= line_count(scale.labels, lines_with_gaps) <= 11:
        raise Refusal(_("A scale needs 2 to 11 points."))


def check_scale_name(blueprint: Blueprint, name: str) -> None:
    if name and name not in blueprint.scales:
        raise Refusal(
            _("There is no scale “%(name)s”. There are: %(names)s.")
            % {"name": name, "names": some(blueprint.scales, 20)}
        )


def check_question(blueprint: Blueprint, question: Question) -> None:
    for name in (
        blueprint.study.scale,
        question.construct.scale if question.construct else "",
        question.scale,
    ):
        check_scale_name(blueprint, name)
    if question.code in RESERVED_CODES:
        raise Refusal(
            _("The code “%(code)s” is reserved for a column of the exports.")
            % {"code": question.code}
        )
    line_count(question.choices)
    asked = blueprint.ask(question)
    if question.place not in asked.type.places:
        raise Refusal(
            _("A question of this type can be asked only: %(places)s.")
            % {"places": some(asked.type.places)}
        )
    asked.type.check(asked)
    if question.construct and not asked.construct:
        raise Refusal(
            _("Only a graded question that is asked after each list can belong to a construct.")
        )
    if question.shuffle and question.type not in {Type.CHOICE, Type.MULTIPLE}:
        raise Refusal(_("Only single and multiple choices can be shuffled."))
    if question.last and not question.shuffle:
        raise Refusal(_("Choices can be kept last only where they are shuffled."))
    if question.exclusive and question.type != Type.MULTIPLE:
        raise Refusal(_("Only a multiple choice can have choices that go with no other."))
    for choice in [*question.last, *question.exclusive]:
        asked.type.meaning(asked, choice)
    if question.dont_know and question.type in {Type.NUMBER, Type.TEXT, Type.RANK}:
        raise Refusal(_("This type has no “don't know”. Make the question optional instead."))
    check_role(asked)
    check_condition(blueprint, question)


def answerable(asked: Asked) -> bool:
    """Whether screening, checks and conditions can name its answers."""
    return not (
        asked.type.needs_lists
        or asked.question.type == Type.TEXT
        or asked.question.place == Place.ITEM
    )


def check_role(asked: Asked) -> None:
    question = asked.question
    if question.role in ITEM_ROLES and not (
        question.place == Place.ITEM
        and question.type != Type.CHOICE
        and question.type != Type.MULTIPLE
    ):
        raise Refusal(_("This use needs a yes-or-no or graded question on each item."))
    if question.role == Role.SCREENING and question.place != Place.BEFORE:
        raise Refusal(_("Screening must come before the lists."))
    if (question.role in {Role.SCREENING, Role.ATTENTION}) != bool(question.accept) or (
        question.accept and not answerable(asked)
    ):
        raise Refusal(
            _("Screening questions and attention checks, and only those, need accepted answers.")
        )
    for answer in question.accept:
        asked.type.meaning(asked, answer)


def check_condition(blueprint: Blueprint, question: Question) -> None:
    codes = list(blueprint.questions)
    for code, answers in question.show_if.items():
        earlier = blueprint.questions.get(code)
        places = {Place.BEFORE, question.place}
        later = (
            question.code in codes
            and code in codes
            and codes.index(code) >= codes.index(question.code)
        )
        if not earlier or not answerable(earlier) or earlier.question.place not in places or later:
            raise Refusal(
                _(
                    "“%(code)s” must be an earlier question with fixed answers, asked before the "
                    "lists or in the same place."
                )
                % {"code": code}
            )
        for answer in answers:
            earlier.type.meaning(earlier, answer)
