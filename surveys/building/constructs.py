"""Where a draft's construct is asked, which is wherever its questions are."""

from collections.abc import Collection, Sequence

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.building import editing
from surveys.design import question_rules
from surveys.models import Construct, Place, Question
from surveys.models.questionnaire import LONGEST_CODE


def places_of(construct: Construct) -> list[str]:
    """In the order of asking."""
    places = set(construct.questions.values_list("place", flat=True))
    return [place for place in Place.values if place in places]


def ask_at(construct: Construct, places: Collection[str]) -> list[str]:
    """Moves or repeats its questions, so that it is asked in just these places.

    Gives the codes of those that had to be deleted.
    """
    question_rules.check_construct_places(construct.name, places)
    present = places_of(construct)
    if not present:
        return []
    wanted = [place for place in Place.values if place in places]
    kept = [place for place in present if place in wanted]
    if not kept:
        construct.questions.filter(place=present[0]).update(place=wanted[0])
        kept = wanted[:1]
    originals = list(construct.questions.filter(place=kept[0]))
    for place in wanted:
        if place not in kept:
            editing.add_questions(construct.study, repeated_at(originals, place))
    dropped = construct.questions.exclude(place__in=wanted)
    codes = list(dropped.values_list("code", flat=True))
    editing.require_independent(construct.study, set(codes))
    dropped.delete()
    return codes


def repeated_at(questions: Sequence[Question], place: str) -> list[Question]:
    """The same questions under codes of their own, such as `trust_1_end`."""
    codes = {question.code: f"{question.code}_{place}" for question in questions}
    repeats = []
    for question in questions:
        if len(codes[question.code]) > LONGEST_CODE:
            text = _("The code “%(code)s” is too long for the question to be asked twice.")
            raise Refusal(text % {"code": question.code})
        repeat = Question(study=question.study, **editing.settings_of(question))
        repeat.code = codes[question.code]
        repeat.place = place
        repeat.show_if = {
            codes.get(code, code): answers for code, answers in question.show_if.items()
        }
        repeats.append(repeat)
    return repeats
