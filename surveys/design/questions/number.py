"""A number that the person types. Settings name its answers by ranges, such as `18..65`."""

import math
import random
from collections.abc import Sequence

from django import forms
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.design.questions.asked import Asked
from surveys.design.questions.base import Average, QuestionType, as_number
from surveys.design.questions.fields import Options, QuestionField
from surveys.models.answers import Answer

LARGEST = 1e12
SIMULATED_SPAN = 100  # of the answers, where a question has no maximum


def number_range(text: str) -> tuple[float, float]:
    """`18..65`, `18..`, `..65` or a single number."""
    low, dots, high = text.partition("..")
    try:
        if not dots:
            return float(text), float(text)
        return float(low or -math.inf), float(high or math.inf)
    except ValueError:
        message = _("“%(text)s” is not a number or a range such as 18..65.")
        raise Refusal(message % {"text": text}) from None


class NumberBox(QuestionField, forms.FloatField):
    pass


class Number(QuestionType):
    takes_dont_know = False
    takes_limits = True
    style = "input"
    describes_person = True
    continuous = True
    average = Average.MEAN

    def check(self, asked: Asked) -> None:
        low, high = asked.question.minimum, asked.question.maximum
        if low is not None and high is not None and low > high:
            raise Refusal(_("The minimum is above the maximum."))

    def meaning(self, asked: Asked, answer: str) -> Answer:
        """A number that lies in the range."""
        low, high = number_range(answer)
        return high if math.isinf(low) else low

    def id_of(self, asked: Asked, answer: str) -> str:
        number_range(answer)  # refuses what is no range
        return answer

    def matches(self, value: Answer, wanted: Sequence[str]) -> bool:
        if value is None:
            return False
        number = as_number(value)
        return any(low <= number <= high for low, high in map(number_range, wanted))

    def field(self, asked: Asked, options: Options) -> QuestionField:
        low, high = asked.question.minimum, asked.question.maximum
        return NumberBox(
            min_value=-LARGEST if low is None else low,
            max_value=LARGEST if high is None else high,
            # On a shared computer, the browser would suggest what the last person typed.
            widget=forms.NumberInput({"autocomplete": "off"}),
        )

    def fullest_entry(self, asked: Asked, options: Options) -> list[str]:
        return [str(-LARGEST)]

    def simulate(self, asked: Asked, options: Options, rng: random.Random, level: float) -> Answer:
        low = asked.question.minimum or 0
        high = asked.question.maximum
        if high is None:
            high = low + SIMULATED_SPAN
        return round(rng.uniform(low, high))
