"""A question as one study asks it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from blindtaste.core.texts import Text, lines, lines_with_gaps, pick
from surveys.models import Place, Question, Scale

if TYPE_CHECKING:
    from surveys.design.questions.base import QuestionType

CHOSEN = "{chosen}"  # in a question's text, it stands for the titles that the person chose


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

    @property
    def code(self) -> str:
        return self.question.code

    @cached_property
    def about_choice(self) -> bool:
        """Whether it makes sense only to someone who has chosen."""
        return any(CHOSEN in version for version in self.wording.values())

    def text(self, language: str) -> str:
        return self.fill(self.wording, language)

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
