"""The quick start: list files in, a study out."""

from django import forms
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin import uploads as admin_uploads
from blindtaste.core.admin.pages import Request, bound, form_page, own_job
from blindtaste.core.texts import in_each_language
from surveys.admin.forms import checkboxes
from surveys.building import editing
from surveys.design import bank
from surveys.importing import keeping
from surveys.models import Design, JobName, Study

ONE_PAIR = "one-pair"


class StartForm(forms.Form):
    title = forms.CharField(
        label=_("Title"),
        max_length=200,
        initial=_("Which suggestions suit you?"),
        help_text=_("Participants see it, so name no algorithm."),
    )
    item_kind = forms.ChoiceField(label=_("What is recommended"), choices=Study.ItemKind)
    constructs = checkboxes(_("What to measure"), list(bank.CONSTRUCT_NAMES.items()))
    design = forms.ChoiceField(
        label=_("Design"),
        choices=[
            *Design.choices,
            (ONE_PAIR, _("One pair side by side, with a first impression and a forced choice")),
        ],
    )
    folded = {_("Advanced"): ["design"]}


def upload(request: Request) -> HttpResponseBase:
    page = {"template": "surveys/admin/start.html"}
    return admin_uploads.upload_page(
        request, _("New study"), JobName.READ_FILES, several=True, page=page, kind="lists"
    )


def create(request: Request, job_id: int | None = None) -> HttpResponseBase:
    job = own_job(request, job_id, JobName.READ_FILES) if job_id else None
    form = StartForm(initial={"constructs": bank.CORE_CONSTRUCTS}, **bound(request))

    def save() -> HttpResponseBase:
        given, language = form.cleaned_data, request.LANGUAGE_CODE
        study = Study(
            slug=editing.free_slug(given["title"]),
            title={language: given["title"]},
            language=language,
        )
        if given["title"] == StartForm.base_fields["title"].initial:
            study.title = in_each_language(
                study.possible_languages, StartForm.base_fields["title"].initial
            )
        study.item_kind, study.owner = given["item_kind"], request.user
        with admin_uploads.taken(job) as staged, editing.editing(editing.create(study)) as locked:
            keeping.keep_all(locked, staged)
            for name in given["constructs"]:
                editing.add_bank_construct(study, name)
            if given["design"] == ONE_PAIR:
                editing.apply_one_pair_template(study)
            else:
                study.design = given["design"]
        return redirect(study)

    if job:
        return admin_uploads.review_page(request, job, save, form, button=_("Create the study"))
    return form_page(request, _("New study"), form, save, _("Create the study"))
