"""What makes a scale or a question sound.

The admin's forms, the study file and opening all ask here.
"""

from collections.abc import Callable, Collection

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from blindtaste.core.texts import Text, lines, lines_with_gaps
from surveys.design.blueprint import Blueprint
from surveys.design.questions.asked import PERSON_PLACES, Asked
from surveys.design.unused_settings import ROLES_THAT_ACCEPT
from surveys.models import Place, Question, Scale

Role = Question.Role
ITEM_ROLES = {Role.KNOWN, Role.LIKED, Role.UNEXPECTED, Role.UNWANTED}
FEWEST_POINTS = 2
MOST_POINTS = 11
MOST_SCALES_NAMED = 20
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
    """Refuses a text whose translations differ in it."""
    counts = {len(split(version)) for version in text.values()}
    if len(counts) > 1:
        raise Refusal(_("Every translation needs the same number of lines."))
    return counts.pop() if counts else 0


def check_scale(scale: Scale) -> None:
    if any(labels != labels.strip() for labels in scale.labels.values()):
        raise Refusal(_("Both ends of a scale need a label."))
    if not FEWEST_POINTS <= line_count(scale.labels, lines_with_gaps) <= MOST_POINTS:
        raise Refusal(_("A scale needs 2 to 11 points."))


def check_scale_name(blueprint: Blueprint, name: str) -> None:
    if name and name not in blueprint.scales:
        text = _("There is no scale “%(name)s”. There are: %(names)s.")
        raise Refusal(text % {"name": name, "names": some(blueprint.scales, MOST_SCALES_NAMED)})


def check_question(blueprint: Blueprint, question: Question) -> None:
    check_scale_name(blueprint, blueprint.study.scale)
    if question.construct:
        check_scale_name(blueprint, question.construct.scale)
    check_scale_name(blueprint, question.scale)
    if question.code in RESERVED_CODES:
        text = _("The code “%(code)s” is reserved for a column of the exports.")
        raise Refusal(text % {"code": question.code})
    line_count(question.choices)

    asked = blueprint.ask(question)  # only now, since it looks the scale up
    check_type(asked)
    check_construct(asked)
    check_answers(asked, [*question.last, *question.exclusive])
    check_about(blueprint, asked)
    check_role(asked)
    check_show_if(blueprint, question)


def check_type(asked: Asked) -> None:
    if asked.question.place not in asked.type.places:
        text = _("A question of this type can be asked only: %(places)s.")
        raise Refusal(text % {"places": some(asked.type.places)})
    asked.type.check(asked)


def check_construct(asked: Asked) -> None:
    construct = asked.question.construct
    if not construct:
        return
    if not (asked.construct or asked.person_construct):
        text = _(
            "A construct takes only graded questions that have no special use, and are not asked "
            "on each item."
        )
        raise Refusal(text)
    if asked.question.first:
        raise Refusal(_("A first impression cannot belong to a construct."))
    places = construct.questions.values_list("place", flat=True)
    check_construct_places(construct.name, places)


def check_construct_places(name: str, places: Collection[str]) -> None:
    if Place.LIST in places and not set(places).isdisjoint(PERSON_PLACES):
        text = _(
            "“%(name)s” cannot be asked both after each list and elsewhere. A construct is asked "
            "after each list, or else before the lists, at the end, or both."
        )
        raise Refusal(text % {"name": name})


def check_about(blueprint: Blueprint, asked: Asked) -> None:
    if not asked.about_choice:
        return
    if asked.question.place == Place.BEFORE or asked.question.first:
        text = _("This asks about a choice or names {chosen}, but it comes before people choose.")
        raise Refusal(text)
    if not blueprint.has_choosing:
        text = _(
            "This asks about a choice or names {chosen}, but nobody chooses in this study. Set "
            "“choose” first."
        )
        raise Refusal(text)


def check_answers(asked: Asked, answers: list[str]) -> None:
    """Refuses an answer that the question does not have."""
    for answer in answers:
        asked.type.meaning(asked, answer)


def has_fixed_answers(asked: Asked) -> bool:
    """Whether screening, checks and show-if can name its answers."""
    on_each_item = asked.question.place == Place.ITEM
    is_open = on_each_item or asked.type.needs_lists or asked.type.free_text
    return asked.type.has_fields and not is_open


def check_role(asked: Asked) -> None:
    question = asked.question
    if question.role in ITEM_ROLES:
        judges_items = question.place == Place.ITEM and asked.type.leanings(asked)
        if not judges_items:
            raise Refusal(_("This use needs a yes-or-no or graded question on each item."))
    if question.role == Role.SCREENING and question.place != Place.BEFORE:
        raise Refusal(_("Screening must come before the lists."))
    can_accept = question.accept and has_fixed_answers(asked)
    if question.role in ROLES_THAT_ACCEPT and not can_accept:
        text = _("Screening questions and attention checks, and only those, need accepted answers.")
        raise Refusal(text)
    check_answers(asked, question.accept)


def check_show_if(blueprint: Blueprint, question: Question) -> None:
    for code, answers in question.show_if.items():
        if not can_depend_on(blueprint, question, code):
            text = _(
                "“%(code)s” must be an earlier question with fixed answers, asked before the "
                "lists or in the same place."
            )
            raise Refusal(text % {"code": code})
        check_answers(blueprint.questions[code], answers)


def can_depend_on(blueprint: Blueprint, question: Question, code: str) -> bool:
    other = blueprint.questions.get(code)
    if not other or not has_fixed_answers(other):
        return False
    if other.question.place not in {Place.BEFORE, question.place}:
        return False
    codes = list(blueprint.questionnaire)
    if question.code not in codes:
        return True  # a new question comes after all the others
    return codes.index(code) < codes.index(question.code)
