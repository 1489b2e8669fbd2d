"""The page that shows what a job has read, to be kept, read in another way, or discarded."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponseBase, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, bound, form_page, subject_of, until_done
from blindtaste.core.admin.reading_form import ReadingForm
from blindtaste.core.admin.uploads import start_reading
from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset, Job
from blindtaste.core.storage import datasets
from blindtaste.core.storage.staged import Preview, StagedUploads, upload_is_gone
from blindtaste.core.texts import Label

SETTLED_ALREADY = _("This upload has been kept or discarded already.")
READ_AGAIN = _("The files have been read again. Check them before you keep them.")


class ReviewedFile(NamedTuple):
    preview: Preview
    form: ReadingForm | None  # a table that a study file names is read as that says

    @property
    def columns(self) -> list[tuple[str, str | None]]:
        """Each header with its role: empty if it is used as it is, None if it is passed over."""
        return [(header, self.preview.uses.get(header)) for header in self.preview.headers]


def claim(job: Job) -> StagedUploads:
    """The job's result. The row's lock lets only one of two presses have it."""
    own_row = Job.objects.filter(pk=job.pk)
    stored = own_row.select_for_update().values_list("result", flat=True).first()
    staged = StagedUploads.model_validate(stored) if stored else None
    if staged is None or staged.read_again_by:
        raise Refusal(str(SETTLED_ALREADY))
    own_row.update(result=None)  # with it go the previews, which may be personal
    return staged


@contextmanager
def taken(job: Job | None) -> Iterator[list[Dataset]]:
    """The datasets that the job has staged, once. After an error inside, they can be had again."""
    with transaction.atomic():
        dataset_ids = claim(job).datasets if job else []
        staged = list(Dataset.objects.filter(pk__in=dataset_ids).order_by("pk"))
        if len(staged) < len(dataset_ids):
            raise upload_is_gone()
        yield staged
        if job:
            transaction.on_commit(lambda: datasets.discard_unused(job.arguments["uploads"]))


def discard(job: Job) -> None:
    with transaction.atomic():
        staged = claim(job)
    datasets.discard_unused([*staged.datasets, *job.arguments["uploads"]])


def read_again(request: Request, job: Job, readings: Sequence[ReadingForm]) -> Job:
    """A new job, so that a page which still shows the old reading cannot keep the new one."""
    wanted = [reading for reading in readings if not reading.is_left_out]
    upload_ids = [reading.preview.upload for reading in wanted]
    settings = [reading.settings().stated() for reading in wanted]
    with transaction.atomic():
        staged = claim(job)
    left_out = set(job.arguments["uploads"]) - set(upload_ids)
    datasets.discard_unused([*staged.datasets, *left_out])
    arguments = job.arguments | {"uploads": upload_ids, "settings": settings}
    new_job = start_reading(request, job.name, arguments)
    forwarding = StagedUploads(read_again_by=new_job.pk)
    Job.objects.filter(pk=job.pk).update(result=forwarding.model_dump())
    return new_job


def review_page(
    request: Request,
    job: Job,
    keep: Callable[[], HttpResponseBase],
    form: forms.BaseForm | None = None,
    button: Label = _("Keep"),
    lead: Label = "",
) -> HttpResponseBase:
    """Waits for the job first. Its address must end in the job's id, below the upload page's."""
    if waiting := until_done(request, job, _("Reading")):
        return waiting
    back = subject_of(request) or "admin:index"
    if not job.result:
        messages.info(request, SETTLED_ALREADY)
        return redirect(back)
    staged = StagedUploads.model_validate(job.result)
    if staged.read_again_by:
        if request.method == "POST":
            messages.info(request, READ_AGAIN)
        return redirect(review_address(request, staged.read_again_by))

    form = form or forms.Form(**bound(request))
    files = reviewed_files(request, staged.previews)
    readings = [file.form for file in files if file.form]
    all_left_out = bool(readings) and all(reading.is_left_out for reading in readings)
    if "discard" in request.POST or all_left_out:
        discard(job)
        return redirect(back if staged.can_be_kept else upload_address(request))

    # What is kept must be what was shown, so a change is read first, whichever button was pressed.
    is_changed = any(reading.changes for reading in readings)
    cannot_keep = request.method == "POST" and not staged.can_be_kept
    if readings and (is_changed or cannot_keep or "read_again" in request.POST):
        new_job = read_again(request, job, readings)
        if "read_again" not in request.POST:
            messages.info(request, READ_AGAIN)
        return redirect(review_address(request, new_job.pk) + typed_into(form, request.POST))

    restore_typed(form, request.GET)
    return form_page(
        request,
        _("Check what was read"),
        form,
        keep,
        button,
        template="admin/review.html",
        lead=lead if staged.can_be_kept else "",
        files=files,
        can_be_kept=staged.can_be_kept,
    )


def reviewed_files(request: Request, previews: Sequence[Preview]) -> list[ReviewedFile]:
    data = request.POST if request.method == "POST" else None
    is_alone = len(previews) == 1
    return [
        ReviewedFile(
            preview, ReadingForm(preview, number, data, is_alone) if preview.upload else None
        )
        for number, preview in enumerate(previews, 1)
    ]


def upload_address(request: Request) -> str:
    return request.path.rstrip("/").rpartition("/")[0] + "/"


def review_address(request: Request, job_id: int) -> str:
    return f"{upload_address(request)}{job_id}/"


def typed_into(form: forms.BaseForm, sent: QueryDict) -> str:
    """As a query, to carry a title or a name over to the next reading's page."""
    typed = {name: sent.getlist(name) for name in form.fields if name in sent}
    return "?" + urlencode(typed, doseq=True) if typed else ""


def restore_typed(form: forms.BaseForm, query: QueryDict) -> None:
    for name, field in form.fields.items():
        if name in query:
            form.initial[name] = field.widget.value_from_datadict(query, {}, name)
