"""The settings of a question that its type, its place or its use would ignore.

The study file and the admin refuse them. A stored question may have some, which do no harm.
"""

from copy import copy

from django.utils.translation import gettext as _

from surveys.design.questions import TYPES
from surveys.models import Place, Question

ROLES_THAT_ACCEPT = {Question.Role.SCREENING, Question.Role.ATTENTION}


def default_of(name: str) -> object:
    field = next(field for field in Question._meta.concrete_fields if field.name == name)
    return field.get_default()


def of(question: Question) -> dict[str, str]:
    """Why each has no use, by the setting's name. One that has its default is not among them."""
    reasons = reasons_in_context(question) | reasons_in_type(question)
    return {
        name: reason
        for name, reason in reasons.items()
        if getattr(question, name) != default_of(name)
    }


def removed_from(question: Question) -> Question:
    """A copy without them."""
    plain = copy(question)
    for name in of(question):
        setattr(plain, name, default_of(name))
    return plain


def reasons_in_type(question: Question) -> dict[str, str]:
    kind = TYPES[question.type]
    is_used = {
        "scale": kind.graded,
        "reversed": kind.graded,
        "choices": kind.has_choices or kind.has_ends,
        "shuffle": kind.has_choices,
        "last": kind.has_choices,
        "exclusive": kind.takes_exclusive,
        "minimum": kind.takes_limits,
        "maximum": kind.takes_limits,
        "step": kind.takes_step,
        "required": kind.has_fields,
        "dont_know": kind.has_fields,
        "paired_text": kind.has_fields,
        "first": kind.has_fields,
    }
    reason = _("A question of the type “%(type)s” has no use for this setting.")
    reason %= {"type": question.type}
    reasons = {name: reason for name, used in is_used.items() if not used}
    if kind.has_fields and not kind.takes_dont_know:
        reasons["dont_know"] = _(
            "This type has no “don't know”. Make the question optional instead."
        )
    return reasons


def reasons_in_context(question: Question) -> dict[str, str]:
    reasons = {}
    is_judged = question.role in ROLES_THAT_ACCEPT
    is_attribute = question.place == Place.BEFORE and not question.construct_id
    if is_judged or is_attribute:
        reasons["reversed"] = _("This question is not scored, so it cannot be reversed.")
    if not is_judged:
        reasons["accept"] = _(
            "Screening questions and attention checks, and only those, need accepted answers."
        )
    if not question.shuffle:
        reasons["last"] = _("Choices can be kept last only where they are shuffled.")
    if question.place != Place.LIST:
        reasons["first"] = _("Only a question about each list can be a first impression.")
    # A construct's questions keep theirs wherever it is asked, since it may move back.
    may_be_paired = question.place == Place.LIST or question.construct_id
    if question.role or not may_be_paired:
        reasons["paired_text"] = _(
            "Only a question about each list, with no special use, has a side-by-side wording."
        )
    return reasons
