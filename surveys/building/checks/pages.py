"""Pages of questions whose answers could be more than the server takes in one form."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import ceil
from urllib.parse import quote_plus, urlencode

from django.conf import settings
from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import Step
from surveys.design.questions.asked import Asked
from surveys.design.shown_lists import Card, ShownList
from surveys.models import Participation, Place
from surveys.taking.question_layout import QuestionLayout

KILOBYTE = 1024
MOST_QUESTIONS_NAMED = 3


@dataclass(frozen=True)
class Size:
    """Of a part of a form, as a browser sends it."""

    fields: int
    bytes: int


def page_problems(blueprint: Blueprint) -> Iterator[str]:
    if not blueprint.study.is_draft:  # these must not stand in the way of an opened study's preview
        return
    for step in blueprint.steps.values():
        has_fields = step.questions and not step.is_text
        if has_fields and step.position <= 1:  # the later lists have the same pages
            yield from problems_of_page(blueprint, step)


def problems_of_page(blueprint: Blueprint, step: Step) -> Iterator[str]:
    """As if every question on it were shown, and answered as fully as it can be."""
    study = blueprint.study
    lists = blank_lists(blueprint, step)
    layout = QuestionLayout(study, Participation(), step.questions, lists, study.language)
    sizes = {asked.code: size_of_answers(layout, asked) for asked in step.questions}
    frame = size_of_frame(blueprint, step)
    fields = frame.fields + sum(size.fields for size in sizes.values())
    length = frame.bytes + sum(size.bytes for size in sizes.values())

    if fields > settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:
        text = _(
            "%(page)s could send %(count)s fields, and the server takes %(limit)s. Each answer "
            "and each ticked box is one, and most come from: %(codes)s."
        )
        cause = text % {
            "page": page_name(step),
            "count": fields,
            "limit": settings.DATA_UPLOAD_MAX_NUMBER_FIELDS,
            "codes": largest({code: size.fields for code, size in sizes.items()}),
        }
        yield f"{cause} {way_to_fewer_fields(step)}"
    elif length > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        text = _(
            "%(page)s could send %(size)s KB, and the server takes %(limit)s KB. Most comes from: "
            "%(codes)s. Shorten the choices, or ask fewer questions there."
        )
        yield text % {
            "page": page_name(step),
            "size": ceil(length / KILOBYTE),
            "limit": settings.DATA_UPLOAD_MAX_MEMORY_SIZE // KILOBYTE,
            "codes": largest({code: size.bytes for code, size in sizes.items()}),
        }


def blank_lists(blueprint: Blueprint, step: Step) -> list[ShownList]:
    """As many as the page is about, and as long."""
    count = 2 if blueprint.study.paired else 1
    if step.section == Place.END:  # a list that stood in several pairs is there once
        per_round = min(count * blueprint.screens_per_round, len(blueprint.conditions))
        count = per_round * blueprint.study.rounds
    cards = [Card(title="")] * blueprint.list_length
    return [ShownList(label="", context="", cards=cards)] * count


def size_of_answers(layout: QuestionLayout, asked: Asked) -> Size:
    slots = layout.slots[asked.code]
    if not slots:
        return Size(0, 0)
    values = asked.type.fullest_entry(asked, layout.options_for(slots[0]))
    # Every slot sends the same values, and each value goes as `&name=value`.
    without_names = sum(len(f"&={quote_plus(value)}") for value in values)
    names = sum(len(slot.name) for slot in slots)
    return Size(len(slots) * len(values), len(slots) * without_names + len(values) * names)


def size_of_frame(blueprint: Blueprint, step: Step) -> Size:
    """The page's hidden fields, and the button that changes its language."""
    language = max(blueprint.languages, key=len)
    sent = {"step": step.key, "lang": language, "switch": language}
    return Size(len(sent), len(urlencode(sent)))


def largest(amount_by_code: Mapping[str, int]) -> str:
    codes = sorted(amount_by_code, key=lambda code: -amount_by_code[code])
    return some(codes, MOST_QUESTIONS_NAMED)


def page_name(step: Step) -> str:
    names: dict[str, str] = {
        Place.BEFORE: _("A page of questions before the lists"),
        Place.ITEM: _("A page of questions on each item"),
        Place.LIST: _("A page of questions on a list"),
        Place.END: _("A page of questions at the end"),
    }
    return names[step.section]


def way_to_fewer_fields(step: Step) -> str:
    grows_with_lists = any(asked.type.offers_items for asked in step.questions)
    if step.section == Place.ITEM or grows_with_lists:
        return _("Show shorter lists, or have fewer questions or boxes to tick there.")
    return _("Have fewer questions or boxes to tick there.")
