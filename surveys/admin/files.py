"""Uploading a study's files, of whatever kind."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin import reviews, uploads
from blindtaste.core.admin.pages import Request, bound, confirm_page, own_job
from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset, Job
from blindtaste.core.storage.staged import StagedUploads
from blindtaste.core.texts import Label
from surveys.admin.extensions import extensions
from surveys.building import attaching, editing
from surveys.importing import keeping
from surveys.importing.kinds import KINDS, lists
from surveys.importing.kinds.base import FileKind
from surveys.importing.kinds.media import MediaFiles
from surveys.models import Algorithm, JobName, Study, locks
from surveys.readers.recommendations import LONGEST_ALGORITHM_NAME


def kind_or_404(name: str) -> FileKind:
    if name not in KINDS:
        raise Http404
    return KINDS[name]


def back_to_list(study: Study, kind: FileKind) -> HttpResponseBase:
    return redirect(kind.page or extensions.user_files_page, study.pk)


def upload(request: Request, study: Study, kind: str) -> HttpResponseBase:
    file_kind = kind_or_404(kind)
    algorithm = request.GET.get("algorithm", "")
    page = uploads.UploadPage(lead=file_kind.description)
    if study.is_draft and study.dataset(kind):
        page["removable"] = f"{request.path}remove/"
    return uploads.upload_page(
        request,
        f"{file_kind.title}: {algorithm}" if algorithm else file_kind.title,
        JobName.READ_FILES,
        several=file_kind.several_at_once and not algorithm,
        page=page,
        form_class=file_kind.upload_form,
        formats=file_kind.formats or uploads.TABLE_FORMATS,
        kind=kind,
        study_id=study.pk,
        algorithm=algorithm,
    )


def name_field(dataset: Dataset) -> str:
    return f"name-{dataset.pk}"


def has_lists(algorithm: Algorithm) -> bool:
    return algorithm.source != Algorithm.Source.FILE or algorithm.datasets.exists()


def clash_form(request: Request, study: Study, job: Job) -> forms.Form:
    """Asks about each new algorithm whose name is in use.

    Its field's value is the name that it is kept under.
    """
    form = forms.Form(**bound(request))
    if not study.is_draft or job.arguments.get("algorithm") or not job.result:
        return form
    dataset_ids = StagedUploads.model_validate(job.result).datasets
    staged = list(Dataset.objects.filter(pk__in=dataset_ids, kind="lists").order_by("pk"))
    new_names = lists.algorithms_in(staged)
    algorithms = list(study.algorithms.all())
    names_with_lists = {algorithm.name for algorithm in algorithms if has_lists(algorithm)}
    taken_names = {algorithm.name for algorithm in algorithms} | set(new_names)
    for dataset, name in zip(staged, new_names, strict=True):
        if name not in names_with_lists:
            continue
        free_name = editing.free_name(name, taken_names)[-LONGEST_ALGORITHM_NAME:]
        form.fields[name_field(dataset)] = forms.ChoiceField(
            label=_("There is an algorithm “%(name)s” already.") % {"name": name},
            choices=[
                (free_name, _("Add it as “%(name)s”") % {"name": free_name}),
                (name, _("Replace its lists")),
            ],
        )
    return form


def replaced_file(study: Study, kind: FileKind, algorithm: str | None) -> str | None:
    """The name of the file whose place an upload would take."""
    named = study.algorithms.filter(name=algorithm).first()
    if named and (files := named.files()):
        return files[0].name
    return study.datasets.filter(kind=kind.name).values_list("name", flat=True).last()


def review_lead(study: Study, kind: FileKind, algorithm: str | None) -> Label:
    if not study.is_draft and kind.only_adds_once_open:
        return _(
            "The study is open, so only new people's lists and new items are added. Nothing that "
            "is there changes."
        )
    if isinstance(kind, MediaFiles):
        has_some = study.dataset(kind.name)
        return _("These are added, and replace any files of the same names.") if has_some else ""
    if file_name := replaced_file(study, kind, algorithm):
        return _("Keeping this replaces %(file)s.") % {"file": file_name}
    return ""


def review(request: Request, study: Study, kind: str, job_id: int) -> HttpResponseBase:
    job = own_job(request, job_id, JobName.READ_FILES)
    file_kind = KINDS[job.arguments["kind"]]  # what was uploaded, whatever the address says
    form = clash_form(request, study, job)

    def keep() -> HttpResponseBase:
        with locks.changing(study) as locked, reviews.taken(job) as staged:
            if study.opened_at and job.created_at < study.opened_at:
                raise Refusal(_("The study was opened after this upload. Please upload it again."))
            for dataset in staged:
                if chosen_name := form.cleaned_data.get(name_field(dataset)):
                    lists.rename_algorithm(dataset, chosen_name)
            keeping.keep_all(locked, staged, request.user)
        messages.success(request, _("The file is kept."))
        return back_to_list(study, file_kind)

    lead = review_lead(study, file_kind, job.arguments.get("algorithm"))
    return reviews.review_page(request, job, keep, form, lead=lead)


def remove(request: Request, study: Study, kind: str) -> HttpResponseBase:
    file_kind = kind_or_404(kind)

    def detach() -> HttpResponseBase:
        with editing.editing(study) as locked:
            attaching.detach(locked, kind)
        return back_to_list(study, file_kind)

    is_media = isinstance(file_kind, MediaFiles)
    text = _("All the study's images, audio and video go.") if is_media else file_kind.title
    return confirm_page(request, _("Remove the file"), text, detach, danger=True)
