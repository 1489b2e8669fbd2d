"""Questions whose options are the lists themselves, or their items."""

import math
from collections.abc import Sequence

from django import forms
from django.utils.translation import gettext as _

from surveys.design.questions.asked import Asked
from surveys.design.questions.base import Average, QuestionType, as_number, with_dont_know
from surveys.design.questions.choices import MultipleChoice
from surveys.design.questions.fields import Checkboxes, Options, QuestionField, Radios
from surveys.design.shown_lists import ShownList
from surveys.models import Place
from surveys.models.answers import DONT_KNOW, Answer

NO_ITEM = "none"


class ItemBoxes(Checkboxes):
    """“None of these” gives no ranks, and ticking nothing gives no answer."""

    def clean(self, value: object) -> Answer:
        ticked = super().clean(value)
        if ticked == [NO_ITEM]:
            return []
        return ticked or None


class PickItems(MultipleChoice):
    """Stores the ranks of the picked items."""

    places = (Place.LIST,)
    has_choices = False
    takes_exclusive = False
    needs_lists = True
    per_list = True
    offers_items = True
    average = Average.BEHAVIOUR

    def check(self, asked: Asked) -> None:
        """The list supplies the choices."""

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        return [
            (rank, shown.cards[rank - 1].title)
            for shown in lists
            for rank in shown.once_each(shown.ranks)
        ]

    def field(self, asked: Asked, options: Options) -> QuestionField:
        if asked.question.blank_means_none:
            return super().field(asked, options)
        with_none = [*options, (NO_ITEM, _("None of these"))]
        return ItemBoxes(with_dont_know(asked, with_none), exclusive=[NO_ITEM])

    def fullest_entry(self, asked: Asked, options: Options) -> list[str]:
        return [*super().fullest_entry(asked, options), NO_ITEM]

    def cell(self, value: Answer) -> Answer:
        return super().cell(value) or NO_ITEM

    def scores(self, asked: Asked, value: Answer) -> dict[str, float]:
        assert isinstance(value, list)
        ranks = [as_number(rank) for rank in value]
        return {"picks": len(ranks), "first pick": min(ranks, default=math.nan)}


class ChooseList(QuestionType):
    """One field, stored as chosen (1) or not (0) for each list."""

    places = (Place.LIST, Place.END)
    needs_lists = True
    compares_lists = True
    chooses_list = True

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        return [(number, shown.label) for number, shown in enumerate(lists, 1)]

    def gather(self, values: list[Answer], lists: int) -> Answer:
        chosen = values[0]
        if chosen in (None, DONT_KNOW):
            return [chosen] * lists
        return [1 if number == chosen else 0 for number in range(1, lists + 1)]

    def simulate_comparison(self, ranks: Sequence[int]) -> list[Answer]:
        return [ranks.index(1) + 1]


class RankLists(QuestionType):
    """A field for each list, with 1 for the best."""

    places = (Place.END,)
    takes_dont_know = False
    style = "scale"
    needs_lists = True
    per_list = True
    compares_lists = True
    average = Average.RANK

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        return [(rank, str(rank)) for rank in range(1, len(lists) + 1)]

    def field(self, asked: Asked, options: Options) -> QuestionField:
        return Radios(options)

    def gather(self, values: list[Answer], lists: int) -> Answer:
        """An optional ranking may be left out, but only as a whole."""
        if any(values) and set(values) != set(range(1, lists + 1)):
            raise forms.ValidationError(_("Give each list a different rank."))
        return values

    def simulate_comparison(self, ranks: Sequence[int]) -> list[Answer]:
        return list(ranks)
