import random
from typing import Any

from django import forms

from blindtaste.core.texts import LinesField
from surveys.design.questions.asked import Asked
from surveys.design.questions.base import Options, QuestionType


class FreeText(QuestionType):
    free_text = True
    style = "input"

    def field(self, asked: Asked, options: Options) -> forms.Field:
        return LinesField(
            max_length=10_000, empty_value=None, strip=False, widget=forms.Textarea({"rows": 3})
        )

    def scores(self, asked: Asked, value: Any) -> dict[str, float]:
        return {}

    def simulate(self, asked: Asked, options: Options, rng: random.Random, level: float) -> str:
        return "(simulated)"
