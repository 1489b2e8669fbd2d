"""Lists as a participant sees them."""

import hashlib
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from blindtaste.core.texts import Text
from surveys.design.presentation import Limits
from surveys.models import Layout

HUES = 8  # of drawn covers, in lists.css
LONGEST_UNFOLDED = 140  # characters of a description
LEAD_LENGTH = 70  # of what stays in view when it is folded
HANDLE_LENGTH = 16
LONGEST_ROW_BESIDE = 5  # cards that fit beside the questions


def handle_of(key: str) -> str:
    """Names an item in an address, whatever characters its key has."""
    return hashlib.sha256(key.encode()).hexdigest()[:HANDLE_LENGTH]


class Field(NamedTuple):
    """A catalogue column that `show` names."""

    column: str  # as `show` spells it
    value: str

    @property
    def label(self) -> str:
        words = self.column.replace("_", " ")
        return words[:1].upper() + words[1:]


@dataclass(frozen=True)
class Card:
    """One item. Media and the link are addresses that a browser can use, or empty.

    Its HTML is made once, in the language that is active then.
    """

    title: str
    subtitle: str = ""
    categories: Sequence[str] = ()
    description: str = ""
    image: str = ""
    audio: str = ""
    video: str = ""
    link: str = ""
    has_text: bool = False  # a full text to open
    badges: Sequence[str] = ()
    fields: Sequence[Field] = ()
    explanation: str = ""
    key: str = ""  # the item's. It tells that two cards show one item, and is never on a page.

    @property
    def handle(self) -> str:
        return handle_of(self.key)

    @property
    def folds(self) -> bool:
        return len(self.description) > LONGEST_UNFOLDED

    @property
    def lead(self) -> str:
        """The start of the description, up to a space if it has one."""
        start = self.description[:LEAD_LENGTH]
        whole_words = start.rpartition(" ")[0]
        if len(whole_words) > LEAD_LENGTH / 2:
            start = whole_words
        return start.rstrip(",;:.，；：。、") + "…"

    @cached_property
    def face(self) -> SafeString:
        hue = zlib.crc32(self.title.encode()) % HUES
        return drawn("face", {"card": self, "hue": str(hue)})

    @cached_property
    def controls(self) -> SafeString:
        has_any = self.folds or self.audio or self.video or self.has_text or self.link
        return drawn("controls", {"card": self}) if has_any else mark_safe("")

    @cached_property
    def html(self) -> SafeString:
        """For a box of class "card", where there is nothing to tick."""
        return mark_safe(f'<div class="face">{self.face}</div>{self.controls}')


def drawn(part: str, context: dict[str, object]) -> SafeString:
    """Without the template's indentation, of which a hundred cards would have 20 KB."""
    html = render_to_string(f"surveys/participant/card/{part}.html", context)
    return mark_safe(" ".join(line.strip() for line in html.split("\n") if line.strip()))


class Ranked(NamedTuple):
    rank: int  # in its list, from 1
    card: Card


class Row(NamedTuple):
    label: str
    entries: list[Ranked]

    @property
    def plain_html(self) -> SafeString:
        """Where nothing is ticked or marked. A template's loop would cost a tenth of the page."""
        return mark_safe(
            "".join(f'<li class="card">{card.html}</li>' for _rank, card in self.entries)
        )


@dataclass(frozen=True)
class ShownList:
    """All that a participant's template may know of a list. There is no algorithm in it."""

    label: str
    context: str
    cards: Sequence[Card]  # none, if the person used a system of the researcher's own instead
    index: int = 0  # its place in an answer that has a value per list
    layout: str = Layout.LIST
    row_labels: Sequence[str] = ()  # one for each card, or none at all
    is_explained: bool = True  # whether its condition shows explanations, if it has any
    choose: Limits | None = None
    instructions: Text | None = None  # in place of the study's
    chosen: Sequence[int] = ()  # the ranks that the person has chosen

    @property
    def ranks(self) -> range:
        return range(1, len(self.cards) + 1)

    def item_at(self, rank: int) -> str:
        """What tells the item from others, on this page."""
        return self.cards[rank - 1].key or f"{self.index}-{rank}"

    def once_each(self, ranks: Iterable[int]) -> list[int]:
        """The first of these ranks for each item, since an item may stand in several rows."""
        first_ranks: dict[str, int] = {}
        for rank in ranks:
            first_ranks.setdefault(self.item_at(rank), rank)
        return list(first_ranks.values())

    @cached_property
    def rows(self) -> list[Row]:
        """A list without labels is one row."""
        entries = [Ranked(rank, card) for rank, card in enumerate(self.cards, 1)]
        if not self.row_labels:
            return [Row("", entries)]
        by_label = groupby(entries, key=lambda entry: self.row_labels[entry.rank - 1])
        return [Row(label, list(in_row)) for label, in_row in by_label]

    @property
    def needs_the_width(self) -> bool:
        is_long = any(len(row.entries) > LONGEST_ROW_BESIDE for row in self.rows)
        return self.layout == Layout.ROWS and is_long


def arrangement(lists: Sequence[ShownList]) -> str:
    """Where a wide screen has these lists, beside the questions or above: a class of lists.css."""
    layouts = {shown.layout for shown in lists}
    if len(lists) == 1 and not lists[0].needs_the_width:
        return f"beside beside-{lists[0].layout}"
    if len(lists) == 2 and layouts == {Layout.LIST}:
        return "beside beside-pair"
    return "above"
