"""An answer in the person's own words."""

import random
from bisect import bisect

from django import forms

from blindtaste.core.texts import LinesField
from surveys.design.questions.asked import Asked
from surveys.design.questions.base import QuestionType
from surveys.design.questions.fields import Options, QuestionField
from surveys.models.answers import Answer

MOST_CHARACTERS = 10_000
# Nobody fills every box on a page to its limit. Chinese takes the most bytes for each character.
LONG_ANSWER = "字" * 500
SIMULATED = [
    "(simulated) Nothing here is for me.",
    "(simulated) I would skip most of it.",
    "(simulated) One or two look good.",
    "(simulated) I would try several of these.",
    "(simulated) Just what I was looking for.",
]
BETWEEN_SIMULATED = [-0.8, -0.2, 0.4, 1]  # levels of feeling


class TextBox(QuestionField, LinesField):
    pass


class FreeText(QuestionType):
    takes_dont_know = False
    style = "input"
    free_text = True

    def field(self, asked: Asked, options: Options) -> QuestionField:
        return TextBox(
            max_length=MOST_CHARACTERS,
            empty_value=None,
            strip=False,
            widget=forms.Textarea({"rows": 3}),
        )

    def fullest_entry(self, asked: Asked, options: Options) -> list[str]:
        return [LONG_ANSWER]

    def scores(self, asked: Asked, value: Answer) -> dict[str, float]:
        return {}

    def simulate(self, asked: Asked, options: Options, rng: random.Random, level: float) -> Answer:
        return SIMULATED[bisect(BETWEEN_SIMULATED, level)]
