import random
from collections.abc import Sequence

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.models import Place
from surveys.questions.base import Asked, Options, QuestionType, ShownList


class GradedScale(QuestionType):
    places = Place.values
    graded = describes_person = True
    style = "scale"

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        return list(zip(asked.points, asked.labels(language), strict=True))

    def simulate(self, asked: Asked, options: Options, rng: random.Random, level: float) -> int:
        level = (-level if asked.question.reversed else level) + rng.gauss(0, 0.55)
        value = round(asked.midpoint + level * (len(asked.points) - 1) / 4)
        return min(max(value, asked.points[0]), asked.points[-1])


class TwoEndedScale(GradedScale):
    """Numbered points between two opposites; the scale gives only the numbers."""

    def check(self, asked: Asked) -> None:
        if len(asked.codes) != 2:
            raise Refusal(_("A two-ended scale needs exactly two choices: its ends."))

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        labels = [f"{point:+}" if point > 0 > asked.points[0] else str(point) for point in asked.points]
        low, high = asked.choices(language)
        labels[0], labels[-1] = f"{labels[0]} {low}", f"{labels[-1]} {high}"
        return list(zip(asked.points, labels, strict=True))
