"""The quick start: list files in, a study out. Or a whole study, from its study file."""

from django import forms
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin import reviews, uploads
from blindtaste.core.admin.pages import Request, bound, form_page, own_job
from blindtaste.core.storage.staged import StagedUploads
from blindtaste.core.texts import in_each_language
from surveys.admin.forms import checkboxes
from surveys.building import editing
from surveys.design import bank
from surveys.importing import keeping
from surveys.importing.studyfile import uploaded
from surveys.models import Design, JobName, Study

ONE_PAIR = "one-pair"  # a template, offered beside the designs
USUAL_TITLE = _("Which suggestions suit you?")


class StartForm(forms.Form):
    title = forms.CharField(
        label=_("Title"),
        max_length=200,
        initial=USUAL_TITLE,
        help_text=_("Participants see it, so name no algorithm."),
    )
    item_kind = forms.ChoiceField(label=_("What is recommended"), choices=Study.ItemKind)
    constructs = checkboxes(_("What to measure"), bank.LIST_CONSTRUCT_NAMES.items())
    design = forms.ChoiceField(
        label=_("Design"),
        choices=[
            *Design.choices,
            (ONE_PAIR, _("One pair side by side, with a first impression and a forced choice")),
        ],
    )
    folded = {_("Advanced"): ["design"]}


def upload(request: Request) -> HttpResponseBase:
    page = uploads.UploadPage(template="surveys/admin/start.html")
    return uploads.upload_page(
        request, _("New study"), JobName.READ_FILES, several=True, page=page, kind="lists"
    )


def new_study(request: Request, title: str, item_kind: str) -> Study:
    """Its main language is the one in which the researcher has the admin."""
    language = request.LANGUAGE_CODE
    study = Study(
        slug=editing.free_slug(title),
        title={language: title},
        language=language,
        item_kind=item_kind,
        owner=request.user,
    )
    if title == USUAL_TITLE:
        study.title = in_each_language(study.possible_languages, USUAL_TITLE)
    return study


def create(request: Request, job_id: int | None = None) -> HttpResponseBase:
    """Makes a study of the lists that a job has read, or with no job an empty one."""
    job = own_job(request, job_id, JobName.READ_FILES) if job_id else None
    form = StartForm(initial={"constructs": bank.CORE_CONSTRUCTS}, **bound(request))

    def save() -> HttpResponseBase:
        answers = form.cleaned_data
        study = new_study(request, answers["title"], answers["item_kind"])
        with reviews.taken(job) as staged:
            editing.create(study)
            with editing.editing(study) as draft:
                keeping.keep_all(draft, staged)
                for name in answers["constructs"]:
                    editing.add_bank_construct(draft, name)
                if answers["design"] == ONE_PAIR:
                    editing.apply_one_pair_template(draft)
                else:
                    draft.design = answers["design"]
        return redirect(study)

    button = _("Create the study")
    if job:
        return reviews.review_page(request, job, save, form, button)
    return form_page(request, _("New study"), form, save, button)


def upload_study_file(request: Request) -> HttpResponseBase:
    lead = _("Choose a study file with the tables that it names, or a zip that holds them all.")
    return uploads.upload_page(
        request,
        _("Load a study file"),
        JobName.READ_STUDY_FILE,
        several=True,
        page={"lead": lead},
        formats=_("Up to 500 MB. You will see what was read before it becomes a new draft."),
        user_id=request.user.pk,
    )


def review_study_file(request: Request, job_id: int) -> HttpResponseBase:
    job = own_job(request, job_id, JobName.READ_STUDY_FILE)

    def save() -> HttpResponseBase:
        with reviews.taken(job) as staged:
            name, text = StagedUploads.model_validate(job.result).study_file
            return redirect(uploaded.create(name, text, staged, request.user))

    return reviews.review_page(request, job, save, button=_("Create the study"))
