"""Lists as a participant sees them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.template.loader import render_to_string


@dataclass(frozen=True)
class Card:
    """One item. Its HTML is the same in every language, so a kept card is rendered only once."""

    title: str
    subtitle: str = ""
    categories: Sequence[str] = ()
    description: str = ""
    image: str = ""
    explanation: str = ""

    @cached_property
    def html(self) -> str:
        return render_to_string("surveys/participant/card.html", {"card": self})


@dataclass(frozen=True)
class ShownList:
    """All that a participant's template may know of a list. There is no algorithm in it."""

    label: str
    context: str
    cards: Sequence[Card]
    index: int = 0  # its place in an answer that has a value per list
