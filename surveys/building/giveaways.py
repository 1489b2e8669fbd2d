"""Content by which participants could tell the algorithms apart.

The researcher decides whether it matters.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from surveys.building import joining
from surveys.building.checks.lists import NEEDING_NO_ITEMS
from surveys.design import addresses, bank
from surveys.design.blueprint import Blueprint, list_details
from surveys.design.shown_lists import Card
from surveys.models import Algorithm, RankedList
from surveys.models.schemas import ListDetails
from surveys.models.settings.design import MOST_ALGORITHMS
from surveys.taking import item_cards

LISTS_SAMPLED = 100
MOST_GAP_IN_SHARES = 0.1
# Names of levels that any text may have in it, and that tell nobody anything.
EVERYDAY_LEVEL = re.compile(r"[0-9.]+|.|on|off|yes|no|none|with|without|true|false", re.IGNORECASE)


def warnings(blueprint: Blueprint) -> list[str]:
    if len(blueprint.conditions) < 2:
        return list(in_shared_codes(blueprint))
    arms = list(appearances(blueprint))
    return [
        *in_own_text(blueprint),
        *in_explanations(blueprint),
        *on_cards(blueprint, arms),
        *in_shares(arms),
        *in_lengths(blueprint, arms),
        *in_contexts(arms),
        *in_rows(blueprint),
        *in_outside_pages(blueprint),
        *in_shared_codes(blueprint),
    ]


def algorithm_names(blueprint: Blueprint) -> list[str]:
    return [algorithm.name for algorithm in blueprint.algorithms]


def level_names(blueprint: Blueprint) -> list[str]:
    crossed = [level["name"] for level in blueprint.all_levels]
    in_lists = [name for algorithm in blueprint.algorithms for name in algorithm.levels.values()]
    return [name for name in [*crossed, *in_lists] if not EVERYDAY_LEVEL.fullmatch(name)]


def pattern_of(names: list[str]) -> re.Pattern[str]:
    """Matches any of them, as a whole word."""
    any_name = "|".join(re.escape(name) for name in names)
    # An algorithm called A is not the article.
    flags = re.IGNORECASE if all(len(name) > 1 for name in names) else re.NOFLAG
    return re.compile(rf"(?<![a-z0-9])({any_name})(?![a-z0-9])", flags)


def names_in(texts: Iterable[str], names: list[str]) -> list[str]:
    if not names:
        return []
    pattern = pattern_of(names)
    return sorted({name for text in texts for name in pattern.findall(text)})


def in_own_text(blueprint: Blueprint) -> Iterator[str]:
    # The debrief comes after the last answer, and the bank's sentences are about no algorithm.
    study = blueprint.study
    texts = [text for text in blueprint.own_texts if text is not study.debrief]
    texts += study.labels.values()
    versions = {version for text in texts for version in text.values()} - bank.sentences()
    if named := names_in(versions, algorithm_names(blueprint)):
        yield _("The study's own text names an algorithm: %(names)s.") % {"names": some(named)}
    # Not the questions, which may well ask whether a list was long or diverse.
    instructions = [study.instructions]
    instructions += [level["settings"].get("instructions", {}) for level in blueprint.all_levels]
    versions = {version for text in instructions for version in text.values()}
    if named := names_in(versions, level_names(blueprint)):
        yield _("The instructions name a level: %(names)s.") % {"names": some(named)}


def in_explanations(blueprint: Blueprint) -> Iterator[str]:
    messages = [
        (
            algorithm_names(blueprint),
            _("Explanations or contexts of “%(name)s” name an algorithm: %(found)s."),
        ),
        (
            level_names(blueprint),
            _("Explanations or contexts of “%(name)s” name a level: %(found)s."),
        ),
    ]
    for algorithm in blueprint.with_source(Algorithm.Source.FILE):
        for names, text in messages:
            if names and (name := first_mention(blueprint, algorithm, pattern_of(names))):
                yield text % {"name": algorithm.name, "found": name}


def first_mention(
    blueprint: Blueprint, algorithm: Algorithm, pattern: re.Pattern[str]
) -> str | None:
    are_shown = any(shown.explanations for shown in blueprint.presentations.values())
    worded = [dataset for dataset in algorithm.datasets.all() if ListDetails.of(dataset).worded]
    lists = RankedList.objects.filter(dataset__in=worded)
    for context, explanations in lists.values_list("context", "explanations").iterator():
        if match := pattern.search(" ".join([context, *(explanations if are_shown else [])])):
            return match[0]
    return None


@dataclass(frozen=True)
class Appearance:
    """How one algorithm's lists look."""

    algorithm: Algorithm
    cards: list[Card | None]  # for each place in its lists. An unknown item has none.
    words: set[str]
    shortest_list: int
    has_context: bool

    def share_with(self, part: str) -> float:
        return sum(bool(card and getattr(card, part)) for card in self.cards) / len(self.cards)


def appearances(blueprint: Blueprint) -> Iterator[Appearance]:
    """Of each algorithm that has imported lists, judged by a few of them."""
    for algorithm in blueprint.with_source(Algorithm.Source.FILE):
        datasets = list(algorithm.datasets.all())
        sampled = list(RankedList.objects.filter(dataset__in=datasets)[:LISTS_SAMPLED])
        keys = [key for ranked in sampled for key in ranked.items[: blueprint.list_length]]
        if not keys:
            continue
        items = item_cards.items_by_key(blueprint, keys)
        cards = item_cards.cards_of_items(blueprint, items.values())
        own_files = {dataset.pk for dataset in datasets}
        words = {label for ranked in sampled for label in ranked.rows if blueprint.shows_rows}
        for key, card in cards.items():
            words.update(words_on(card, is_own=items[key].dataset_id in own_files))
        yield Appearance(
            algorithm=algorithm,
            cards=[cards.get(key) for key in keys],
            words=words,
            shortest_list=min(ListDetails.of(dataset).shortest for dataset in datasets),
            has_context=any(ranked.context for ranked in sampled),
        )


