"""The form fields that several types of question share."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from surveys.models.answers import DONT_KNOW, Answer

# Each value as it is stored, with its label. One question's values are all numbers or all texts.
Options = list[tuple[Any, str]]


class QuestionField(forms.Field):
    """What the template `crispy/field.html` reads, beyond a plain field."""

    style = ""  # see `QuestionType.style`
    item_title = ""  # for screen readers, where the question is on each item
    list_label = ""  # where the question is asked of several lists on one page


class Radios(QuestionField, forms.TypedChoiceField):
    widget = forms.RadioSelect

    def __init__(self, options: Options) -> None:
        stored = {str(value): value for value, _label in options}
        super().__init__(choices=options, coerce=stored.get, empty_value=None)


class Checkboxes(QuestionField, forms.TypedMultipleChoiceField):
    """“Don't know” and the `exclusive` choices can be ticked only alone."""

    widget = forms.CheckboxSelectMultiple

    def __init__(self, options: Options, exclusive: Sequence[str]) -> None:
        stored = {str(value): value for value, _label in options}
        super().__init__(choices=options, coerce=stored.get)
        self.labels = dict(options)
        self.exclusive = [DONT_KNOW, *exclusive]

    def clean(self, value: object) -> Answer:
        ticked = list(dict.fromkeys(super().clean(value)))
        loners = [choice for choice in ticked if choice in self.exclusive]
        if loners and len(ticked) > 1:
            text = _("“%(choice)s” cannot be ticked with other answers.")
            raise forms.ValidationError(text % {"choice": self.labels[loners[0]]})
        return DONT_KNOW if DONT_KNOW in ticked else ticked
