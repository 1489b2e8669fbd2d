"""A study's home page: its state, what is missing and the next step."""

from dataclasses import dataclass

from django.conf import settings
from django.db.models import Count
from django.http import HttpResponseBase
from django.utils.translation import gettext as _

from blindtaste.core.access import Action, may
from blindtaste.core.admin.pages import Request, page
from surveys.admin.extensions import extensions
from surveys.admin.sharing import Share
from surveys.admin.stages import building_stages
from surveys.building import checks, readiness
from surveys.design import platforms
from surveys.design.blueprint import Blueprint
from surveys.fieldwork.invitations import address_for_posting
from surveys.models import COMPLETE_AND_KEPT, Kind, Status, Study


@dataclass(frozen=True)
class Headcount:
    invited: int
    started: int  # and not finished
    complete: int  # and not excluded


def headcount(study: Study) -> Headcount:
    people = study.participations.exclude(kind=Kind.PREVIEW)
    by_status = dict(people.values_list("status").annotate(Count("pk")))
    return Headcount(
        invited=sum(by_status.values()) - by_status.get(Status.WAITING, 0),
        started=by_status.get(Status.STARTED, 0),
        complete=people.filter(COMPLETE_AND_KEPT).count(),
    )


def problems_of(request: Request, blueprint: Blueprint) -> list[checks.Problem] | None:
    """None while the files are being checked."""
    if not blueprint.study.is_draft:
        return []
    if problems := checks.problems(blueprint):
        return problems
    in_files = readiness.known_problems(blueprint)
    if in_files and not may(request.user, Action.EDIT, blueprint.study):  # the details name people
        text = _("The files do not fit together yet. An editor can see why.")
        return [checks.Problem(in_files[0].section, text)]
    return in_files


def open_link_to_share(blueprint: Blueprint) -> Share | None:
    study = blueprint.study
    if study.is_running and blueprint.takes_strangers and not study.simulated:
        return Share(settings.PUBLIC_URL + platforms.entry_path(study))
    return None


def home(request: Request, study: Study) -> HttpResponseBase:
    blueprint = Blueprint(study)
    problems = problems_of(request, blueprint)
    checking = problems is None
    stages = building_stages(blueprint, problems or [])
    further_stages = [stage_of(request, study) for stage_of in extensions.stages]
    was_unblinded = study.double_blind and not study.blind
    response = page(
        request,
        "surveys/admin/home.html",
        str(study),
        is_home=True,
        study=study,
        stages=stages,
        checking=checking,
        next_stage=next((stage for stage in stages if stage.problems), None),
        panels=[stage for stage in further_stages if stage],
        open_link=blueprint.takes_strangers,
        invitations_address=address_for_posting(blueprint),
        share=open_link_to_share(blueprint),
        counts=headcount(study),
        arms=blueprint.conditions if was_unblinded else [],
        can_interview=study.is_running and may(request.user, Action.INTERVIEW, study),
    )
    if checking:
        response["Refresh"] = "2"
    return response
