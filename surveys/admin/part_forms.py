"""The forms of a questionnaire's parts: questions, constructs and scales."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from blindtaste.core.errors import Refusal, some
from surveys.admin.forms import StudyPartForm
from surveys.building import constructs, editing
from surveys.design import question_rules, unused_settings
from surveys.design.blueprint import Blueprint
from surveys.models import Construct, Place, Question, Scale, Study

BEFORE_AND_END = f"{Place.BEFORE} {Place.END}"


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
        self.deleted: list[str] = []  # codes of the questions that storing it has cost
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
            "step",
            "paired_text",
        ],
        _("Screening, checks and conditions"): ["role", "accept", "show_if", "about", "first"],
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
            "step",
            "paired_text",
            "role",
            "accept",
            "show_if",
            "about",
            "first",
        ]

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        construct = self.fields["construct"]
        assert isinstance(construct, forms.ModelChoiceField)
        construct.queryset = study.constructs.all()
        self.cleared: list[str] = []  # labels of the settings that lost their use

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_bound and not self.errors:
            self.settle_unused()

    def settle_unused(self) -> None:
        """One that has just been entered is refused. One left from another type or place goes."""
        self.apply_to(self.instance)
        for name, reason in unused_settings.of(self.instance).items():
            if self.cleaned_data[name] == self.stored[name]:
                self.cleaned_data[name] = unused_settings.default_of(name)
                self.cleared.append(str(self.fields[name].label))
            else:
                self.add_error(name, reason)

    def tell_of_removals(self, request: HttpRequest) -> None:
        super().tell_of_removals(request)
        if self.cleared:
            text = _(
                "This question has no use for these settings, so they were cleared: %(names)s."
            )
            messages.warning(request, text % {"names": some(self.cleared, len(self.cleared))})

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

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        places = constructs.places_of(self.instance) if self.instance.pk else []
        self.stored["place"] = " ".join(places) or Place.LIST.value
        if self.instance.pk and not places:
            return  # its first question decides
        choices = [(place.value, place.label) for place in Place if place != Place.ITEM]
        if places:
            choices.append((BEFORE_AND_END, _("Before the lists and again at the end")))
        self.fields["place"] = forms.ChoiceField(
            label=_("Asked"),
            choices=choices,
            initial=self.stored["place"],
            help_text=_(
                "Before the lists or at the end, it is scored per person. Once it has questions, "
                "it can be asked in both places."
            ),
        )
        self.order_fields(["name", "place"])

    def store(self) -> None:
        self.instance.save()  # validation has filled it in
        if place := self.cleaned_data.get("place"):
            self.deleted = constructs.ask_at(self.instance, place.split())

    def check(self) -> None:
        if "place" in self.changed_data:
            blueprint = Blueprint(self.study)
            for question in self.instance.questions.all():
                question_rules.check_question(blueprint, question)


class ScaleForm(PartForm):
    class Meta:
        model = Scale
        fields = ["name", "labels", "start"]

    def store(self) -> None:
        if self.instance.pk and "name" in self.changed_data:
            require_unused(self.study, self.initial["name"])
        super().store()
        question_rules.check_scale(self.instance)
