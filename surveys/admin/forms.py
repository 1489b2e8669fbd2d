"""The base of the admin's forms: a box per language for texts, and the study file's own notation for settings."""

from typing import Any

import yaml
from django import forms
from django.db import models

from blindtaste.core.errors import Refusal
from blindtaste.core.texts import TextField, TextFormField, lines
from surveys.models import Study
from surveys.studyfile.nodes import Node
from surveys.studyfile.values import read_value, written_value


class SettingField(forms.CharField):
    """Lines of key: value, as in the study file; a plain list has one entry per line."""

    def __init__(self, field: Any) -> None:
        self.field, self.listed = field, isinstance(field.get_default(), list) and field.name != "quotas"
        label, widget = field.verbose_name[:1].upper() + field.verbose_name[1:], forms.Textarea({"rows": 3})
        super().__init__(required=False, label=label, help_text=field.help_text, widget=widget)

    def prepare_value(self, value: Any) -> str:
        if isinstance(value, str) or not value:
            return value or ""
        if self.listed:
            return "\n".join(value)
        entries = written_value(self.field, value)
        return "\n".join(f"{inline(key)}: {inline(entry)}" for key, entry in entries.items())

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        if self.field.name == "languages":
            text = text.replace(",", "\n")
        if not text:
            return [] if isinstance(self.field.get_default(), list) else {}
        try:
            return read_value(
                self.field, Node.parse(str(self.label), yaml.safe_dump(lines(text)) if self.listed else text)
            )
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def has_changed(self, initial: Any, data: Any) -> bool:
        return lines(self.prepare_value(initial)) != lines(data or "")


def inline(value: Any) -> str:
    return yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=10**6).strip()[1:-1]


def checkboxes(label: Any, choices: Any, help_text: Any = "") -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label, choices=choices, help_text=help_text, required=False, widget=forms.CheckboxSelectMultiple
    )


class StudyPartForm(forms.ModelForm):
    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(**options)
        self.study = study
        for name, old in self.fields.items():
            field = self.instance._meta.get_field(name) if hasattr(self.instance, name) else None
            if isinstance(field, TextField):
                # A language that is no longer offered keeps its box for as long as it has text.
                languages = list(dict.fromkeys([*study.offered_languages, *getattr(self.instance, name)]))
                self.fields[name] = TextFormField(
                    languages, field.rows, label=old.label, help_text=old.help_text, required=old.required
                )
            elif isinstance(field, models.JSONField) and name not in self.declared_fields:
                self.fields[name] = SettingField(field)
            elif isinstance(field, models.DateTimeField):
                old.widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
            self.fields[name].show_hidden_initial = False

    def offer(self, name: str, values: Any, blank: Any = None, several: bool = False) -> None:
        """Turns a field into a choice among `values`, which always take in what it holds now."""
        old, held = self.fields[name], getattr(self.instance, name)
        choices = dict(values) if isinstance(values, dict) else {value: value for value in values}
        choices |= {value: value for value in (held if several else [held]) if value and value not in choices}
        if several:
            self.fields[name] = checkboxes(old.label, list(choices.items()), old.help_text)
        else:
            options = [*([("", blank)] if blank else []), *choices.items()]
            self.fields[name] = forms.ChoiceField(
                label=old.label, help_text=old.help_text, required=old.required, choices=options
            )
        if not choices:
            del self.fields[name]

    def apply_to(self, instance: models.Model) -> None:
        """Onto a freshly locked row, so that only this form's fields are written."""
        for name, value in self.cleaned_data.items():
            setattr(instance, name, value)
