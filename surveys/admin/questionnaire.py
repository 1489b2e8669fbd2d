"""Building the questionnaire: its questions, constructs and scales."""

from collections import defaultdict
from dataclasses import dataclass

from django import forms
from django.http import Http404, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, ask_first, bound, confirm_page, form_page, page
from blindtaste.core.errors import some
from blindtaste.core.texts import Label, lines
from surveys.admin import part_forms
from surveys.admin.forms import checkboxes
from surveys.admin.rewording import wording_page
from surveys.building import editing
from surveys.design import bank, references
from surveys.design.blueprint import Blueprint, turn_of
from surveys.models import Construct, Place, Question, Scale, Study

Part = Question | Construct | Scale


@dataclass(frozen=True)
class PartKind:
    model: type[Part]
    form: type[part_forms.PartForm]
    title: Label

    def get(self, study: Study, part_id: int) -> Part:
        part = self.model.objects.filter(study=study, pk=part_id).first()
        if part is None:
            raise Http404
        return part


PART_KINDS = {
    "question": PartKind(Question, part_forms.QuestionForm, _("Question")),
    "construct": PartKind(Construct, part_forms.ConstructForm, _("Construct")),
    "scale": PartKind(Scale, part_forms.ScaleForm, _("Scale")),
}


def part_kind(name: str) -> PartKind:
    if name not in PART_KINDS:
        raise Http404
    return PART_KINDS[name]


def move_up(study: Study, code: str) -> None:
    """Puts the question before the nearest earlier one that is asked in the same place."""
    questions = list(study.questions.all())
    moving = next((question for question in questions if question.code == code), None)
    if moving is None:
        return
    earlier = questions[: questions.index(moving)]
    in_same_place = [question for question in earlier if turn_of(question) == turn_of(moving)]
    if not in_same_place:
        return
    questions.remove(moving)
    questions.insert(questions.index(in_same_place[-1]), moving)
    for order, question in enumerate(questions, 1):
        question.order = order
    Question.objects.bulk_update(questions, ["order"])


def overview(request: Request, study: Study) -> HttpResponseBase:
    if "up" in request.POST:
        code = request.POST["up"]
        with editing.editing(study):
            move_up(study, code)
        return redirect(f"{request.path}#question-{code}")

    blueprint = Blueprint(study)
    language = request.LANGUAGE_CODE
    by_heading = defaultdict(list)
    for asked in blueprint.questionnaire.values():
        question = asked.question
        heading = _("First impression") if question.first else Place(question.place).label
        by_heading[str(heading)].append((question, asked.text(language)))
    constructs = [(one, bank.display_name(one.name)) for one in study.constructs.all()]
    scales = [(one, lines(blueprint.fill(one.labels, language))) for one in study.scales.all()]
    return page(
        request,
        "surveys/admin/questionnaire.html",
        _("Questionnaire"),
        study=study,
        places=list(by_heading.items()),
        constructs=constructs,
        scales=scales,
    )


def unused_constructs(study: Study) -> list[tuple[str, Label]]:
    used = set(study.constructs.values_list("name", flat=True))
    return [(name, label) for name, label in bank.CONSTRUCT_NAMES.items() if name not in used]


def unused_questions(study: Study, language: str) -> list[tuple[str, Label]]:
    blueprint = Blueprint(study)
    choices: list[tuple[str, Label]] = []
    for name in bank.question_names():
        question = bank.question(study, name)
        if question.code not in blueprint.questionnaire:
            text = blueprint.ask(question).text(language)
            choices.append((name, f"{text} ({question.get_place_display()})"))
    return choices


def from_bank(request: Request, study: Study) -> HttpResponseBase:
    form = forms.Form(**bound(request))
    form.fields["constructs"] = checkboxes(_("Constructs"), unused_constructs(study))
    form.fields["questions"] = checkboxes(
        _("Single questions"), unused_questions(study, request.LANGUAGE_CODE)
    )

    def save() -> HttpResponseBase:
        with editing.editing(study):
            for name in form.cleaned_data["constructs"]:
                editing.add_bank_construct(study, name)
            questions = [bank.question(study, name) for name in form.cleaned_data["questions"]]
            editing.add_questions(study, questions)
        return redirect("questionnaire", study.pk)

    title = _("Add from the bank")
    lead = _("The bank's questions and their translations are model-written and not validated.")
    return form_page(request, title, form, save, _("Add"), lead=lead, wide_choices=True)


def edit(request: Request, study: Study, kind: str, part_id: int | None = None) -> HttpResponseBase:
    its_kind = part_kind(kind)
    is_new = not part_id
    part = its_kind.get(study, part_id) if part_id else its_kind.model(study=study)
    if not (is_new or study.is_draft or isinstance(part, Construct)):
        return wording_page(request, study, part, "questionnaire")
    editing.require_draft(study)
    initial = {}
    if is_new:
        next_code = f"q{study.questions.count() + 1}"
        initial = {"construct": request.GET.get("construct"), "code": next_code}
        if request.GET.get("place") in Place.values:
            initial["place"] = request.GET["place"]
    form = its_kind.form(study, instance=part, initial=initial, **bound(request))

    def save() -> HttpResponseBase:
        with editing.editing(study) as locked:
            with references.following(locked):
                form.store()
            form.check()
            if form.deleted:  # asking undoes the transaction
                text = _("These questions will be deleted: %(codes)s.")
                ask_first(request, text % {"codes": some(form.deleted, 20)})
        form.tell_of_removals(request)
        if is_new and isinstance(part, Construct):  # go on to its first question
            query = {"construct": part.pk, "place": form.cleaned_data["place"]}
            return redirect(reverse("new_part", args=[study.pk, "question"], query=query))
        return redirect("questionnaire", study.pk)

    return form_page(request, its_kind.title, form, save, deletable=not is_new)


def require_deletable(study: Study, part: Part) -> None:
    if isinstance(part, Scale):
        part_forms.require_unused(study, part.name)
        return
    if isinstance(part, Question):
        going = {part.code}
    else:
        going = set(part.questions.values_list("code", flat=True))
    editing.require_independent(study, going)


def loss_by_deleting(part: Part) -> Label:
    if not isinstance(part, Construct):
        return _("This cannot be undone.")
    codes = some(part.questions.values_list("code", flat=True), 20) or "–"
    text = _("Its questions are deleted with it: %(codes)s. This cannot be undone.")
    return text % {"codes": codes}


def delete(request: Request, study: Study, kind: str, part_id: int) -> HttpResponseBase:
    its_kind = part_kind(kind)
    editing.require_draft(study)
    part = its_kind.get(study, part_id)
    require_deletable(study, part)

    def act() -> HttpResponseBase:
        with editing.editing(study):
            require_deletable(study, part)  # again, now that nobody else can add a condition
            part.delete()
        return redirect("questionnaire", study.pk)

    title = _("Delete “%(name)s”") % {"name": part}
    text = loss_by_deleting(part)
    return confirm_page(request, title, text, act, button=_("Delete"), danger=True)
