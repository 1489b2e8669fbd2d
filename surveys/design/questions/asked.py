"""A question as one study asks it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from django.utils.safestring import SafeString

from blindtaste.core.texts import Text, lines, lines_with_gaps, pick
from surveys.design.wording import markdown
from surveys.models import Place, Question, Scale

if TYPE_CHECKING:
    from surveys.design.questions.base import QuestionType

PERSON_PLACES = (Place.BEFORE, Place.END)  # where a construct is about the person
CHOSEN = "{chosen}"  # in a question's text, it stands for the titles that the person chose


def names_chosen(text: Text) -> bool:
    return any(CHOSEN in version for version in text.values())


@dataclass(frozen=True, eq=False)
class Asked:
    """A question with its scale and wording settled."""

    question: Question
    type: "QuestionType"
    name: str  # in the form; the code would tell people what is measured, or that this is a check
    scale: Scale
    wording: Text
    main_language: str
    fill: Callable[[Text, str], str]  # gives a text in a language, with the kind of item named
    about: str  # a `Question.About`, or empty

    @property
    def code(self) -> str:
        return self.question.code

    @property
    def about_choice(self) -> bool:
        """Whether it makes sense only to someone who was asked to choose."""
        return bool(self.about)

    @property
    def needs_chosen(self) -> bool:
        """Whether they must also have chosen something."""
        return self.about == Question.About.CHOSEN

    def text(self, language: str) -> str:
        return self.fill(self.wording, language)

    def html(self, language: str) -> SafeString:
        """Of a page of text."""
        return markdown(self.text(language))

    def labels(self, language: str) -> list[str]:
        """One for each point of the scale; it may be empty."""
        return lines_with_gaps(self.fill(self.scale.labels, language))

    def choices(self, language: str) -> list[str]:
        return lines(self.fill(self.question.choices, language))

    @cached_property
    def points(self) -> range:
        labels = lines_with_gaps(pick(self.scale.labels))
        return range(self.scale.start, self.scale.start + len(labels))

    @property
    def midpoint(self) -> float:
        return (self.points[0] + self.points[-1]) / 2

    @cached_property
    def codes(self) -> list[str]:
        """The choices' ids. Until opening fixes them, they follow the wording."""
        return self.question.codes or self.choices(self.main_language)

    @property
    def construct(self) -> str | None:
        """What it is scored under.

        A graded question about a list that has no construct is its own.
        """
        if not self.type.graded or self.question.place != Place.LIST or self.question.role:
            return None
        return self.question.construct.name if self.question.construct else self.code

    @property
    def person_construct(self) -> str | None:
        """What it is scored under once per person: before the lists, or at the end."""
        question = self.question
        is_scored = self.type.graded and question.place in PERSON_PLACES and not question.role
        return question.construct.name if question.construct and is_scored else None
