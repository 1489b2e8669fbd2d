"""A person's choice among the cards of one page."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from urllib.parse import urlencode

from django.utils.translation import gettext as _

from surveys.design.presentation import Limits
from surveys.design.shown_lists import ShownList
from surveys.models.answers import CHOSEN_CODE, Answer, Answers

FIELD = "chosen"


def value_of(shown: ShownList, rank: int) -> str:
    """As `lists.html` writes it."""
    return f"{shown.index}-{rank}"


class Choice:
    """Of two lists side by side, the limits hold for both together. An item counts once."""

    def __init__(self, lists: Sequence[ShownList], sent: Collection[str]) -> None:
        """Of what was `sent`, whatever names no card is passed over."""
        self.lists = [with_ticks(shown, set(sent)) for shown in lists]
        self.count = len({shown.item_at(rank) for shown in self.lists for rank in shown.chosen})
        limits = lists[0].choose
        assert limits
        offered = len({shown.item_at(rank) for shown in lists for rank in shown.ranks})
        self.limits = Limits(min(limits.least, offered), min(limits.most, offered))

    @property
    def input_type(self) -> str:
        return "radio" if self.limits.most == 1 else "checkbox"

    @property
    def offers_none(self) -> bool:
        """A radio button cannot be unticked."""
        return self.limits == Limits(0, 1)

    @property
    def request(self) -> str:
        least, most = self.limits
        if least == most:
            return _("Choose %(count)s.") % {"count": most}
        if not least:
            return _("Choose up to %(count)s.") % {"count": most}
        return _("Choose %(least)s to %(most)s.") % {"least": least, "most": most}

    @property
    def problem(self) -> str:
        """Empty if the choice is within its limits."""
        least, most = self.limits
        if self.count < least:
            return _("Please choose %(missing)s more.") % {"missing": least - self.count}
        if self.count > most:
            return _("Please choose %(excess)s fewer.") % {"excess": self.count - most}
        return ""

    def entries(self) -> str:
        """The ticks, URL-encoded."""
        values = [value_of(shown, rank) for shown in self.lists for rank in shown.chosen]
        return urlencode({FIELD: values}, doseq=True)

    def answers(self) -> Answers:
        by_list: list[Answer] = [list(shown.chosen) for shown in self.lists]
        return {CHOSEN_CODE: by_list}


def with_ticks(shown: ShownList, sent: Collection[str]) -> ShownList:
    ticked = [rank for rank in shown.ranks if value_of(shown, rank) in sent]
    return replace(shown, chosen=shown.once_each(ticked))
