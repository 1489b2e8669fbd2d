"""Building the questionnaire, and fixing its wording once the study is open."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, bound, confirm_page, form_page, page
from blindtaste.core.errors import Refusal, some
from blindtaste.core.texts import TextField, lines
from surveys.admin.forms import StudyPartForm, checkboxes
from surveys.building import editing, giveaways, rewording
from surveys.design import bank, question_rules, references
from surveys.design.blueprint import Blueprint
from surveys.models import Construct, Place, Question, Scale, Study, locks


class PartForm(StudyPartForm):
    unique = "name"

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
        self.fields["construct"].queryset = study.constructs.all()  # type: ignore[attr-defined]

    def store(self) -> None:
        self.apply_to(self.instance)
        if self.instance.pk:
            self.instance.save()
        else:
            editing.add_questions(self.study, [self.instance])

    def check(self) -> None:
        question_rules.check_question(
            Blueprint(self.study), self.study.questions.get(code=self.instance.code)
        )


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


FORMS: dict[str, tuple[Any, Any]] = {
    "question": (QuestionForm, _("Question")),
    "construct": (ConstructForm, _("Construct")),
    "scale": (ScaleForm, _("Scale")),
}


def require_unused(study: Study, scale: str) -> None:
    if (
        study.scale == scale
        or study.constructs.filter(scale=scale).exists()
        or study.questions.filter(scale=scale).exists()
    ):
        raise Refusal(_("The scale “%(name)s” is in use.") % {"name": scale})


def move_up(study: Study, code: str) -> None:
    questions = list(study.questions.all())
    moving = next((question for question in questions if question.code == code), None)
    above = (
        [
            question
            for question in questions[: questions.index(moving)]
            if question.place == moving.place
        ]
        if moving
        else []
    )
    if moving and above:
        questions.remove(moving)
        questions.insert(questions.index(above[-1]), moving)
        for order, question in enumerate(questions, 1):
            question.order = order
        Question.objects.bulk_update(questions, ["order"])


def overview(request: Request, study: Study) -> HttpResponseBase:
    if "up" in request.POST:
        with editing.editing(study):
            move_up(study, request.POST["up"])
        return redirect(f"{request.path}#question-{request.POST['up']}")
    blueprint, language = Blueprint(study), request.LANGUAGE_CODE
    places = [
        (place.label, [(a.question, a.text(language)) for a in blueprint.asked_at(place)])
        for place in Place
    ]
    return page(
        request,
        "surveys/admin/questionnaire.html",
        _("Questionnaire"),
        study=study,
        places=[(label, questions) for label, questions in places if questions],
        constructs=[
            (construct, bank.display_name(construct.name)) for construct in study.constructs.all()
        ],
        scales=[
            (scale, lines(blueprint.fill(scale.labels, language))) for scale in study.scales.all()
        ],
    )


def from_bank(request: Request, study: Study) -> HttpResponseBase:
    blueprint, form = Blueprint(study), forms.Form(**bound(request))
    used = set(study.constructs.values_list("name", flat=True))
    questions = {name: bank.question(study, name) for name in bank.question_names()}
    form.fields["constructs"] = checkboxes(
        _("Constructs"), [entry for entry in bank.CONSTRUCT_NAMES.items() if entry[0] not in used]
    )
    form.fields["questions"] = checkboxes(
        _("Single questions"),
        [
            (
                name,
                (
                    f"{blueprint.ask(question).text(request.LANGUAGE_CODE)} "
                    f"({question.get_place_display()})"
                ),
            )
            for name, question in questions.items()
            if question.code not in blueprint.questions
        ],
    )

    def save() -> HttpResponseBase:
        with editing.editing(study):
            for name in form.cleaned_data["constructs"]:
                editing.add_bank_construct(study, name)
            editing.add_questions(
                study, [questions[name] for name in form.cleaned_data["questions"]]
            )
        return redirect("questionnaire", study.pk)

    lead = _("The bank's questions and their translations are model-written and not validated.")
    return form_page(
        request, _("Add from the bank"), form, save, _("Add"), lead=lead, wide_choices=True
    )


def wording_page(request: Request, study: Study, holder: Any, back: str) -> HttpResponseBase:
    names = [field.name for field in holder._meta.fields if isinstance(field, TextField)]
    names = [name for name in names if holder is study or getattr(holder, name)]
    form_class: Any = forms.modelform_factory(type(holder), StudyPartForm, fields=names)
    form = form_class(study, instance=type(holder).objects.get(pk=holder.pk), **bound(request))

    def save() -> HttpResponseBase:
        with locks.changing(study) as locked:
            for name, text in form.cleaned_data.items():
                rewording.fix_wording(locked, holder, name, text, request.user)
        form.tell_of_removals(request)
        for warning in giveaways.in_own_text(Blueprint(study)):
            messages.warning(request, f"{_('This could break the blind.')} {warning}")
        return redirect(back, study.pk)

    lead = _(
        "The study has been opened, so only its wording can change. Every change is logged, and "
        "the report mentions it."
    )
    return form_page(request, _("Fix the wording"), form, save, lead=lead)


def edit(request: Request, study: Study, kind: str, part_id: int | None = None) -> HttpResponseBase:
    if kind not in FORMS:
        raise Http404
    form_class, title = FORMS[kind]
    model = form_class._meta.model
    part = get_object_or_404(model, study=study, pk=part_id) if part_id else model(study=study)
    if part_id and not study.is_draft and model is not Construct:
        return wording_page(request, study, part, "questionnaire")
    editing.require_draft(study)
    initial = (
        {}
        if part_id
        else {"construct": request.GET.get("construct"), "code": f"q{study.questions.count() + 1}"}
    )
    form = form_class(study, instance=part, initial=initial, **bound(request))

    def save() -> HttpResponseBase:
        with editing.editing(study) as locked:
            with references.following(locked):
                form.store()
            form.check()
        form.tell_of_removals(request)
        if model is Construct and not part_id:
            return redirect(
                reverse("new_part", args=[study.pk, "question"], query={"construct": part.pk})
            )
        return redirect("questionnaire", study.pk)

    return form_page(request, title, form, save, deletable=bool(part_id))


def require_deletable(study: Study, part: Question | Construct | Scale) -> None:
    if isinstance(part, Scale):
        require_unused(study, part.name)
        return
    going = (
        {part.code}
        if isinstance(part, Question)
        else set(part.questions.values_list("code", flat=True))
    )
    staying = study.questions.exclude(code__in=going)
    if dependent := [question.code for question in staying if going & question.show_if.keys()]:
        text = _(
            "Other questions are shown by the answers to this. Change their conditions first: "
            "%(codes)s."
        )
        raise Refusal(text % {"codes": some(dependent)})


def delete(request: Request, study: Study, kind: str, part_id: int) -> HttpResponseBase:
    if kind not in FORMS:
        raise Http404
    editing.require_draft(study)
    part = get_object_or_404(FORMS[kind][0]._meta.model, study=study, pk=part_id)
    require_deletable(study, part)
    text = str(_("This cannot be undone."))
    if isinstance(part, Construct):
        codes = some(part.questions.values_list("code", flat=True), 20) or "–"
        text = _("Its questions are deleted with it: %(codes)s. This cannot be undone.") % {
            "codes": codes
        }

    def act() -> HttpResponseBase:
        with editing.editing(study):
            require_deletable(study, part)
            part.delete()
        return redirect("questionnaire", study.pk)

    title = _("Delete “%(name)s”") % {"name": part}
    return confirm_page(request, title, text, act, button=_("Delete"), danger=True)
