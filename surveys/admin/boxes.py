"""The box that a setting gets in a form, by its type of value."""

import re
from collections.abc import Callable
from datetime import date, datetime

from django import forms
from django.db import models
from django.utils.text import capfirst

from blindtaste.core.errors import Refusal
from blindtaste.core.texts import TextField, TextFormField, lines
from surveys.admin.appearance_boxes import ColourField, LimitsField, PatternsField
from surveys.importing.studyfile.nodes import Node
from surveys.importing.studyfile.notations import end_of_day, inline, read_value, written_value
from surveys.models.settings import values
from surveys.models.settings.definition import Setting
from surveys.models.settings.values import ValueType

# As a Chinese keyboard types it, in a line that has no other.
FULL_WIDTH_COLON = re.compile(r"^([^:：\n]+)：(?=[^:\n]*$)", re.MULTILINE)

SPECIAL_BOXES: dict[ValueType[object] | None, Callable[[Setting], forms.Field]] = {
    values.COLOUR: ColourField,
    values.LIMITS: LimitsField,
    values.PATTERNS: PatternsField,
}


class SettingField(forms.CharField):
    """Lines of key: value, as in the study file. A plain list has one entry per line."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        super().__init__(
            required=False,
            label=capfirst(str(setting.field.verbose_name)),
            help_text=setting.field.help_text,
            widget=forms.Textarea({"rows": 3}),
        )

    @property
    def is_plain_list(self) -> bool:
        value_type = self.setting.value_type
        return value_type is not None and value_type.shape == list[str]

    def prepare_value(self, value: object) -> str:
        if not value:
            return ""
        if isinstance(value, str):  # what was typed, in a form that comes back
            return value
        written = written_value(self.setting, value)
        if isinstance(written, list):
            return "\n".join(written)
        assert isinstance(written, dict)
        return "\n".join(f"{inline(key)}: {inline(entry)}" for key, entry in written.items())

    def clean(self, value: object) -> object:
        text = super().clean(value)
        if not text:
            return self.setting.field.get_default()
        try:
            return read_value(self.setting, self.parse(text))
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def parse(self, text: str) -> Node:
        label = str(self.label)  # errors name it in place of a file
        if self.setting.value_type is values.LANGUAGES:
            text = text.replace(",", "\n")
        if self.is_plain_list:
            return Node.of_lines(label, lines(text))
        return Node.parse(label, FULL_WIDTH_COLON.sub(r"\1: ", text))

    def has_changed(self, initial: object, data: str | None) -> bool:
        return lines(self.prepare_value(initial)) != lines(data or "")


class ClosingField(forms.DateTimeField):
    """A date with no time takes in that whole day."""

    def to_python(self, value: str | date | None) -> datetime | None:
        return end_of_day(str(value)) or super().to_python(value)

    def has_changed(self, initial: datetime | None, data: object) -> bool:
        if initial:
            initial = initial.replace(second=0, microsecond=0)  # the box has no seconds
        return super().has_changed(initial, data)


def box_for(setting: Setting, usual: forms.Field, languages: list[str]) -> forms.Field:
    """`usual` is the box that Django would give it. A text gets one for each of `languages`."""
    field = setting.field
    if isinstance(field, TextField):
        return TextFormField(
            languages,
            field.rows,
            label=usual.label,
            help_text=usual.help_text,
            required=usual.required,
        )
    if setting.value_type in SPECIAL_BOXES:
        return SPECIAL_BOXES[setting.value_type](setting)
    if isinstance(field, models.JSONField):
        return SettingField(setting)
    box = usual
    if setting.value_type is values.CLOSING_TIME:
        box = ClosingField(label=usual.label, help_text=usual.help_text, required=usual.required)
    if isinstance(field, models.DateTimeField):
        box.widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    return box
