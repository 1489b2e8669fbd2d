"""Questions that are answered by a point on a scale. The point's number is stored."""

import random
from collections.abc import Sequence

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.texts import Text
from surveys.design.questions.asked import Asked
from surveys.design.questions.base import Average, QuestionType, as_number
from surveys.design.questions.fields import Options
from surveys.design.shown_lists import ShownList
from surveys.models import Place
from surveys.models.answers import Answer

# In a rehearsal: the noise in one answer, and the standard deviations from end to end of a scale.
ANSWER_SD = 0.55
SCALE_WIDTH = 4


def numbered(points: range, labels: Sequence[str]) -> Options:
    """Each point under its number, followed by its label if it has one."""
    starts_below_zero = points[0] < 0
    options: Options = []
    for point, label in zip(points, labels, strict=True):
        sign = "+" if starts_below_zero and point > 0 else ""
        options.append((point, f"{sign}{point} {label}".strip()))
    return options


def simulated_position(low: float, high: float, rng: random.Random, level: float) -> float:
    """Where between two ends someone with that feeling would answer."""
    level += rng.gauss(0, ANSWER_SD)
    position = (low + high) / 2 + level * (high - low) / SCALE_WIDTH
    return min(max(position, low), high)


class Points(QuestionType):
    """What the two kinds of scale share."""

    places = Place.values
    style = "scale"
    graded = True
    describes_person = True
    average = Average.MEAN

    def labels(self, asked: Asked, language: str) -> list[str]:
        """One for each point; it may be empty."""
        raise NotImplementedError

    def names(self, asked: Asked, language: str) -> Options:
        """A point that is shown with its number can be named by its label alone, too."""
        names = self.options(asked, language)
        for point, label in zip(asked.points, self.labels(asked, language), strict=True):
            if label:
                names.append((point, label))
        return names

    def scores(self, asked: Asked, value: Answer) -> dict[str, float]:
        point = as_number(value)
        if asked.question.reversed:
            return {"": asked.points[0] + asked.points[-1] - point}
        return {"": point}

    def leanings(self, asked: Asked) -> dict[object, float]:
        return {point: point - asked.midpoint for point in asked.points}

    def simulate(self, asked: Asked, options: Options, rng: random.Random, level: float) -> Answer:
        if asked.question.reversed:
            level = -level
        return round(simulated_position(asked.points[0], asked.points[-1], rng, level))


class GradedScale(Points):
    """The scale's points under their labels; with their numbers too, if a label is missing."""

    def own_texts(self, asked: Asked) -> list[Text]:
        texts = super().own_texts(asked)
        if asked.scale.pk:  # the bank's scales are not stored
            texts.append(asked.scale.labels)
        return texts

    def labels(self, asked: Asked, language: str) -> list[str]:
        return asked.labels(language)

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        labels = self.labels(asked, language)
        if all(labels):
            return list(zip(asked.points, labels, strict=True))
        return numbered(asked.points, labels)


class TwoEndedScale(Points):
    """Numbered points between two opposites; the scale gives only the numbers."""

    has_ends = True

    def check(self, asked: Asked) -> None:
        if len(asked.codes) != 2:
            raise Refusal(_("A two-ended scale needs exactly two choices: its ends."))

    def labels(self, asked: Asked, language: str) -> list[str]:
        low, high = asked.choices(language)
        between = [""] * (len(asked.points) - 2)
        return [low, *between, high]

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        return numbered(asked.points, self.labels(asked, language))
