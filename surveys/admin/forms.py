"""The base of the admin's forms: a box per language for texts, and the study file's own notation
for settings.
"""

import json
from typing import Any

import yaml
from django import forms
from django.contrib import messages
from django.db import models
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from blindtaste.core.texts import (
    Text,
    TextField,
    TextFormField,
    language_name,
    lines,
    lines_with_gaps,
)
from surveys.design import references
from surveys.design.blueprint import Blueprint
from surveys.importing.studyfile.nodes import Node
from surveys.importing.studyfile.values import read_value, written_value
from surveys.models import Study


class SettingField(forms.CharField):
    """Lines of key: value, as in the study file; a plain list has one entry per line."""

    def __init__(self, field: Any) -> None:
        self.field = field
        self.listed = field.name != "quotas" and not isinstance(field.get_default(), dict)
        label, widget = (
            field.verbose_name[:1].upper() + field.verbose_name[1:],
            forms.Textarea({"rows": 3}),
        )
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
            return self.field.get_default()
        try:
            return read_value(
                self.field,
                Node.parse(str(self.label), yaml.safe_dump(lines(text)) if self.listed else text),
            )
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def has_changed(self, initial: Any, data: Any) -> bool:
        return lines(self.prepare_value(initial)) != lines(data or "")


def inline(value: Any) -> str:
    return yaml.safe_dump(
        [value], default_flow_style=True, allow_unicode=True, width=10**6
    ).strip()[1:-1]


def checkboxes(label: Any, choices: Any, help_text: Any = "") -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label,
        choices=choices,
        help_text=help_text,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


def is_reworded(old: Text, new: Text, main_language: str) -> bool:
    """Whether the version from which the others were made has changed."""
    source = main_language if main_language in old else min(old, default="")
    return bool(source in old and new.get(source) and new[source].split() != old[source].split())


class StudyPartForm(forms.ModelForm):
    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(**options)
        self.study = study
        self.stored = {name: getattr(self.instance, name) for name in self.fields}
        self.removed: list[str] = []  # labels of the fields that lost a stale version
        for name, old in self.fields.items():
            field = self.instance._meta.get_field(name) if hasattr(self.instance, name) else None
            if isinstance(field, TextField):
                # A language that is no longer offered keeps its box for as long as it has text.
                languages = list(
                    dict.fromkeys([*study.possible_languages, *getattr(self.instance, name)])
                )
                self.fields[name] = TextFormField(
                    languages,
                    field.rows,
                    label=old.label,
                    help_text=old.help_text,
                    required=old.required,
                )
            elif isinstance(field, models.JSONField) and name not in self.declared_fields:
                self.fields[name] = SettingField(field)
            elif isinstance(field, models.DateTimeField):
                old.widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
            self.fields[name].show_hidden_initial = False
        texts = [self.stored[name] for name in self.text_fields()]
        if any(len(text) > 1 for text in texts) or self.stored.get("paired_text"):
            self.fields["keep_versions"] = forms.BooleanField(
                label=_(
                    "Keep the translations and the side-by-side wording: they still say the same"
                ),
                help_text=_(
                    "Otherwise, rewording a text removes those of its other versions that you "
                    "leave unchanged."
                ),
                required=False,
            )

    def text_fields(self) -> list[str]:
        return [name for name, field in self.fields.items() if isinstance(field, TextFormField)]

    @property
    def seen(self) -> str:
        """What the page was made from.

        It travels with the form, so that a stale one overwrites nothing unasked.
        """
        stored = json.dumps(self.stored, sort_keys=True, default=str) if self.instance.pk else ""
        return f"{self.study.state}:{salted_hmac('seen', stored).hexdigest()[:16]}"

    def full_clean(self) -> None:
        super().full_clean()
        if not self.is_bound:
            return
        self.refuse_if_stale()
        if not self.cleaned_data.pop("keep_versions", False) and not self.errors:
            self.remove_stale_versions()
        self.refuse_versions_left_behind()

    def refuse_if_stale(self) -> None:
        state, _colon, digest = self.data.get("seen", self.seen).partition(":")
        if self.seen.endswith(f":{digest}"):
            return
        if state == Study.State.DRAFT and not self.study.is_draft:
            text = _(
                "Nothing was saved, because the study has been opened since you loaded this page. "
                "Only what is shown here can still change."
            )
            self.add_error(None, text)
        elif self.has_changed():
            text = _(
                "Nothing was saved, because this has been changed since you loaded the page. "
                "Reload it to see the change, or save again to overwrite it."
            )
            self.add_error(None, text)

    def remove_stale_versions(self) -> None:
        given, language = self.cleaned_data, self.study.language
        reworded = [
            name
            for name in self.text_fields()
            if is_reworded(self.stored[name], given[name], language)
        ]
        for name in reworded:
            fresh = {
                code: text
                for code, text in given[name].items()
                if text != self.stored[name].get(code)
            }
            self.replace_text(name, fresh)
        paired = self.stored.get("paired_text")
        if (
            "text" in reworded
            and paired
            and "paired_text" not in reworded
            and given["paired_text"] == paired
        ):
            if (
                not self.study.is_draft
                and Blueprint(self.study).questions[self.instance.code].wording == paired
            ):
                text = _(
                    "Participants see this wording. Correct it too, or tick below that it still "
                    "says the same."
                )
                self.add_error("paired_text", text)
            else:
                self.replace_text("paired_text", {})

    def refuse_versions_left_behind(self) -> None:
        """A line's translations are the lines in the same place, so they must move together."""
        for name, split in [("choices", lines), ("labels", lines_with_gaps)]:
            if name not in self.cleaned_data or not self.study.is_draft:
                continue
            old, new = (
                {code: split(text[code]) for code in text}
                for text in (self.stored[name], self.cleaned_data[name])
            )
            if languages := references.left_behind(old, new, self.study.language):
                text = _(
                    "The lines have changed places. Put them in the same order in: %(languages)s."
                )
                self.add_error(name, text % {"languages": some(map(language_name, languages))})

    def replace_text(self, name: str, text: Text) -> None:
        if text != self.cleaned_data[name]:
            self.removed.append(str(self.fields[name].label))
        self.cleaned_data[name] = text

    def tell_of_removals(self, request: HttpRequest) -> None:
        if self.removed:
            text = _(
                "Versions that went with the old wording were removed from: %(fields)s. "
                "Participants are offered: %(languages)s."
            )
            offered = some(map(language_name, Blueprint(self.study).languages))
            messages.warning(request, text % {"fields": some(self.removed), "languages": offered})

    def offer(self, name: str, values: Any, blank: Any = None, several: bool = False) -> None:
        """Turns a field into a choice among `values`, which always take in what it holds now."""
        old, held = self.fields[name], getattr(self.instance, name)
        choices = dict(values) if isinstance(values, dict) else {value: value for value in values}
        choices |= {
            value: value
            for value in (held if several else [held])
            if value and value not in choices
        }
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
