"""What a type of question declares: its settings, its form field and what its answers mean."""

import random
from collections.abc import Sequence
from enum import StrEnum
from urllib.parse import quote_plus

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.texts import Text
from surveys.design.questions.asked import Asked
from surveys.design.questions.fields import Options, QuestionField, Radios
from surveys.design.shown_lists import ShownList
from surveys.models import Place
from surveys.models.answers import DONT_KNOW, Answer


class Average(StrEnum):
    """What the mean of a type's scores is. It is the `kind` in the table of measures."""

    SHARE = "share"
    MEAN = "mean"
    RANK = "rank"
    BEHAVIOUR = "behaviour"


class QuestionType:
    """The defaults are those of a row of radio buttons, with one stored value."""

    # The settings that it takes.
    places: Sequence[str] = (Place.BEFORE, Place.LIST, Place.END)
    has_choices = False  # the researcher writes its answers, which can be shuffled
    takes_exclusive = False  # some of them can be made to go with no other
    has_ends = False  # its `choices` are the labels of its two ends
    takes_dont_know = True
    takes_limits = False  # a minimum and a maximum
    takes_step = False

    # How it is shown.
    has_fields = True  # without any, it is a page of text that has no answer
    style = "options"  # "options" in a column, a "scale" in a row, or an "input" to type in
    needs_lists = False  # its options come from the lists, and it stores an answer for each
    per_list = False  # one field for each list on the page
    offers_items = False  # such a field offers the items of its own list

    # What its answers mean.
    graded = False  # so it can belong to a construct
    describes_person = False  # asked before the lists, its answer becomes an attribute
    compares_lists = False  # so it needs at least two
    chooses_list = False  # one of the lists wins
    continuous = False  # it has no categories until it is cut into bands
    free_text = False  # it could name the items, and so give an arm away
    average = Average.SHARE

    # Settings

    def check(self, asked: Asked) -> None:
        """Refuses settings that this type cannot work with."""

    def own_texts(self, asked: Asked) -> list[Text]:
        """What participants read of the researcher's own words."""
        return [asked.wording, asked.question.choices]

    def names(self, asked: Asked, language: str) -> Options:
        """What a researcher may call each answer."""
        return self.options(asked, language)

    def meaning(self, asked: Asked, answer: str) -> Answer:
        """The stored value that a researcher means by an id, or by a label in any language."""
        options = self.options(asked, asked.main_language)
        names = [(value, str(value)) for value, _label in options]
        languages = [
            asked.main_language,
            *asked.question.choices,
            *asked.scale.labels,
            *dict(settings.LANGUAGES),
        ]
        for language in dict.fromkeys(languages):
            with translation.override(language):
                names += self.names(asked, language)
        for spelling in (str, loosely):  # an exact match comes first
            for value, name in names:
                if spelling(answer) == spelling(name):
                    return value
        text = _("“%(answer)s” is not an answer to “%(code)s”.")
        raise Refusal(text % {"answer": answer, "code": asked.code})

    def id_of(self, asked: Asked, answer: str) -> str:
        """What a setting holds for an answer that a researcher names."""
        return str(self.meaning(asked, answer))

    def matches(self, value: Answer, wanted: Sequence[str]) -> bool:
        """Whether a stored answer is among these ids."""
        parts = value if isinstance(value, list) else [value]
        return any(str(part) in wanted for part in parts if part is not None)

    # The page

    def options(self, asked: Asked, language: str, lists: Sequence[ShownList] = ()) -> Options:
        return []

    def field(self, asked: Asked, options: Options) -> QuestionField:
        return Radios(with_dont_know(asked, options))

    def fullest_entry(self, asked: Asked, options: Options) -> list[str]:
        """The most that a browser sends for one field: a text for each value."""
        values = [str(value) for value, _label in with_dont_know(asked, options)]
        return [max(values, key=lambda value: len(quote_plus(value)), default="")]

    def gather(self, values: list[Answer], lists: int) -> Answer:
        """The stored answer from the values of the question's fields."""
        return values if self.per_list else values[0]

    # Analysis and exports. These take an answer about one list or item, and never a missing one.

    def scores(self, asked: Asked, value: Answer) -> dict[str, float]:
        """The answer as numbers to average: one under "", or one per category."""
        return {"": as_number(value)}

    def leanings(self, asked: Asked) -> dict[object, float]:
        """How far each answer is towards yes (above 0) or no; empty if the answers do not lean."""
        return {}

    def cell(self, value: Answer) -> Answer:
        return joined(value) if isinstance(value, list) else value

    # Rehearsals

    def simulate(self, asked: Asked, options: Options, rng: random.Random, level: float) -> Answer:
        """A field's value from someone whose feeling stands at `level`, in standard deviations."""
        value, _label = rng.choice(options)
        return value

    def simulate_accepted(self, asked: Asked, accepted: str) -> Answer:
        """The stored answer of someone who gives this accepted one."""
        return self.meaning(asked, accepted)

    def simulate_comparison(self, ranks: Sequence[int]) -> list[Answer]:
        """If it `compares_lists`: the fields' values from someone who ranks the lists so."""
        raise NotImplementedError


def with_dont_know(asked: Asked, options: Options) -> Options:
    if asked.question.dont_know:
        return [*options, (DONT_KNOW, _("Don't know"))]
    return options


def loosely(name: str) -> str:
    """Without its case, or the plus sign of a scale's point."""
    return name.casefold().removeprefix("+")


def as_number(value: Answer) -> float:
    assert value is not None
    assert not isinstance(value, (str, list))
    return value


def joined(choices: Sequence[object]) -> str:
    """For one cell of an export.

    A backslash marks a bar, or a backslash, that is part of a choice.
    """
    escaped = [str(choice).replace("\\", "\\\\").replace("|", "\\|") for choice in choices]
    return "|".join(escaped)
