"""Content by which participants could tell the algorithms apart.

The researcher decides whether it matters.
"""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from surveys.design import bank
from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, RankedList
from surveys.models.schemas import ListDetails
from surveys.taking import cards

LISTS_SAMPLED = 100
MOST_GAP_IN_IMAGES = 0.1


def warnings(blueprint: Blueprint) -> list[str]:
    return (
        [*in_own_text(blueprint), *in_explanations(blueprint), *in_looks(blueprint)]
        if blueprint.algorithms
        else []
    )


def any_name(blueprint: Blueprint) -> re.Pattern[str]:
    names = [algorithm.name for algorithm in blueprint.algorithms]
    flags = (
        re.IGNORECASE if min(map(len, names)) > 1 else 0
    )  # an algorithm called A is not the article
    return re.compile(rf"(?<![a-z0-9])({'|'.join(map(re.escape, names))})(?![a-z0-9])", flags)


def in_own_text(blueprint: Blueprint) -> Iterator[str]:
    """The debrief comes after the last answer, and the bank's sentences are not about any
    algorithm.
    """
    texts = [text for text in blueprint.own_texts if text is not blueprint.study.debrief]
    versions = {version for text in texts for version in text.values()} - bank.sentences()
    naming = any_name(blueprint)
    if named := sorted({name for version in versions for name in naming.findall(version)}):
        yield _("The study's own text names an algorithm: %(names)s.") % {"names": some(named)}


def in_explanations(blueprint: Blueprint) -> Iterator[str]:
    naming = any_name(blueprint)
    for algorithm in blueprint.with_source(Algorithm.Source.FILE):
        worded = [dataset for dataset in algorithm.datasets.all() if ListDetails.of(dataset).worded]
        rows = RankedList.objects.filter(dataset__in=worded).values_list("context", "explanations")
        for context, explanations in rows.iterator():
            if found := naming.search(" ".join([context, *explanations])):
                text = _("Explanations or contexts of “%(name)s” name an algorithm: %(found)s.")
                yield text % {"name": algorithm.name, "found": found[0]}
                break


def in_looks(blueprint: Blueprint) -> Iterator[str]:
    images, lengths, contexts = {}, {}, {}
    for algorithm in blueprint.with_source(Algorithm.Source.FILE):
        datasets = list(algorithm.datasets.all())
        rows = list(
            RankedList.objects.filter(dataset__in=datasets).values_list("items", "context")[
                :LISTS_SAMPLED
            ]
        )
        keys = [key for items, _context in rows for key in items[: blueprint.list_length]]
        pictured = {key for key, item in cards.items_by_key(blueprint, keys).items() if item.image}
        if keys:
            images[algorithm.name] = sum(key in pictured for key in keys) / len(keys)
            lengths[algorithm.name] = min(ListDetails.of(dataset).shortest for dataset in datasets)
            contexts[algorithm.name] = any(context for _items, context in rows)
    if images and max(images.values()) - min(images.values()) > MOST_GAP_IN_IMAGES:
        shares = some((f"{name} {share:.0%}" for name, share in images.items()), 12)
        yield _("The share of items with an image differs by algorithm: %(shares)s.") % {
            "shares": shares
        }
    if len(set(lengths.values())) > 1:
        text = _(
            "The algorithms' shortest lists differ in length (%(lengths)s). Everyone is shown "
            "%(length)s items of each."
        )
        shortest = some((f"{name} {length}" for name, length in lengths.items()), 12)
        yield text % {"lengths": shortest, "length": blueprint.list_length}
    if len(set(contexts.values())) > 1:
        yield _("Only some algorithms' lists have a context above them.")
