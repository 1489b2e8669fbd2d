"""Long work is a job. Small work is the same job, done before the answer is sent."""

from http import HTTPStatus
from typing import Annotated

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from ninja import Path, Router, Status
from pydantic import Field

from blindtaste.core.access import Action
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job
from blindtaste.http_api.access import Bearer, Request
from blindtaste.http_api.errors import DOCUMENTED
from blindtaste.http_api.schemas import JobStatus, Waiting
from surveys.models import JobName, Study

SECONDS_BETWEEN_POLLS = 1
OF_THE_API = [JobName.CREATE, JobName.ADD_FILES, JobName.OPEN, JobName.DRAW_WAVE, JobName.REPEAT]
JOB = {200: JobStatus, 202: JobStatus, **DOCUMENTED}

RowId = Annotated[int, Field(ge=1, lt=2**63)]

router = Router(tags=["jobs"])


def status_of(job: Job) -> JobStatus:
    error = job.error if job.state == Job.State.FAILED else ""
    result = job.result or {}
    return JobStatus(id=job.pk, state=job.state, progress=job.progress, error=error, **result)


def answer(job: Job, response: HttpResponse) -> Status[JobStatus]:
    """For the request that has started it."""
    ledger.unless_failed(job)
    if not job.pending:
        return Status(HTTPStatus.OK, status_of(job))
    response["Location"] = f"/api/v1/jobs/{job.pk}"
    response["Retry-After"] = str(SECONDS_BETWEEN_POLLS)
    return Status(HTTPStatus.ACCEPTED, status_of(job))


def ask_again(response: HttpResponse) -> Status[Waiting]:
    """For a request whose answer a job is still preparing."""
    response["Retry-After"] = str(SECONDS_BETWEEN_POLLS)
    text = _("The results are being computed. Send the same request again.")
    return Status(HTTPStatus.ACCEPTED, Waiting(detail=text))


@router.get("/jobs/{job_id}", auth=Bearer(Action.SEE), response={200: JobStatus, **DOCUMENTED})
def follow_job(request: Request, job_id: Path[RowId]) -> JobStatus:
    """Of the jobs that this user has started in the last day, those that this token could have."""
    token = request.auth
    job = get_object_or_404(Job, pk=job_id, name__in=OF_THE_API, user=token.user)
    if job.name == JobName.CREATE:
        is_allowed = token.may_create
    else:
        study = get_object_or_404(Study, pk=job.arguments["study_id"])
        is_allowed = token.may(Action.EDIT, study)
    if not is_allowed:
        raise Http404
    return status_of(job)
