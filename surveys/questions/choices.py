import random
from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.models import Place
from surveys.questions.base import DONT_KNOW, Asked, Options, QuestionType, ShownList


class YesNo(QuestionType):
    places = Place.values
    describes_person = True
    style = "scale"

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        return [("no", _("No")), ("yes", _("Yes"))]

    def scores(self, asked: Asked, value: Any) -> dict[str, float]:
        return {"": value == "yes"}

    def simulate(self, asked: Asked, options: Options, rng: random.Random, level: float) -> str:
        return "yes" if rng.gauss(level, 1) > 0 else "no"


class SingleChoice(QuestionType):
    places: Sequence[str] = Place.values
    describes_person = True

    def check(self, asked: Asked) -> None:
        if len(set(asked.codes) - {DONT_KNOW}) < max(len(asked.codes), 2):
            raise Refusal(_("Give at least two choices, all different."))

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        return list(zip(asked.codes, asked.choices(language), strict=True))

    def scores(self, asked: Asked, value: Any) -> dict[str, float]:
        chosen = value if isinstance(value, list) else [value]
        return {code: code in chosen for code in asked.codes}


class Checkboxes(forms.TypedMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def clean(self, value: Any) -> Any:
        chosen = list(dict.fromkeys(super().clean(value)))
        if DONT_KNOW in chosen and len(chosen) > 1:
            raise forms.ValidationError(_("Choose either answers or “Don't know”."))
        return DONT_KNOW if DONT_KNOW in chosen else chosen


class MultipleChoice(SingleChoice):
    describes_person = False

    def field(self, asked: Asked, options: Options) -> forms.Field:
        single: Any = super().field(asked, options)
        return Checkboxes(choices=single.choices, coerce=single.coerce)

    def simulate(self, asked: Asked, options: Options, rng: random.Random, level: float) -> list[Any]:
        return [value for value, _label in options if rng.gauss(level / 2, 1) > 0.7] or [rng.choice(options)[0]]
