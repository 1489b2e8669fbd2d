"""What the template `crispy/field.html` draws."""

from typing import NamedTuple

from django import forms
from django.utils.translation import gettext as _

from surveys.design.questions.fields import Options, QuestionField
from surveys.models.answers import DONT_KNOW
from surveys.taking.scale_labels import ScaleLabels, scale_labels


class ChoiceGroup(NamedTuple):
    kind: str  # a class in questions.css
    choices: list[tuple[str, str]]  # each value as it is sent, with its label


def choices_of(field: QuestionField) -> Options:
    return list(getattr(field, "choices", []))


def labels_over(field: QuestionField) -> ScaleLabels | None:
    """None unless the field is a scale that stands in a row, under a row of labels."""
    if field.style != "scale":
        return None
    return scale_labels([choice for choice in choices_of(field) if choice[0] != DONT_KNOW])


class ShownField(forms.BoundField):
    """It belongs to one form, while its `field` may be everybody's."""

    field: QuestionField

    def __init__(
        self, form: forms.Form, field: QuestionField, name: str, shares_labels: bool
    ) -> None:
        super().__init__(form, field, name)
        self.labels = labels_over(field)
        self.own_labels = self.labels.html if self.labels and not shares_labels else ""

    def choice_groups(self) -> list[ChoiceGroup]:
        """The answers, and then the ways to give none."""
        choices = [(str(value), label) for value, label in choices_of(self.field)]
        answers = [choice for choice in choices if choice[0] != DONT_KNOW]
        ways_out = [choice for choice in choices if choice[0] == DONT_KNOW]
        if not self.field.required and self.widget_type == "radioselect":
            ways_out.insert(0, ("", _("No answer")))  # a radio button cannot be unticked
        groups = [ChoiceGroup(self.kind_for(len(answers)), answers)]
        if ways_out:
            groups.append(ChoiceGroup("ways-out", ways_out))
        return groups

    def kind_for(self, answers: int) -> str:
        if self.labels:
            return "radios"
        if self.field.style == "scale" and answers == 2:
            return "options two"
        return "options"
