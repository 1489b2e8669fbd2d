"""A study's status and log, and the steps from draft to unblinded."""

from django.http import HttpResponse
from django.utils.translation import gettext as _
from ninja import Query, Router, Status

from blindtaste.core.access import Action
from blindtaste.core.errors import FieldRefusal
from blindtaste.http_api import jobs
from blindtaste.http_api.access import Bearer, Request, forbidden, require_reach
from blindtaste.http_api.errors import DOCUMENTED
from blindtaste.http_api.limits import Paging
from blindtaste.http_api.schemas import Arm, Closing, JobStatus, LogLine, Page, Unblinding
from surveys.building import editing, joining, readiness, unblinding
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import repeating
from surveys.fieldwork.status import status_of
from surveys.status_schemas import StudyStatus
from surveys.taking import closing

READER = Bearer(Action.READ)
EDITOR = Bearer(Action.EDIT)

router = Router(tags=["studies"])


@router.get("/studies/{slug}", auth=READER, response={200: StudyStatus, **DOCUMENTED})
def study_status(request: Request, slug: str) -> StudyStatus:
    """It has no figure by arm, so it is no look."""
    return status_of(request.study)


@router.get("/studies/{slug}/log", auth=READER, response={200: Page[LogLine], **DOCUMENTED})
def audit_log(request: Request, slug: str, paging: Query[Paging]) -> Page[LogLine]:
    """The oldest first."""
    events = request.study.events.order_by("pk")
    rows = events.values_list("at", "user__username", "action", "detail")[paging.rows]
    lines = [
        LogLine(at=at, user=user, action=action, detail=detail) for at, user, action, detail in rows
    ]
    return Page[LogLine](items=lines, count=events.count())


@router.post("/studies/{slug}/open", auth=EDITOR, response=jobs.JOB)
def open_study(request: Request, response: HttpResponse, slug: str) -> Status[JobStatus]:
    """Checks the draft, freezes it and draws its sample."""
    study = request.study
    editing.require_draft(study)
    require_reach(request, joining.fellows(study))
    return jobs.answer(readiness.queue_opening(Blueprint(study), request.auth.user), response)


@router.post("/studies/{slug}/close", auth=EDITOR, response={200: Closing, **DOCUMENTED})
def close_study(request: Request, slug: str) -> Closing:
    """People who are under way can still finish. To close it again changes nothing."""
    study = request.study
    cost = closing.cost_of_closing(study)
    closing.close_study(study, request.auth.user)
    return Closing(**dict(status_of(study)), warnings=[cost] if cost else [])


@router.post("/studies/{slug}/unblind", auth=EDITOR, response={200: Unblinding, **DOCUMENTED})
def unblind_study(request: Request, slug: str, confirm: bool = False) -> Unblinding:
    """For a closed study. If it would name arms in other studies of a series, give `confirm`."""
    study = request.study
    unblinding.require_closed(study)
    others = unblinding.also_unblinded(study)
    require_reach(request, others)
    if others and not confirm:
        advice = _("To go on, add ?confirm=true.")
        raise FieldRefusal("confirm", f"{unblinding.warning_of(others)} {advice}")
    unblinding.unblind(study, request.auth.user)
    arms = [Arm(code=arm.code, name=arm.name) for arm in Blueprint(study).conditions]
    return Unblinding(**dict(status_of(study)), arms=arms)


@router.post("/studies/{slug}/repeat", auth=EDITOR, response=jobs.JOB)
def repeat_study(
    request: Request, response: HttpResponse, slug: str, wish: repeating.Wish
) -> Status[JobStatus]:
    """Makes the next study of its series, and opens it. Each study is repeated only once."""
    token = request.auth
    if token.study_id and not token.with_series:  # it could not reach what it made
        raise forbidden()
    return jobs.answer(repeating.queue(request.study, wish, token.user), response)
