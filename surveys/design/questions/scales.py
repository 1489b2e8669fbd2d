import random
from collections.abc import Sequence

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.design.questions.asked import Asked
from surveys.design.questions.base import Average, Options, QuestionType
from surveys.design.shown_lists import ShownList
from surveys.models import Place


def numbered(points: range, labels: Sequence[str]) -> Options:
    """Each point under its number, followed by its label if it has one."""
    numbers = [f"{point:+}" if point > 0 > points[0] else str(point) for point in points]
    return [
        (point, f"{number} {label}".strip())
        for point, number, label in zip(points, numbers, labels, strict=True)
    ]


class GradedScale(QuestionType):
    places = Place.values
    graded = describes_person = True
    average = Average.MEAN
    style = "scale"

    def labels(self, asked: Asked, language: str) -> list[str]:
        return asked.labels(language)

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        labels = self.labels(asked, language)
        return (
            list(zip(asked.points, labels, strict=True))
            if all(labels)
            else numbered(asked.points, labels)
        )

    def names(self, asked: Asked, language: str) -> Options:
        labelled = zip(asked.points, self.labels(asked, language), strict=True)
        return self.options(asked, language) + [
            (point, label) for point, label in labelled if label
        ]

    def scores(self, asked: Asked, value: int) -> dict[str, float]:
        if asked.question.reversed:
            return {"": asked.points[0] + asked.points[-1] - value}
        return {"": value}

    def leanings(self, asked: Asked) -> dict[object, float]:
        return {point: point - asked.midpoint for point in asked.points}

    def simulate(self, asked: Asked, options: Options, rng: random.Random, level: float) -> int:
        level = (-level if asked.question.reversed else level) + rng.gauss(0, 0.55)
        value = round(asked.midpoint + level * (len(asked.points) - 1) / 4)
        return min(max(value, asked.points[0]), asked.points[-1])


class TwoEndedScale(GradedScale):
    """Numbered points between two opposites; the scale gives only the numbers."""

    def check(self, asked: Asked) -> None:
        if len(asked.codes) != 2:
            raise Refusal(_("A two-ended scale needs exactly two choices: its ends."))

    def labels(self, asked: Asked, language: str) -> list[str]:
        low, high = asked.choices(language)
        return [low, *[""] * (len(asked.points) - 2), high]

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        return numbered(asked.points, self.labels(asked, language))
