import random
from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.design.questions.asked import Asked
from surveys.design.questions.base import Options, QuestionType
from surveys.design.shown_lists import ShownList
from surveys.models import Place
from surveys.models.answers import DONT_KNOW


class YesNo(QuestionType):
    places = Place.values
    describes_person = True
    style = "scale"

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        return [("no", _("No")), ("yes", _("Yes"))]

    def scores(self, asked: Asked, value: Any) -> dict[str, float]:
        return {"": value == "yes"}

    def leanings(self, asked: Asked) -> dict[object, float]:
        return {"no": -1, "yes": 1}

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

    def __init__(self, exclusive: Sequence[str], **options: Any) -> None:
        super().__init__(**options)
        self.exclusive = exclusive

    def clean(self, value: Any) -> Any:
        chosen = list(dict.fromkeys(super().clean(value)))
        alone = [choice for choice in chosen if choice in self.exclusive]
        if alone and len(chosen) > 1:
            label = dict(self.choices)[alone[0]]  # type: ignore[arg-type]
            raise forms.ValidationError(
                _("“%(choice)s” cannot be ticked with other answers.") % {"choice": label}
            )
        return DONT_KNOW if DONT_KNOW in chosen else chosen


class MultipleChoice(SingleChoice):
    describes_person = False

    def field(self, asked: Asked, options: Options) -> forms.Field:
        single: Any = super().field(asked, options)
        return Checkboxes(
            [DONT_KNOW, *asked.question.exclusive], choices=single.choices, coerce=single.coerce
        )

    def simulate(
        self, asked: Asked, options: Options, rng: random.Random, level: float
    ) -> list[Any]:
        ticked = [value for value, _label in options if rng.gauss(level / 2, 1) > 0.7]
        return [value for value in ticked if value not in asked.question.exclusive] or [
            rng.choice(options)[0]
        ]
