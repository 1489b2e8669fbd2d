"""The list of studies, making one from its study file, and giving it more files."""

from typing import Self

from django.http import Http404, HttpResponse
from ninja import File, Form, Query, Router, Status, UploadedFile
from pydantic import (
    ConfigDict,
    ValidationError,
    model_validator,
)

from blindtaste.core.access import Action
from blindtaste.core.admin.uploads import queue_reading, store_uploads
from blindtaste.core.errors import FieldRefusal, Refusal
from blindtaste.core.file_settings import SINGLE_SETTINGS, FileSettings, checked_setting
from blindtaste.core.models import Job
from blindtaste.http_api import jobs, limits
from blindtaste.http_api.access import Bearer, Request
from blindtaste.http_api.errors import DOCUMENTED, field_at, message_of
from blindtaste.http_api.limits import Paging
from blindtaste.http_api.schemas import JobStatus, Page
from surveys.arms.replies import storable
from surveys.fieldwork.postings import Word
from surveys.fieldwork.status import summary_of
from surveys.importing import adding
from surveys.importing.kinds import KINDS
from surveys.models import JobName
from surveys.readers.recommendations import LONGEST_ALGORITHM_NAME
from surveys.status_schemas import StudySummary

WITHOUT_NUL = r"^[^\x00]*$"
UPLOADER = Bearer(Action.EDIT, limits.UPLOADS)


router = Router(tags=["studies"])


class Reading(FileSettings):
    model_config = ConfigDict(extra="forbid")

    columns: dict[Word, Word] = {}

    @model_validator(mode="after")
    def check(self) -> Self:
        for name in self.model_fields_set.intersection(SINGLE_SETTINGS):
            try:
                setattr(self, name, checked_setting(name, storable(getattr(self, name))))
            except Refusal as refusal:
                raise ValueError(f"{name}: {refusal}") from None
        return self


def reading_of(settings: str) -> Reading:
    try:
        return Reading.model_validate_json(settings)
    except ValidationError as error:
        first = error.errors()[0]
        raise FieldRefusal(field_at(["settings", *first["loc"]]), message_of(first)) from None


def answer(job: Job, response: HttpResponse) -> Status[JobStatus]:
    if job.state == Job.State.FAILED:
        raise FieldRefusal("files", job.error)
    return jobs.answer(job, response)


@router.get("/studies", auth=Bearer(Action.SEE), response={200: Page[StudySummary], **DOCUMENTED})
def list_studies(request: Request, paging: Query[Paging]) -> Page[StudySummary]:
    """The oldest first."""
    studies = request.auth.studies(Action.SEE).order_by("pk")
    summaries = list(map(summary_of, studies[paging.rows]))
    return Page[StudySummary](items=summaries, count=studies.count())


@router.post("/studies", auth=UPLOADER, response=jobs.JOB)
def create_study(
    request: Request, response: HttpResponse, files: File[list[UploadedFile]]
) -> Status[JobStatus]:
    """From a study file with its tables, or a zip of them. It replaces a draft of that slug."""
    user = request.auth.user
    arguments = {"uploads": store_uploads(files), "user_id": user.pk}
    return answer(queue_reading(JobName.CREATE, "", user, arguments), response)


@router.post("/studies/{slug}/files/{kind}", auth=UPLOADER, response=jobs.JOB)
def add_files(
    request: Request,
    response: HttpResponse,
    slug: str,
    kind: str,
    files: File[list[UploadedFile]],
    algorithm: str = Form("", max_length=LONGEST_ALGORITHM_NAME, pattern=WITHOUT_NUL),
    settings: Form[str] = "{}",
) -> Status[JobStatus]:
    """All or nothing. The kinds are those of the `add_file` command, such as lists or catalogue.

    `algorithm` says whose lists these are, where the file's name or a column does not. `settings`
    is a JSON object with the keys by which a study file says how to read a table.
    """
    if kind not in KINDS:
        raise Http404
    adding.require_one_unless_several(kind, len(files))
    reading = reading_of(settings)
    user = request.auth.user
    arguments = {
        "study_id": request.study.pk,
        "kind": kind,
        "uploads": store_uploads(files),
        "settings": reading.stated(),
        "algorithm": algorithm,
        "user_id": user.pk,
    }
    return answer(queue_reading(JobName.ADD_FILES, request.study.scope, user, arguments), response)
