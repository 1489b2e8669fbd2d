"""Uploads: a job reads the files, a page shows what was read, and only then are they kept."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypedDict

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, bound, form_page, subject_of, until_done
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Dataset, Job
from blindtaste.core.storage import datasets
from blindtaste.core.storage.staged import StagedUploads, store_upload
from blindtaste.core.tables.sources import Source, check_size
from blindtaste.core.texts import Label

READ_AT_ONCE_BYTES = 3 * 2**20  # less than this is read in the request, with no wait for a worker
SETTLED_ALREADY = _("This upload has been kept or discarded already.")


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    """Its value is a list, even of one file."""

    def clean(self, data: object, initial: object = None) -> list[UploadedFile]:
        files = data if isinstance(data, list) else [data]
        if not files:
            files = [None]  # which is refused as a missing file
        clean_one = super().clean
        return [clean_one(file) for file in files]


class UploadPage(TypedDict, total=False):
    template: str
    lead: Label
    removable: str  # the address at which the present file is removed


def store_uploads(files: list[UploadedFile]) -> list[int]:
    for file in files:
        check_size(file.name or "", file.size or 0)
    return [store_upload(Source(file.name or "", file.read())).pk for file in files]


def upload_page(
    request: Request,
    title: Label,
    job_name: str,
    several: bool = False,
    page: UploadPage | None = None,
    form_class: type[forms.Form] = forms.Form,
    **arguments: object,
) -> HttpResponseBase:
    """The job gets the `uploads`, the `arguments`, and the fields of `form_class`."""
    form = form_class(**bound(request))
    form.fields["files"] = FilesField(
        label=_("Files") if several else _("File"),
        widget=SeveralFiles if several else forms.FileInput,
        help_text=_(
            "CSV, Excel, Parquet or JSON Lines, up to 500 MB. You will see what was read before "
            "it is kept."
        ),
    )

    def start_reading() -> HttpResponseBase:
        files = form.cleaned_data.pop("files")
        job_arguments = {"uploads": store_uploads(files), **arguments, **form.cleaned_data}
        is_small = sum(file.size for file in files) < READ_AT_ONCE_BYTES
        subject = subject_of(request)
        scope = subject.scope if subject else ""
        job = ledger.enqueue(job_name, scope, request.user, inline=is_small, **job_arguments)
        ledger.unless_failed(job)
        return redirect(f"{request.path}{job.pk}/")

    button = _("Read the files") if several else _("Read the file")
    page = page or {}
    return form_page(request, title, form, start_reading, button, **page)


def claim(job: Job) -> list[int]:
    """The ids of the job's datasets. The row's lock lets only one of two presses have them."""
    own_row = Job.objects.filter(pk=job.pk)
    result = own_row.select_for_update().values_list("result", flat=True).first()
    if not result:
        raise Refusal(str(SETTLED_ALREADY))
    own_row.update(result=None)  # with it go the previews, which may be personal
    return StagedUploads.model_validate(result).datasets


@contextmanager
def taken(job: Job | None) -> Iterator[list[Dataset]]:
    """The datasets that the job has staged, once. After an error inside, they can be had again."""
    with transaction.atomic():
        dataset_ids = claim(job) if job else []
        staged = list(Dataset.objects.filter(pk__in=dataset_ids).order_by("pk"))
        if len(staged) < len(dataset_ids):
            raise Refusal(_("The upload is no longer here. Please upload it again."))
        yield staged


def discard(job: Job) -> None:
    with taken(job) as staged:
        dataset_ids = [dataset.pk for dataset in staged]
    datasets.discard_unused(dataset_ids)


def review_page(
    request: Request,
    job: Job,
    keep: Callable[[], HttpResponseBase],
    form: forms.BaseForm | None = None,
    button: Label = _("Keep"),
    lead: Label = "",
) -> HttpResponseBase:
    """Waits for the job, then shows what it read, to be kept or discarded."""
    if waiting := until_done(request, job, _("Reading")):
        return waiting
    back = subject_of(request) or "admin:index"
    if not job.result:
        messages.info(request, SETTLED_ALREADY)
        return redirect(back)
    if "discard" in request.POST:
        discard(job)
        return redirect(back)
    return form_page(
        request,
        _("Check what was read"),
        form or forms.Form(**bound(request)),
        keep,
        button,
        template="admin/review.html",
        lead=lead,
        previews=StagedUploads.model_validate(job.result).previews,
    )
