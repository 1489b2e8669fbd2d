"""A study's own buttons and standard texts."""

import math
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from blindtaste.core.admin.pages import Request, form_page
from blindtaste.core.errors import Refusal
from blindtaste.core.texts import Label, Text, TextFormField, TextWidget
from surveys.admin.forms import StudyPartForm
from surveys.admin.rewording import warn_of_giveaways
from surveys.admin.settings import scratch
from surveys.building import relabelling
from surveys.design import labels
from surveys.design.labels.names import BUTTONS, GROUPS, REPLACEABLE, Messages
from surveys.models import Study, locks

CHARACTERS_PER_ROW = 55


class LabelField(TextFormField):
    """Each box shows the standard wording until something is typed into it."""

    widget: TextWidget

    def __init__(self, name: str, languages: list[str]) -> None:
        standard = [labels.standard(name, language) for language in languages]
        rows = math.ceil(max(map(len, standard)) / CHARACTERS_PER_ROW)
        super().__init__(languages, rows, label=name, required=False)
        self.name = name
        for wording, box in zip(standard, self.widget.widgets, strict=True):
            box.attrs["placeholder"] = wording
            box.attrs["maxlength"] = labels.LONGEST

    def clean(self, value: object) -> Text:
        text = super().clean(value)
        try:
            return {language: labels.checked(self.name, label) for language, label in text.items()}
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None


class LabelsForm(StudyPartForm):
    class Meta:
        model = Study
        fields: list[str] = []

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        # A page with boxes for other languages is stale too.
        self.stored = {"labels": study.labels, "languages": study.possible_languages}
        for name in REPLACEABLE:
            self.initial[name] = study.labels.get(name, {})
            languages = dict.fromkeys([*study.possible_languages, *self.initial[name]])
            self.fields[name] = LabelField(name, list(languages))
        self.folded = {
            self.heading(title, group): list(group)
            for title, group in GROUPS
            if group is not BUTTONS
        }

    def heading(self, title: Label, group: Messages) -> str:
        """It says what is folded away under it."""
        count = len(group.keys() & self.study.labels.keys())
        if not count:
            return str(title)
        return _("%(group)s (%(count)s replaced)") % {"group": title, "count": count}

    def remove_stale_versions(self) -> None:
        """A label replaces our wording in its own language, and is made from no other."""

    def changes(self) -> dict[str, Text]:
        """By name. Only these are written, so that nothing else is undone."""
        return {
            name: text for name, text in self.cleaned_data.items() if text != self.initial[name]
        }


def edit(request: Request, study: Study) -> HttpResponseBase:
    form = LabelsForm(study, **scratch(request, study))

    def save() -> HttpResponseBase:
        with locks.changing(study) as locked:
            for name, text in form.changes().items():
                relabelling.set_label(locked, name, text, request.user)
        messages.success(request, _("Saved."))
        warn_of_giveaways(request, study)
        return redirect("texts", study.pk)

    lead = _(
        "Type over any of them; an empty box keeps the standard wording. Words in braces, such as "
        "{count}, are filled in."
    )
    caution = "" if study.is_draft else _("The study has been opened, so every change is logged.")
    title = _("Buttons and standard texts")
    template = "surveys/admin/labels.html"
    return form_page(request, title, form, save, template=template, lead=lead, caution=caution)
