"""The forms of a questionnaire's parts: questions, constructs and scales."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from blindtaste.core.errors import Refusal
from surveys.admin.forms import StudyPartForm
from surveys.building import editing
from surveys.design import question_rules
from surveys.design.blueprint import Blueprint
from surveys.models import Construct, Question, Scale, Study


def require_unused(study: Study, scale: str) -> None:
    in_use = (
        study.scale == scale
        or study.constructs.filter(scale=scale).exists()
        or study.questions.filter(scale=scale).exists()
    )
    if in_use:
        raise Refusal(_("The scale “%(name)s” is in use.") % {"name": scale})


class PartForm(StudyPartForm):
    unique = "name"  # the field in which a study's parts of this kind must differ

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        if "scale" in self.fields:
            self.offer("scale", Blueprint(study).scales, blank=_("The study's usual scale"))

    def clean(self) -> None:
        value = self.cleaned_data.get(self.unique)
        others = type(self.instance).objects.filter(study=self.study).exclude(pk=self.instance.pk)
        if others.filter(**{self.unique: value}).exists():
            self.add_error(self.unique, _("“%(key)s” is given twice.") % {"key": value})

    def store(self) -> None:
        self.apply_to(self.instance)
        self.instance.save()

    def check(self) -> None:
        """Refuses what is stored, if it is not sound."""


class QuestionForm(PartForm):
    unique = "code"
    folded = {
        _("Answer options"): [
            "scale",
            "required",
            "dont_know",
            "shuffle",
            "last",
            "exclusive",
            "minimum",
            "maximum",
            "paired_text",
        ],
        _("Screening, checks and conditions"): ["role", "accept", "show_if"],
    }

    class Meta:
        model = Question
        fields = [
            "text",
            "code",
            "construct",
            "reversed",
            "type",
            "place",
            "choices",
            "scale",
            "required",
            "dont_know",
            "shuffle",
            "last",
            "exclusive",
            "minimum",
            "maximum",
            "paired_text",
            "role",
            "accept",
            "show_if",
        ]

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        construct = self.fields["construct"]
        assert isinstance(construct, forms.ModelChoiceField)
        construct.queryset = study.constructs.all()

    def store(self) -> None:
        self.apply_to(self.instance)
        if self.instance.pk:
            self.instance.save()
        else:
            editing.add_questions(self.study, [self.instance])

    def check(self) -> None:
        stored = self.study.questions.get(code=self.instance.code)  # its labels have become ids
        question_rules.check_question(Blueprint(self.study), stored)


class ConstructForm(PartForm):
    class Meta:
        model = Construct
        fields = ["name", "scale", "better"]


class ScaleForm(PartForm):
    class Meta:
        model = Scale
        fields = ["name", "labels", "start"]

    def store(self) -> None:
        if self.instance.pk and "name" in self.changed_data:
            require_unused(self.study, self.initial["name"])
        super().store()
        question_rules.check_scale(self.instance)
