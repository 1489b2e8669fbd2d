"""What a question type declares: where it may be asked, its form field, and what its answers mean
in tables.
"""

import random
from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from django import forms
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.design.questions.asked import Asked
from surveys.design.shown_lists import ShownList
from surveys.models import Place
from surveys.models.answers import DONT_KNOW

Options = list[tuple[Any, str]]


def joined(choices: Sequence[Any]) -> str:
    """For one cell of an export.

    A backslash marks a bar, or a backslash, that is part of a choice.
    """
    return "|".join(str(choice).replace("\\", "\\\\").replace("|", "\\|") for choice in choices)


class Average(StrEnum):
    """What the mean of a type's scores is. It is the `kind` in the table of measures."""

    SHARE = "share"
    MEAN = "mean"
    RANK = "rank"
    BEHAVIOUR = "behaviour"


class QuestionType:
    places: Sequence[str] = (Place.BEFORE, Place.LIST, Place.END)
    graded = False
    per_list = False  # one field for each list on the page
    needs_lists = False
    describes_person = False  # asked before the lists, its answer becomes an attribute
    compares_lists = False  # so it needs at least two
    chooses_list = False  # one of the lists wins
    continuous = False  # it has no categories until it is cut into bands
    free_text = False  # it could name the items, and so give an arm away
    average = Average.SHARE
    style = "options"

    def check(self, asked: Asked) -> None:
        """Refuses settings that this type cannot work with."""

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        return []

    def names(self, asked: Asked, language: str) -> Options:
        """What a researcher may call each answer."""
        return self.options(asked, language)

    def field(self, asked: Asked, options: Options) -> forms.Field:
        if asked.question.dont_know:
            options = [*options, (DONT_KNOW, _("Don't know"))]
        values = {str(value): value for value, _label in options}
        return forms.TypedChoiceField(
            choices=options, coerce=values.get, empty_value=None, widget=forms.RadioSelect
        )

    def gather(self, values: list[Any], lists: int) -> Any:
        """The stored answer from the values of the question's fields."""
        return values if self.per_list else values[0]

    def scores(self, asked: Asked, value: Any) -> dict[str, float]:
        """The answer as numbers to average: one under "", or one per category."""
        return {"": value}

    def leanings(self, asked: Asked) -> dict[object, float]:
        """How far each answer is towards yes (above 0) or no; empty if the answers do not lean."""
        return {}

    def cell(self, value: Any) -> Any:
        return joined(value) if isinstance(value, list) else value

    def simulate(self, asked: Asked, options: Options, rng: random.Random, level: float) -> Any:
        """An answer from someone whose feeling stands at `level`, in standard deviations."""
        return rng.choice(options)[0]

    def matches(self, value: Any, wanted: Sequence[str]) -> bool:
        """Whether a stored answer is among these ids."""
        given = value if isinstance(value, list) else [value]
        return any(str(one) in wanted for one in given if one is not None)

    def id_of(self, asked: Asked, answer: str) -> str:
        return str(self.meaning(asked, answer))

    def meaning(self, asked: Asked, answer: str) -> Any:
        """The stored value that a researcher means by an id, or by a label in any language."""
        names = [(value, str(value)) for value, _label in self.options(asked, asked.main_language)]
        languages = [
            asked.main_language,
            *asked.question.choices,
            *asked.scale.labels,
            *dict(settings.LANGUAGES),
        ]
        for language in dict.fromkeys(languages):
            with translation.override(language):
                names += self.names(asked, language)
        for spelling in (str, loosely):
            for value, name in names:
                if spelling(answer) == spelling(name):
                    return value
        raise Refusal(
            _("“%(answer)s” is not an answer to “%(code)s”.")
            % {"answer": answer, "code": asked.code}
        )


def loosely(name: str) -> str:
    return name.casefold().removeprefix("+")
