"""A study's one shared address: the open link, or for a panel the signed in-app link."""

import re
from dataclasses import replace
from datetime import timedelta
from http import HTTPStatus

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect

from blindtaste.core.web import client_address
from surveys.design import platforms
from surveys.design.blueprint import Blueprint
from surveys.design.revisions import blueprint_at
from surveys.models import Kind, Participation, Status, Study
from surveys.models.study import new_token
from surveys.taking import enrolment, entry, flow, live_lists
from surveys.taking.steps.consent import consent_page, terms_seen
from surveys.taking.steps.done import CLOSED, outcome_page
from surveys.taking.visit import Visit
from surveys.views.decorators import participant_view

TOKEN = re.compile(r"[0-9a-f]{32}")
# It holds the tokens of the people who entered in this browser, with dots between.
COOKIE = "participation"
COOKIE_LIFE = timedelta(days=365)
MOST_REMEMBERED = 20


@participant_view
def enter(request: HttpRequest, token: str) -> HttpResponse:
    opened = Study.objects.filter(token=token, simulated=False).exclude(state=Study.State.DRAFT)
    match = opened.values_list("pk", "revision").first()
    if match is None:
        raise Http404
    study_id, revision = match
    visit = Visit(request, blueprint_at(study_id, revision))
    return open_link(visit) if visit.blueprint.open_link else signed_link(visit)


def signed_link(visit: Visit) -> HttpResponse:
    query = visit.request.GET
    user_id = query.get("user", "")
    expires = query.get("expires", "")
    signature = query.get("signature", "")
    if not platforms.is_signed(visit.study, user_id, expires, signature):
        return visit.render("notice", HTTPStatus.FORBIDDEN, reason="expired")
    # The last condition is the partial index's own, which lets that serve.
    sampled = visit.study.participations.filter(kind=Kind.REAL, user_id=user_id, user_id__gt="")
    if person := sampled.exclude(status=Status.WAITING).first():
        return HttpResponseRedirect(person.path)
    return outcome_page(visit, Status.SCREENED_OUT, user_id)


def open_link(visit: Visit) -> HttpResponse:
    request = visit.request
    outside_id = ""
    if visit.study.platform:
        outside_id = request.GET.get(platforms.id_parameter(visit.study), "").strip()
        if not platforms.OUTSIDE_ID.fullmatch(outside_id):
            return visit.render("notice", HTTPStatus.BAD_REQUEST, reason="no id")
    ticket = request.POST.get("ticket", "")
    if not TOKEN.fullmatch(ticket):
        ticket = ""
    if person := recognised(visit, ticket, outside_id):
        return hand_over(visit, person, ticket)
    if visit.study.is_later_session:
        return outcome_page(visit, Status.SCREENED_OUT, outside_id)
    if request.method == "POST":
        return let_in(visit, ticket, outside_id)
    return greet(visit, outside_id)


def recognised(visit: Visit, ticket: str, outside_id: str) -> Participation | None:
    """Someone who has entered before. With a platform's id, the id alone says who this is."""
    person = entry.returning(visit.study, ticket, outside_id)
    if person or outside_id or visit.study.shared_devices:
        return person
    remembered = remembered_tokens(visit.request)
    return entry.returning(visit.study, remembered[0], "") if remembered else None


def greet(visit: Visit, outside_id: str) -> HttpResponse:
    """A newcomer's GET."""
    if outcome := shut_outcome(visit.blueprint):
        return outcome_page(visit, outcome, outside_id)
    if "declined" in visit.request.GET:
        return outcome_page(visit, Status.DECLINED, outside_id)
    return consent_page(visit, ticket=new_token())


def let_in(visit: Visit, ticket: str, outside_id: str) -> HttpResponse:
    """A newcomer's POST. Nothing is stored of someone who declines, or finds the study shut."""
    request = visit.request
    if shut_outcome(visit.blueprint):
        return back_to_door(visit)
    if "decline" in request.POST:
        return back_to_door(visit, declined=True)
    ticket = entry.usable_ticket(visit.study, ticket, outside_id)
    person = entry.enter(visit.blueprint, ticket, outside_id, client_address(request))
    if person is None:
        return visit.render("notice", HTTPStatus.TOO_MANY_REQUESTS, reason="too many")
    return hand_over(visit, person, ticket)


def shut_outcome(blueprint: Blueprint) -> str | None:
    """Why nobody new can enter now."""
    if not blueprint.study.takes_answers:
        return CLOSED
    return Status.FULL if enrolment.is_full(blueprint) else None


def back_to_door(visit: Visit, declined: bool = False) -> HttpResponse:
    query = visit.request.GET.copy()
    query["lang"] = visit.language
    if declined:
        query["declined"] = "1"
    return HttpResponseRedirect(f"{visit.request.path}?{query.urlencode()}")


def hand_over(visit: Visit, person: Participation, ticket: str) -> HttpResponse:
    """Sends the person to their private link, with their consent recorded if this gives it."""
    request = visit.request
    preset = platforms.preset_of(visit.study)
    knows_token = person.token in [ticket, *remembered_tokens(request)]
    if preset and preset.guessable and not knows_token:
        return visit.render("notice", HTTPStatus.FORBIDDEN, reason="elsewhere")
    agrees = request.method == "POST" and "decline" not in request.POST
    if agrees and visit.study.takes_answers:
        person = flow.consent(visit.blueprint, person, terms_seen(visit)) or person
        live_lists.start_if_due(visit.blueprint, person)
    response = replace(visit, token=person.token).redirect(person)
    remember(request, response, person)
    return response


def remembered_tokens(request: HttpRequest) -> list[str]:
    """Of the people who entered in this browser, the latest first."""
    parts = request.COOKIES.get(COOKIE, "").split(".")
    return [part for part in parts if TOKEN.fullmatch(part)]


def remember(request: HttpRequest, response: HttpResponse, person: Participation) -> None:
    tokens = list(dict.fromkeys([person.token, *remembered_tokens(request)]))
    response.set_cookie(
        COOKIE,
        ".".join(tokens[:MOST_REMEMBERED]),
        max_age=COOKIE_LIFE,
        path=request.path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
