import math
import random
from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.design.questions.asked import Asked
from surveys.design.questions.base import Average, Options, QuestionType

LARGEST = 1e12


def number_range(text: str) -> tuple[float, float]:
    """`18..65`, `18..`, `..65` or a single number."""
    low, dots, high = text.partition("..")
    try:
        return (
            (float(low or -math.inf), float(high or math.inf)) if dots else (float(low), float(low))
        )
    except ValueError:
        raise Refusal(
            _("“%(text)s” is not a number or a range such as 18..65.") % {"text": text}
        ) from None


class Number(QuestionType):
    describes_person = True
    continuous = True
    average = Average.MEAN
    style = "input"

    def check(self, asked: Asked) -> None:
        low, high = asked.question.minimum, asked.question.maximum
        if low is not None and high is not None and low > high:
            raise Refusal(_("The minimum is above the maximum."))

    def field(self, asked: Asked, options: Options) -> forms.Field:
        low, high = asked.question.minimum, asked.question.maximum
        return forms.FloatField(
            min_value=-LARGEST if low is None else low,
            max_value=LARGEST if high is None else high,
            # On a shared computer, the browser would suggest what the last person typed.
            widget=forms.NumberInput({"autocomplete": "off"}),
        )

    def simulate(self, asked: Asked, options: Options, rng: random.Random, level: float) -> float:
        low = asked.question.minimum or 0
        return round(
            rng.uniform(
                low, low + 100 if asked.question.maximum is None else asked.question.maximum
            )
        )

    def matches(self, value: Any, wanted: Sequence[str]) -> bool:
        return value is not None and any(
            low <= value <= high for low, high in map(number_range, wanted)
        )

    def id_of(self, asked: Asked, answer: str) -> str:
        number_range(answer)
        return answer

    def meaning(self, asked: Asked, answer: str) -> float:
        low, high = number_range(answer)
        return high if math.isinf(low) else low
