"""Taking files in the admin: a job reads them, a page shows what was read, and only then are they
kept.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, bound, form_page, until_done
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Dataset, Job
from blindtaste.core.storage import datasets
from blindtaste.core.tables.sources import Source, check_size

READ_AT_ONCE_BYTES = 3 * 2**20


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        files = data if isinstance(data, list) else [data]
        return [forms.FileField.clean(self, file) for file in files or [None]]


def upload_page(
    request: Request,
    title: Any,
    job_name: str,
    several: bool = False,
    page: Any = None,
    form_class: type[forms.Form] = forms.Form,
    **arguments: Any,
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

    def start() -> HttpResponseBase:
        files = form.cleaned_data.pop("files")
        arguments.update(form.cleaned_data)
        for file in files:
            check_size(file.name, file.size)
        uploads = [datasets.store_upload(Source(file.name, file.read())).pk for file in files]
        subject, small = (
            getattr(request, "subject", None),
            sum(file.size for file in files) < READ_AT_ONCE_BYTES,
        )
        job = ledger.enqueue(
            job_name,
            subject.scope if subject else "",
            request.user,
            inline=small,
            uploads=uploads,
            **arguments,
        )
        ledger.unless_failed(job)
        return redirect(f"{request.path}{job.pk}/")

    return form_page(
        request,
        title,
        form,
        start,
        _("Read the files") if several else _("Read the file"),
        **(page or {}),
    )


@contextmanager
def taken(job: Job | None) -> Iterator[list[Dataset]]:
    """The staged datasets, once. The job forgets what it showed of them, which may be personal."""
    with transaction.atomic():
        ids = []
        if job:
            result = (
                Job.objects.select_for_update()
                .filter(pk=job.pk)
                .values_list("result", flat=True)
                .first()
            )
            if not result:
                raise Refusal(_("This upload has been kept or discarded already."))
            ids = result["datasets"]
            Job.objects.filter(pk=job.pk).update(result=None)
        staged = list(Dataset.objects.filter(pk__in=ids).order_by("pk"))
        if len(staged) < len(ids):
            raise Refusal(_("The upload is no longer here. Please upload it again."))
        yield staged


def review_page(
    request: Request,
    job: Job,
    keep: Callable[[], HttpResponseBase],
    form: forms.BaseForm | None = None,
    **context: Any,
) -> HttpResponseBase:
    if waiting := until_done(request, job, _("Reading")):
        return waiting
    if not job.result or "discard" in request.POST:
        if job.result:
            with taken(job) as staged:
                ids = [dataset.pk for dataset in staged]
            datasets.discard_unused(ids)
        else:
            messages.info(request, _("This upload has been kept or discarded already."))
        return redirect(getattr(request, "subject", "admin:index"))
    context = {
        "button": _("Keep"),
        "template": "admin/review.html",
        "previews": job.result["previews"],
    } | context
    return form_page(
        request, _("Check what was read"), form or forms.Form(**bound(request)), keep, **context
    )