def words_on(card: Card, is_own: bool) -> Iterator[str]:
    """A catalogue's titles and descriptions are left out: a film may be called “The Big Short”."""
    yield from card.badges
    yield from (f"{field.label} {field.value}" for field in card.fields)
    yield from filter(addresses.origin_of, [card.image, card.audio, card.video, card.link])
    if is_own:
        yield from [card.title, card.subtitle, card.description, *card.categories]


def on_cards(blueprint: Blueprint, arms: list[Appearance]) -> Iterator[str]:
    words = {word for arm in arms for word in arm.words}
    words.update(addresses.COLUMN.sub(" ", pattern) for pattern in web_patterns(blueprint))
    named = [*names_in(words, algorithm_names(blueprint)), *names_in(words, level_names(blueprint))]
    if named:
        text = _(
            "The cards, their addresses or their rows name an algorithm or a level: %(names)s."
        )
        yield text % {"names": some(named)}


def web_patterns(blueprint: Blueprint) -> Iterator[str]:
    """The others name uploaded files, whose names nobody sees."""
    return filter(addresses.origin_of, blueprint.study.patterns.values())


def in_shares(arms: list[Appearance]) -> Iterator[str]:
    texts = {
        "image": _("The share of items with an image differs by algorithm: %(shares)s."),
        "audio": _("The share of items with audio differs by algorithm: %(shares)s."),
        "video": _("The share of items with a video differs by algorithm: %(shares)s."),
        "link": _("The share of items with a link differs by algorithm: %(shares)s."),
        "has_text": _("The share of items with a full text differs by algorithm: %(shares)s."),
        "badges": _("The share of items with a badge differs by algorithm: %(shares)s."),
    }
    for part, text in texts.items():
        shares = {arm.algorithm.name: arm.share_with(part) for arm in arms}
        if shares and max(shares.values()) - min(shares.values()) > MOST_GAP_IN_SHARES:
            named_shares = [f"{name} {share:.0%}" for name, share in shares.items()]
            yield text % {"shares": some(named_shares, MOST_ALGORITHMS)}


def in_lengths(blueprint: Blueprint, arms: list[Appearance]) -> Iterator[str]:
    """Where a factor sets the length, the files' own lengths decide nothing."""
    is_varied = any("list_length" in level["settings"] for level in blueprint.all_levels)
    if not is_varied and len({arm.shortest_list for arm in arms}) > 1:
        text = _(
            "The algorithms' shortest lists differ in length (%(lengths)s). Everyone is shown "
            "%(length)s items of each."
        )
        lengths = [f"{arm.algorithm.name} {arm.shortest_list}" for arm in arms]
        yield text % {"lengths": some(lengths, MOST_ALGORITHMS), "length": blueprint.list_length}


def in_contexts(arms: list[Appearance]) -> Iterator[str]:
    """Unless they go with the levels of a factor that lies in the lists."""
    with_context = [arm.algorithm.levels for arm in arms if arm.has_context]
    without = [arm.algorithm.levels for arm in arms if not arm.has_context]
    if not (with_context and without):
        return
    for factor in with_context[0]:
        theirs = {levels.get(factor) for levels in with_context}
        if theirs.isdisjoint(levels.get(factor) for levels in without):
            return
    yield _("Only some algorithms' lists have a context above them.")


def in_rows(blueprint: Blueprint) -> Iterator[str]:
    """What a live recommender will answer is not known."""
    if not (blueprint.shows_rows and blueprint.has_rows):
        return
    plain = [
        algorithm.name
        for algorithm in blueprint.algorithms
        if algorithm.source not in NEEDING_NO_ITEMS
        and not any(details.in_rows for details in list_details(algorithm))
    ]
    if plain:
        text = _("These algorithms have no labelled rows, while others do: %(names)s.")
        yield text % {"names": some(plain, MOST_ALGORITHMS)}


def in_outside_pages(blueprint: Blueprint) -> Iterator[str]:
    pages = [algorithm.page for algorithm in blueprint.with_source(Algorithm.Source.PAGE)]
    if not pages:
        return
    yield _(
        "People see the address and the look of your own pages, and can tell them apart by those."
    )
    named = [*names_in(pages, algorithm_names(blueprint)), *names_in(pages, level_names(blueprint))]
    if named:
        text = _("The address of a page names an algorithm or a level: %(names)s.")
        yield text % {"names": some(named)}


def in_shared_codes(blueprint: Blueprint) -> Iterator[str]:
    """An arm that stays keeps its code, so a code that comes or goes is one of the others."""
    if not (blueprint.study.double_blind and (fellows := list(joining.fellows(blueprint.study)))):
        return
    earlier = joining.conditions_in(fellows)
    names = {condition.name for condition in blueprint.conditions}
    named = sorted(name for name in names & earlier.keys() if not earlier[name].is_hidden)
    if named:
        text = _("These are unblinded in the series, so results will name them: %(names)s.")
        yield text % {"names": some(named, MOST_ALGORITHMS)}
    hidden = names - set(named)
    for other in reversed(fellows):
        theirs = {arm.name for arm in Blueprint(other).hidden_arms}
        if hidden & theirs and hidden != theirs:
            text = _(
                "“%(study)s”, in the same series, had other arms. Those that stay keep their "
                "codes, which can tell which is which."
            )
            yield text % {"study": other.slug}
            return
