"""Content by which participants could tell the algorithms apart.

The researcher decides whether it matters.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from surveys.building.checks.lists import MOST_ALGORITHMS
from surveys.design import bank
from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, RankedList
from surveys.models.schemas import ListDetails
from surveys.taking import item_cards

LISTS_SAMPLED = 100
MOST_GAP_IN_IMAGES = 0.1


def warnings(blueprint: Blueprint) -> list[str]:
    if not blueprint.algorithms:
        return []
    return [*in_own_text(blueprint), *in_explanations(blueprint), *in_appearance(blueprint)]


def name_pattern(blueprint: Blueprint) -> re.Pattern[str]:
    """Matches any algorithm's name, as a whole word."""
    names = [algorithm.name for algorithm in blueprint.algorithms]
    any_name = "|".join(re.escape(name) for name in names)
    # An algorithm called A is not the article.
    flags = re.IGNORECASE if all(len(name) > 1 for name in names) else re.NOFLAG
    return re.compile(rf"(?<![a-z0-9])({any_name})(?![a-z0-9])", flags)


def in_own_text(blueprint: Blueprint) -> Iterator[str]:
    # The debrief comes after the last answer, and the bank's sentences are about no algorithm.
    texts = [text for text in blueprint.own_texts if text is not blueprint.study.debrief]
    versions = {version for text in texts for version in text.values()} - bank.sentences()
    pattern = name_pattern(blueprint)
    named = {name for version in versions for name in pattern.findall(version)}
    if named:
        warning = _("The study's own text names an algorithm: %(names)s.")
        yield warning % {"names": some(sorted(named))}


def in_explanations(blueprint: Blueprint) -> Iterator[str]:
    pattern = name_pattern(blueprint)
    for algorithm in blueprint.with_source(Algorithm.Source.FILE):
        if name := first_mention(algorithm, pattern):
            text = _("Explanations or contexts of “%(name)s” name an algorithm: %(found)s.")
            yield text % {"name": algorithm.name, "found": name}


def first_mention(algorithm: Algorithm, pattern: re.Pattern[str]) -> str | None:
    worded = [dataset for dataset in algorithm.datasets.all() if ListDetails.of(dataset).worded]
    lists = RankedList.objects.filter(dataset__in=worded)
    for context, explanations in lists.values_list("context", "explanations").iterator():
        if match := pattern.search(" ".join([context, *explanations])):
            return match[0]
    return None


@dataclass(frozen=True)
class Appearance:
    """How one algorithm's lists look."""

    name: str
    share_with_image: float
    shortest_list: int
    has_context: bool


def appearances(blueprint: Blueprint) -> Iterator[Appearance]:
    """Of each algorithm that has imported lists, judged by a few of them."""
    for algorithm in blueprint.with_source(Algorithm.Source.FILE):
        datasets = list(algorithm.datasets.all())
        lists = RankedList.objects.filter(dataset__in=datasets)
        sampled = list(lists.values_list("items", "context")[:LISTS_SAMPLED])
        keys = [key for items, _context in sampled for key in items[: blueprint.list_length]]
        if not keys:
            continue
        pictured = {
            key for key, item in item_cards.items_by_key(blueprint, keys).items() if item.image
        }
        yield Appearance(
            name=algorithm.name,
            share_with_image=sum(key in pictured for key in keys) / len(keys),
            shortest_list=min(ListDetails.of(dataset).shortest for dataset in datasets),
            has_context=any(context for _items, context in sampled),
        )


def in_appearance(blueprint: Blueprint) -> Iterator[str]:
    arms = list(appearances(blueprint))
    shares = [arm.share_with_image for arm in arms]
    if shares and max(shares) - min(shares) > MOST_GAP_IN_IMAGES:
        text = _("The share of items with an image differs by algorithm: %(shares)s.")
        named_shares = [f"{arm.name} {arm.share_with_image:.0%}" for arm in arms]
        yield text % {"shares": some(named_shares, MOST_ALGORITHMS)}
    if len({arm.shortest_list for arm in arms}) > 1:
        text = _(
            "The algorithms' shortest lists differ in length (%(lengths)s). Everyone is shown "
            "%(length)s items of each."
        )
        lengths = [f"{arm.name} {arm.shortest_list}" for arm in arms]
        yield text % {"lengths": some(lengths, MOST_ALGORITHMS), "length": blueprint.list_length}
    if len({arm.has_context for arm in arms}) > 1:
        yield _("Only some algorithms' lists have a context above them.")
