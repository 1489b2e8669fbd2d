"""Questions whose answers are categories."""

import random
from collections.abc import Sequence

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.design.questions.asked import Asked
from surveys.design.questions.base import QuestionType, with_dont_know
from surveys.design.questions.fields import Checkboxes, Options, QuestionField
from surveys.design.shown_lists import ShownList
from surveys.models import Place
from surveys.models.answers import DONT_KNOW, Answer

# In standard deviations. A simulated person with no feeling either way ticks one box in four.
TICK_THRESHOLD = 0.7


class YesNo(QuestionType):
    places = Place.values
    style = "scale"
    describes_person = True

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        return [("no", _("No")), ("yes", _("Yes"))]

    def scores(self, asked: Asked, value: Answer) -> dict[str, float]:
        return {"": value == "yes"}

    def leanings(self, asked: Asked) -> dict[object, float]:
        return {"no": -1, "yes": 1}

    def simulate(self, asked: Asked, options: Options, rng: random.Random, level: float) -> Answer:
        return "yes" if rng.gauss(level, 1) > 0 else "no"


class SingleChoice(QuestionType):
    places: Sequence[str] = Place.values
    has_choices = True
    describes_person = True

    def check(self, asked: Asked) -> None:
        usable = set(asked.codes) - {DONT_KNOW}
        if len(usable) < 2 or len(usable) < len(asked.codes):
            raise Refusal(_("Give at least two choices, all different."))

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        return list(zip(asked.codes, asked.choices(language), strict=True))

    def scores(self, asked: Asked, value: Answer) -> dict[str, float]:
        chosen = value if isinstance(value, list) else [value]
        return {code: code in chosen for code in asked.codes}


class MultipleChoice(SingleChoice):
    takes_exclusive = True
    describes_person = False

    def field(self, asked: Asked, options: Options) -> QuestionField:
        return Checkboxes(with_dont_know(asked, options), asked.question.exclusive)

    def fullest_entry(self, asked: Asked, options: Options) -> list[str]:
        together = [
            str(value) for value, _label in options if value not in asked.question.exclusive
        ]
        return together or super().fullest_entry(asked, options)

    def simulate(self, asked: Asked, options: Options, rng: random.Random, level: float) -> Answer:
        ticked: list[Answer] = []
        for value, _label in options:
            appeal = rng.gauss(level / 2, 1)
            if appeal > TICK_THRESHOLD and value not in asked.question.exclusive:
                ticked.append(value)
        return ticked or [super().simulate(asked, options, rng, level)]

    def simulate_accepted(self, asked: Asked, accepted: str) -> Answer:
        return [self.meaning(asked, accepted)]
