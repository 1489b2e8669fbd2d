"""Questions whose options are the lists themselves, or their items."""

import math
from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from surveys.design.questions.asked import Asked
from surveys.design.questions.base import Average, Options, QuestionType
from surveys.design.questions.choices import MultipleChoice
from surveys.design.shown_lists import ShownList
from surveys.models import Place
from surveys.models.answers import DONT_KNOW


class PickItems(MultipleChoice):
    """Stores the ranks of the picked items."""

    places = (Place.LIST,)
    average = Average.BEHAVIOUR
    per_list = needs_lists = True

    def check(self, asked: Asked) -> None:
        """The list supplies the choices."""

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        return [(rank, card.title) for shown in lists for rank, card in enumerate(shown.cards, 1)]

    def scores(self, asked: Asked, value: Any) -> dict[str, float]:
        return {"picks": len(value), "first pick": min(value, default=math.nan)}


class ChooseList(QuestionType):
    """One field, stored as chosen (1) or not (0) for each list."""

    places = (Place.LIST, Place.END)
    compares_lists = True
    chooses_list = True
    needs_lists = True

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        return [(number, shown.label) for number, shown in enumerate(lists, 1)]

    def gather(self, values: list[Any], lists: int) -> list[Any]:
        if values[0] in {None, DONT_KNOW}:
            return values * lists
        return [int(number == values[0]) for number in range(1, lists + 1)]


class RankLists(QuestionType):
    places = (Place.END,)
    compares_lists = True
    average = Average.RANK
    per_list = needs_lists = True
    style = "scale"

    def field(self, asked: Asked, options: Options) -> forms.Field:
        return forms.TypedChoiceField(
            choices=options, coerce=int, empty_value=None, widget=forms.RadioSelect
        )

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        return [(rank, str(rank)) for rank in range(1, len(lists) + 1)]

    def gather(self, values: list[Any], lists: int) -> list[Any]:
        if any(values) and set(values) != set(range(1, lists + 1)):
            raise forms.ValidationError(_("Give each list a different rank."))
        return values
