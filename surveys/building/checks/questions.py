"""Problems with a draft's questions, constructs and scales."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.building.checks.audiences import mixed_audiences, unasked_conditions
from surveys.design import bank, question_rules
from surveys.design.blueprint import Blueprint
from surveys.design.questions.base import Asked
from surveys.models import Place


def question_problems(blueprint: Blueprint) -> Iterator[str]:
    try:
        check_scale_names(blueprint)
    except Refusal as refusal:
        yield str(refusal)
        return  # the blueprint cannot read a question whose scale it does not know
    for asked in blueprint.questionnaire.values():
        yield from problems_of_question(blueprint, asked)
    yield from mixed_scales(blueprint)
    yield from mixed_audiences(blueprint)
    yield from unequal_occasions(blueprint)

    on_items = blueprint.asked_at(Place.ITEM)
    about_lists = [*blueprint.asked_at(Place.LIST), *on_items]
    asked_of_everyone = [asked for asked in about_lists if not asked.question.show_if]
    if not asked_of_everyone:
        yield _("Add at least one construct or question about the lists.")
    elif blueprint.steps_vary:
        yield from unasked_conditions(blueprint, asked_of_everyone)

    study = blueprint.study
    for name in {study.primary, *study.composite} - {"", *blueprint.constructs}:
        yield not_about_lists(blueprint, name)

    roles = [asked.question.role for asked in on_items if asked.question.role]
    if len(roles) > len(set(roles)):
        yield _("Two questions on each item have the same special use.")


def not_about_lists(blueprint: Blueprint, name: str) -> str:
    """Why a name can be neither the primary construct nor a part of the composite."""
    if name in blueprint.person_constructs:
        text = _("“%(name)s” is scored per person, so it cannot compare the lists.")
    else:
        text = _("“%(name)s” is not one of the study's constructs.")
    return text % {"name": name}


def check_scale_names(blueprint: Blueprint) -> None:
    study = blueprint.study
    names = {
        study.scale,
        *study.constructs.values_list("scale", flat=True),
        *study.questions.values_list("scale", flat=True),
    }
    for name in names:
        question_rules.check_scale_name(blueprint, name)


def problems_of_question(blueprint: Blueprint, asked: Asked) -> Iterator[str]:
    try:
        question_rules.check_question(blueprint, asked.question)
    except Refusal as refusal:
        yield f"{asked.code}: {refusal}"
    if asked.type.compares_lists and lists_in_view(blueprint, asked) < 2:
        yield _("%(code)s: people need at least two lists to choose from.") % {"code": asked.code}
    if blueprint.study.is_draft and compares_nothing(blueprint, asked):
        text = _("%(code)s: this is about the person, so it cannot compare two lists.")
        yield text % {"code": asked.code}
    # A scored question that is in no construct stands as one, under its code.
    stands_alone = asked.construct and not asked.question.construct
    if stands_alone and blueprint.study.constructs.filter(name=asked.code).exists():
        yield _("%(code)s: a construct has the same name.") % {"code": asked.code}


def compares_nothing(blueprint: Blueprint, asked: Asked) -> bool:
    """Whether one of the bank's statements on expertise would get a scale from list A to list B."""
    is_paired = blueprint.study.paired and asked.construct == "expertise"
    is_statement = not asked.question.paired_text and not asked.scale.pk
    return is_paired and is_statement and asked.wording.get("en") in bank.sentences()


def lists_in_view(blueprint: Blueprint, asked: Asked) -> int:
    """A question at the end is about every screen's lists; any other, about one screen's."""
    per_screen = 2 if blueprint.study.paired else 1
    screens = blueprint.screens if asked.question.place == Place.END else 1
    return per_screen * screens


def mixed_scales(blueprint: Blueprint) -> Iterator[str]:
    points_by_construct = defaultdict(set)
    for asked in blueprint.questions.values():
        if name := asked.construct or asked.person_construct:
            points_by_construct[name].add(asked.points)
    for construct, points in points_by_construct.items():
        if len(points) > 1:
            yield _("The questions of “%(name)s” must share one scale.") % {"name": construct}


def unequal_occasions(blueprint: Blueprint) -> Iterator[str]:
    """A change in a score must not come from a change in its questions."""
    before = Counter(asked.person_construct for asked in blueprint.asked_at(Place.BEFORE))
    after = Counter(asked.person_construct for asked in blueprint.asked_at(Place.END))
    for name in blueprint.person_constructs:
        if before[name] and after[name] and before[name] != after[name]:
            text = _("“%(name)s” must have as many questions at the end as before the lists.")
            yield text % {"name": name}
