"""Checks what a product posts of one user: their attributes, and the lists that it showed."""

import math
from collections.abc import Mapping
from typing import Annotated

from django.utils.translation import gettext as _
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from blindtaste.core.errors import FieldRefusal, shortened, some
from panels.bands import band_of, stratum_label
from surveys.arms.content import Content
from surveys.arms.replies import MAX_TEXT, storable
from surveys.design.blueprint import Blueprint
from surveys.design.catalogue import Catalogue
from surveys.models import Algorithm, Design, Study
from surveys.models.answers import OwnItem
from surveys.models.settings.design import MOST_ALGORITHMS

MOST_ATTRIBUTES = 100
MOST_ITEMS = 1000

Word = Annotated[str, Field(max_length=200), AfterValidator(storable), AfterValidator(str.strip)]
Sentence = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(storable)]


def as_id(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError("an id is text or a whole number")
    if not str(value).strip():
        raise ValueError("an id must not be empty")
    return str(value)


def as_text(value: object) -> object:
    """As a panel's file would have it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.15g}"
    return "" if value is None else value


# Each is brought to one type first. A union would give an error for each of its members.
Id = Annotated[Word, BeforeValidator(as_id, json_schema_input_type=str | int)]
Value = Annotated[Word, BeforeValidator(as_text, json_schema_input_type=str | float | bool | None)]


class PostedItem(BaseModel):
    """An item with its explanation, or one that the catalogue lacks, with its title."""

    model_config = ConfigDict(extra="forbid")

    item_id: Id
    title: Sentence = ""
    subtitle: Sentence = ""
    description: Sentence = ""
    explanation: Sentence = ""


def as_item(entry: object) -> object:
    return entry if isinstance(entry, dict) else {"item_id": entry}


Entry = Annotated[
    PostedItem, BeforeValidator(as_item, json_schema_input_type=str | int | PostedItem)
]


class Posting(BaseModel):
    model_config = ConfigDict(extra="forbid")

    user_id: Id
    attributes: dict[Word, Value] = Field(
        default={},
        max_length=MOST_ATTRIBUTES,
        description="Only those that the study names are kept.",
    )
    lists: dict[Word, Annotated[list[Entry], Field(max_length=MOST_ITEMS)]] = Field(
        max_length=MOST_ALGORITHMS, description="By algorithm: the items as shown, the first first."
    )


# Attributes


def number_in(attributes: Mapping[str, str], name: str) -> float:
    try:
        number = float(attributes[name])
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise FieldRefusal(f"attributes.{name}", _("This must be a number."))
    return number


def category_in(study: Study, attributes: Mapping[str, str], name: str) -> str:
    if attributes[name] and name in study.frozen.cuts:
        return band_of(number_in(attributes, name), study.frozen.cuts[name])
    return attributes[name]


def attributes_of(study: Study, posting: Posting) -> dict[str, str]:
    """Refuses what would later stop the analysis, or weight the person wrongly."""
    frozen = study.frozen
    for name in study.strata:
        if name not in posting.attributes:
            text = _("The study stratifies on this. Send null for a person who has no value.")
            raise FieldRefusal(f"attributes.{name}", text)
    attributes = {name: posting.attributes.get(name, "") for name in frozen.attributes}
    for name in attributes:
        category = category_in(study, attributes, name)
        if category and name in frozen.rake and category not in frozen.margins[name]:
            text = _("“%(value)s” is not in the population table.")
            raise FieldRefusal(f"attributes.{name}", text % {"value": shortened(category)})
    if study.importance and number_in(attributes, study.importance) < 0:
        raise FieldRefusal(f"attributes.{study.importance}", _("This must not be below 0."))
    return attributes


def stratum_of(study: Study, attributes: Mapping[str, str]) -> str:
    """Its label."""
    return stratum_label([category_in(study, attributes, name) for name in study.strata])


# Lists


def may_post_one_arm(blueprint: Blueprint) -> bool:
    """Between people, the product may have assigned them itself, as in an A/B test."""
    study = blueprint.study
    has_choice = len(blueprint.algorithms) > 1 and not study.factors
    return study.design == Design.BETWEEN and blueprint.all_posted and has_choice


def require_algorithms(blueprint: Blueprint, posting: Posting) -> None:
    names = [algorithm.name for algorithm in blueprint.with_source(Algorithm.Source.API)]
    known = {"names": some(names, MOST_ALGORITHMS)}
    for name in posting.lists:
        if name not in names:
            text = _("The study takes lists only for: %(names)s.")
            raise FieldRefusal(f"lists.{name}", text % known)
    is_one_arm = len(posting.lists) == 1 and may_post_one_arm(blueprint)
    if len(posting.lists) < len(names) and not is_one_arm:
        raise FieldRefusal("lists", _("Send a list for each of: %(names)s.") % known)


def takes_shorter_lists(blueprint: Blueprint) -> bool:
    """Where no length is set, and all the lists of one person can be cut to the same."""
    study = blueprint.study
    sets_length = any("list_length" in level["settings"] for level in blueprint.all_levels)
    return blueprint.all_posted and study.rounds == 1 and not (study.list_length or sets_length)


def fewest_items(blueprint: Blueprint) -> int:
    if not takes_shorter_lists(blueprint):
        return blueprint.list_length * blueprint.study.rounds
    limits = [shown.choose for shown in blueprint.presentations.values() if shown.choose]
    return max([1, *(each.least for each in limits)])


def distinct_items(items: list[PostedItem]) -> list[PostedItem]:
    by_id: dict[str, PostedItem] = {}
    for item in items:
        by_id.setdefault(item.item_id, item)
    return list(by_id.values())


def lists_of(blueprint: Blueprint, posting: Posting) -> dict[str, Content]:
    """By the algorithm's name, and all of one length."""
    require_algorithms(blueprint, posting)
    posted = {name: distinct_items(entries) for name, entries in posting.lists.items()}
    fewest = fewest_items(blueprint)
    for name, items in posted.items():
        if len(items) < fewest:
            text = _("This has %(count)s different items, and the study needs %(length)s.")
            raise FieldRefusal(f"lists.{name}", text % {"count": len(items), "length": fewest})
    length = min(blueprint.list_length * blueprint.study.rounds, *map(len, posted.values()))
    shown = {name: items[:length] for name, items in posted.items()}
    keys = {item.item_id for items in shown.values() for item in items}
    catalogue = Catalogue(blueprint).known(keys)
    return {name: content_of(name, items, catalogue) for name, items in shown.items()}


def content_of(algorithm: str, items: list[PostedItem], catalogue: set[str]) -> Content:
    content = Content([item.item_id for item in items])
    if any(item.explanation for item in items):
        content.explanations = [item.explanation for item in items]
    for key, item in zip(content.items, items, strict=True):
        if key in catalogue:
            continue
        if not item.title.strip():
            text = _("The item “%(id)s” is not in the catalogue. Add it there, or send its title.")
            raise FieldRefusal(f"lists.{algorithm}", text % {"id": shortened(key)})
        content.own_items[key] = OwnItem(
            title=item.title, subtitle=item.subtitle, description=item.description
        )
    return content
