"""The base of the forms that edit a study or a part of it."""

import json
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

from django import forms
from django.contrib import messages
from django.db import models
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from blindtaste.core.texts import (
    Label,
    Text,
    TextField,
    TextFormField,
    language_for,
    language_name,
    lines,
    lines_with_gaps,
)
from surveys.admin.boxes import box_for
from surveys.design import references
from surveys.design.blueprint import Blueprint
from surveys.models import Study
from surveys.models.settings.definition import Setting

DIGEST_LENGTH = 16

Folded = dict[Label, list[str]]  # by heading: the advanced fields that are folded away under it


def with_folded(in_view: list[str], folded: Folded) -> list[str]:
    """All of a form's fields."""
    return [*in_view, *chain.from_iterable(folded.values())]


def checkboxes(
    label: Label | None, choices: Iterable[tuple[str, object]], help_text: Label = ""
) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label,
        choices=list(choices),
        help_text=help_text,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


def is_reworded(old: Text, new: Text, main_language: str) -> bool:
    """Whether the version from which the others were made has changed, beyond its spacing."""
    source = language_for(old, main_language)
    if source not in old or not new.get(source):
        return False
    return new[source].split() != old[source].split()


class StudyPartForm(forms.ModelForm):
    """Gives each setting its box, and guards against stale pages and stale translations."""

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(**options)
        self.study = study
        # Validation writes to the instance, so what it held is noted first.
        self.stored = {name: getattr(self.instance, name) for name in self.fields}
        self.removed: list[str] = []  # labels of the fields that lost a stale version
        self.settings = Setting.all_of(type(self.instance))
        for name, usual in self.fields.items():
            if name in self.settings and name not in self.declared_fields:
                self.fields[name] = box_for(self.settings[name], usual, self.languages_of(name))
            self.fields[name].show_hidden_initial = False
        self.offer_to_keep_versions()

    def offer_to_keep_versions(self) -> None:
        is_translated = any(len(self.stored[name]) > 1 for name in self.text_fields())
        if is_translated or self.stored.get("paired_text"):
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

    def languages_of(self, name: str) -> list[str]:
        """A language that is no longer offered keeps its box for as long as it has text."""
        if not isinstance(self.settings[name].field, TextField):
            return []
        return list(dict.fromkeys([*self.study.possible_languages, *self.stored[name]]))

    def text_fields(self) -> list[str]:
        return [name for name, field in self.fields.items() if isinstance(field, TextFormField)]

    def offer(
        self,
        name: str,
        values: Mapping[str, object] | Iterable[str],
        blank: Label = "",
        several: bool = False,
    ) -> None:
        """Turns a field into a choice among `values`, and whatever it holds already.

        A mapping gives each value's label. With nothing to choose from, the field goes.
        """
        usual = self.fields[name]
        labels: dict[str, object] = {value: value for value in values}
        if isinstance(values, Mapping):
            labels.update(values)
        held = getattr(self.instance, name)
        held_values = held if several else [held]
        for value in filter(None, held_values):
            labels.setdefault(value, value)

        choices = list(labels.items())
        if not choices:
            del self.fields[name]
        elif several:
            self.fields[name] = checkboxes(usual.label, choices, usual.help_text)
        else:
            if blank:
                choices.insert(0, ("", blank))
            self.fields[name] = forms.ChoiceField(
                label=usual.label,
                help_text=usual.help_text,
                required=usual.required,
                choices=choices,
            )

    @property
    def made_from(self) -> object:
        return self.stored

    @property
    def digest(self) -> str:
        stored = json.dumps(self.made_from, sort_keys=True, default=str) if self.instance.pk else ""
        return salted_hmac("seen", stored).hexdigest()[:DIGEST_LENGTH]

    @property
    def seen(self) -> str:
        """What the page was made from.

        It travels with the form, so that a stale one overwrites nothing unasked.
        """
        return f"{self.study.state}:{self.digest}"

    def full_clean(self) -> None:
        super().full_clean()
        if not self.is_bound:
            return
        self.refuse_if_stale()
        keep_versions = self.cleaned_data.pop("keep_versions", False)
        if not keep_versions and not self.errors:
            self.remove_stale_versions()
        self.refuse_versions_left_behind()

    def refuse_if_stale(self) -> None:
        seen_state, _colon, seen_digest = self.data.get("seen", self.seen).partition(":")
        if seen_digest == self.digest:
            return
        if seen_state == Study.State.DRAFT and not self.study.is_draft:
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
        """A reworded text keeps only the versions that were changed along with it."""
        reworded = []
        for name in self.text_fields():
            old = self.stored[name]
            new = self.cleaned_data[name]
            if is_reworded(old, new, self.study.language):
                reworded.append(name)
                changed = {code: text for code, text in new.items() if text != old.get(code)}
                self.replace_text(name, changed)
        if "text" in reworded and "paired_text" not in reworded:
            self.remove_stale_paired_text()

    def remove_stale_paired_text(self) -> None:
        """A question's side-by-side wording is one more version of its text."""
        paired_text = self.stored.get("paired_text")
        if not paired_text or self.cleaned_data["paired_text"] != paired_text:
            return
        if self.participants_see(paired_text):
            text = _(
                "Participants see this wording. Correct it too, or tick below that it still "
                "says the same."
            )
            self.add_error("paired_text", text)
        else:
            self.replace_text("paired_text", {})

    def participants_see(self, wording: Text) -> bool:
        if self.study.is_draft:
            return False
        return Blueprint(self.study).questions[self.instance.code].wording == wording

    def refuse_versions_left_behind(self) -> None:
        """A line's translations are the lines in the same place, so they must move together."""
        if not self.study.is_draft:
            return
        for name, split in [("choices", lines), ("labels", lines_with_gaps)]:
            if name not in self.cleaned_data:
                continue
            old = {code: split(text) for code, text in self.stored[name].items()}
            new = {code: split(text) for code, text in self.cleaned_data[name].items()}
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
        if not self.removed:
            return
        text = _(
            "Versions that went with the old wording were removed from: %(fields)s. "
            "Participants are offered: %(languages)s."
        )
        offered = some(map(language_name, Blueprint(self.study).languages))
        messages.warning(request, text % {"fields": some(self.removed), "languages": offered})

    def apply_to(self, instance: models.Model) -> None:
        """Onto a freshly locked row, so that only this form's fields are written."""
        for name, value in self.cleaned_data.items():
            setattr(instance, name, value)
