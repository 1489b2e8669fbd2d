"""A number that the person gives by moving a slider.

A browser sends a value for a slider that nobody has touched. So each starts just off the middle,
between two steps, and that position is no answer. It can stand there only because the input has no
step of its own: the server rounds to the step, and so does `slider.js` from the first touch.
"""

import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.design.questions.asked import Asked
from surveys.design.questions.fields import Options, QuestionField
from surveys.design.questions.number import Number, NumberBox
from surveys.design.questions.scales import simulated_position
from surveys.design.shown_lists import ShownList
from surveys.models import Place, Question
from surveys.models.answers import Answer

USUAL_SPAN = 100
# Within these limits, the starting position has no more digits than a browser keeps.
FURTHEST_END = 1_000_000
SMALLEST_STEP = 0.001
DECIMALS = 8
# Both in steps.
START_OFFSET = 0.0123
TOLERANCE = 0.00001

CLEARED = ""  # what the box that leaves a slider unanswered sends, under the slider's name


def plain(number: float) -> str:
    return f"{number:.15g}"


@dataclass(frozen=True)
class Track:
    low: float
    high: float
    step: float

    @classmethod
    def of(cls, question: Question) -> "Track":
        low = question.minimum or 0
        high = USUAL_SPAN if question.maximum is None else question.maximum
        return cls(low, high, 1 if question.step is None else question.step)

    @property
    def start(self) -> float:
        middle = (self.low + self.high) / 2
        return round(middle + START_OFFSET * self.step, DECIMALS)

    def is_at(self, number: float, position: float) -> bool:
        return abs(number - position) < TOLERANCE * self.step

    def nearest_step(self, number: float) -> float:
        steps = round((number - self.low) / self.step)
        return float(round(self.low + steps * self.step, DECIMALS))


class RangeInput(forms.Widget):
    template_name = "surveys/participant/slider.html"

    def __init__(self, track: Track, ends: Sequence[str], optional: bool) -> None:
        super().__init__()
        self.optional = optional
        self.track = track
        self.ends = ends

    def use_required_attribute(self, initial: object) -> bool:
        return False  # a range input has none

    def value_from_datadict(self, data: Mapping[str, Any], files: object, name: str) -> str | None:
        assert isinstance(data, MultiValueDict)
        sent = data.getlist(name)
        if not sent or CLEARED in sent:
            return None
        with suppress(ValueError):  # the field refuses what is no number
            if self.track.is_at(float(sent[0]), self.track.start):
                return None
        return sent[0]

    def get_context(self, name: str, value: object, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = super().get_context(name, value, attrs)
        track = self.track
        context["slider"] = {
            "low": plain(track.low),
            "high": plain(track.high),
            "step": plain(track.step),
            "start": plain(track.start),
            "ends": self.ends,
            "optional": self.optional,
        }
        return context


class SliderField(NumberBox):
    def __init__(self, track: Track, widget: RangeInput) -> None:
        super().__init__(min_value=track.low, max_value=track.high, widget=widget)
        self.track = track

    def clean(self, value: object) -> Answer:
        number = super().clean(value)
        return None if number is None else self.track.nearest_step(number)


class Slider(Number):
    places = Place.values
    has_ends = True
    takes_step = True

    def check(self, asked: Asked) -> None:
        track = Track.of(asked.question)
        if not -FURTHEST_END <= track.low < track.high <= FURTHEST_END:
            text = _("A slider's minimum must be below its maximum, and both within ±1,000,000.")
            raise Refusal(text)
        fits = SMALLEST_STEP <= track.step <= track.high - track.low + TOLERANCE * track.step
        if not (fits and track.is_at(track.nearest_step(track.high), track.high)):
            text = _("A slider's step must be at least 0.001, and lead from minimum to maximum.")
            raise Refusal(text)
        if len(asked.codes) not in {0, 2}:
            raise Refusal(_("A slider takes two choices, the labels of its ends, or none."))

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        """Its two ends, if they have labels. About a pair, they are by default its lists."""
        labels = asked.choices(language)
        if not labels and asked.question.place == Place.LIST and len(lists) == 2:
            labels = [shown.label for shown in lists]
        if not labels:
            return []
        track = Track.of(asked.question)
        return list(zip([plain(track.low), plain(track.high)], labels, strict=True))

    def field(self, asked: Asked, options: Options) -> QuestionField:
        track = Track.of(asked.question)
        ends = [label for _end, label in options]
        return SliderField(track, RangeInput(track, ends, optional=not asked.question.required))

    def fullest_entry(self, asked: Asked, options: Options) -> list[str]:
        position = plain(-FURTHEST_END / 3)
        return [position] if asked.question.required else [position, CLEARED]

    def simulate(self, asked: Asked, options: Options, rng: random.Random, level: float) -> Answer:
        track = Track.of(asked.question)
        return track.nearest_step(simulated_position(track.low, track.high, rng, level))
