"""Uploads: a job reads the files, and `reviews` shows what it read before that is kept."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, bound, form_page, subject_of
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job, User
from blindtaste.core.storage.staged import size_of_uploads, store_upload
from blindtaste.core.tables.sources import Source, check_size
from blindtaste.core.texts import Label

READ_AT_ONCE_BYTES = 3 * 2**20
TABLE_FORMATS = _(
    "CSV, Excel, Parquet or JSON, up to 500 MB. You will see what was read before it is kept."
)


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


def store_uploads(files: Sequence[UploadedFile]) -> list[int]:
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
    formats: Label = TABLE_FORMATS,
    **arguments: object,
) -> HttpResponseBase:
    """The job gets the `uploads`, the `arguments`, and the fields of `form_class`."""
    form = form_class(**bound(request))
    form.fields["files"] = FilesField(
        label=_("Files") if several else _("File"),
        widget=SeveralFiles if several else forms.FileInput,
        help_text=formats,
    )

    def read() -> HttpResponseBase:
        files = form.cleaned_data.pop("files")
        job_arguments = {"uploads": store_uploads(files), **arguments, **form.cleaned_data}
        job = ledger.unless_failed(start_reading(request, job_name, job_arguments))
        return redirect(f"{request.path}{job.pk}/")

    button = _("Read the files") if several else _("Read the file")
    page = page or {}
    return form_page(request, title, form, read, button, **page)


def start_reading(request: Request, job_name: str, arguments: Mapping[str, Any]) -> Job:
    subject = subject_of(request)
    scope = subject.scope if subject else ""
    return queue_reading(job_name, scope, request.user, arguments)


def queue_reading(job_name: str, scope: str, user: User, arguments: Mapping[str, Any]) -> Job:
    """Small files are read in the request, with no wait for a worker."""
    is_small = size_of_uploads(arguments["uploads"]) < READ_AT_ONCE_BYTES
    return ledger.enqueue(job_name, scope, user, inline=is_small, **arguments)
