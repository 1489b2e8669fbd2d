"""A study's one shared address: the open link, or for a panel the signed in-app link."""

import re
from dataclasses import replace

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect

from blindtaste.core.web import client_address
from surveys.design import platforms
from surveys.design.blueprint import Blueprint, blueprint_at
from surveys.design.page_plan import FETCH
from surveys.models import Kind, Participation, Status, Study
from surveys.models.study import new_token
from surveys.taking import enrolment, entry, flow, live_lists
from surveys.views.visit import Visit, participant_view

COOKIE = "participation"
COOKIE_SECONDS = 365 * 24 * 3600
MOST_REMEMBERED = 20


def token_in(text: str) -> str:
    return text if re.fullmatch(r"[0-9a-f]{32}", text) else ""


@participant_view
def enter(request: HttpRequest, token: str) -> HttpResponse:
    found = (
        Study.objects.filter(token=token, simulated=False)
        .exclude(state=Study.State.DRAFT)
        .values_list("pk", "revision")
        .first()
    )
    if not found:
        raise Http404
    visit = Visit(request, blueprint_at(*found))
    return open_link(visit) if visit.blueprint.open_link else signed_link(visit)


def signed_link(visit: Visit) -> HttpResponse:
    user_id, expires, signature = (
        visit.request.GET.get(name, "") for name in ("user", "expires", "signature")
    )
    if not platforms.is_signed(visit.study, user_id, expires, signature):
        return visit.render("notice", 403, reason="expired")
    invited = visit.study.participations.filter(
        kind=Kind.REAL, user_id=user_id, user_id__gt=""
    ).exclude(status=Status.WAITING)
    if person := invited.first():
        return HttpResponseRedirect(person.path)
    return visit.outcome_page(Status.SCREENED_OUT, user_id)


def open_link(visit: Visit) -> HttpResponse:
    request, study = visit.request, visit.study
    outside_id = (
        request.GET.get(platforms.id_parameter(study), "").strip() if study.platform else ""
    )
    if study.platform and not platforms.OUTSIDE_ID.fullmatch(outside_id):
        return visit.render("notice", 400, reason="no id")
    ticket = token_in(request.POST.get("ticket", ""))
    person = entry.returning(study, ticket, outside_id)
    if not (
        person or outside_id or study.shared_devices
    ):  # with an id, the id alone says who this is
        person = entry.returning(study, next(iter(remembered_tokens(request)), ""), "")
    if person:
        return hand_over(visit, person, ticket)
    shut = shut_outcome(visit.blueprint)
    if request.method != "POST":
        if shut or "declined" in request.GET:
            return visit.outcome_page(shut or Status.DECLINED, outside_id)
        return visit.consent_page(ticket=new_token())
    if shut or "decline" in request.POST:
        query = request.GET.copy()
        query["lang"] = visit.language
        if not shut:
            query["declined"] = "1"
        return HttpResponseRedirect(f"{request.path}?{query.urlencode()}")
    ticket = entry.usable_ticket(study, ticket, outside_id)
    if not (person := entry.enter(visit.blueprint, ticket, outside_id, client_address(request))):
        return visit.render("notice", 429, reason="too many")
    return hand_over(visit, person, ticket)


def shut_outcome(blueprint: Blueprint) -> str | None:
    """Why nobody new can enter now."""
    if not blueprint.study.takes_answers:
        return "closed"
    return Status.FULL if enrolment.is_full(blueprint) else None


def remembered_tokens(request: HttpRequest) -> list[str]:
    """Of the people who entered in this browser, the latest first."""
    return [token for token in request.COOKIES.get(COOKIE, "").split(".") if token_in(token)]


def hand_over(visit: Visit, person: Participation, ticket: str) -> HttpResponse:
    request, preset = visit.request, platforms.preset_of(visit.study)
    remembered = remembered_tokens(request)
    if preset and preset.guessable and person.token not in [ticket, *remembered]:
        return visit.render("notice", 403, reason="elsewhere")
    if request.method == "POST" and "decline" not in request.POST and visit.study.takes_answers:
        person = flow.consent(visit.blueprint, person, visit.terms()) or person
        if person.step == FETCH:
            live_lists.start(visit.blueprint, person)
    response = replace(visit, token=person.token).redirect(person)
    tokens = list(dict.fromkeys([person.token, *remembered]))
    response.set_cookie(
        COOKIE,
        ".".join(tokens[:MOST_REMEMBERED]),
        COOKIE_SECONDS,
        path=request.path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response
