"""A study's one shared address: the open link, or for a panel the signed in-app link."""

import re

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect

from blindtaste.core.web import client_address
from surveys import enrolment, entry, flow, live, platforms
from surveys.blueprint import blueprint_at
from surveys.models import Kind, Participation, Status, Study
from surveys.models.study import new_token
from surveys.views.visit import Visit, participant_view

COOKIE = "participation"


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
    user_id, expires, signature = (visit.request.GET.get(name, "") for name in ("user", "expires", "signature"))
    if not platforms.is_signed(visit.study, user_id, expires, signature):
        return visit.render("notice", 403, reason="expired")
    invited = visit.study.participations.filter(kind=Kind.REAL, user_id=user_id, user_id__gt="").exclude(
        status=Status.WAITING
    )
    if person := invited.first():
        return HttpResponseRedirect(person.path)
    return visit.outcome_page(Status.SCREENED_OUT, user_id)


def open_link(visit: Visit) -> HttpResponse:
    request, study = visit.request, visit.study
    outside_id = request.GET.get(platforms.id_parameter(study), "").strip() if study.platform else ""
    if study.platform and not platforms.OUTSIDE_ID.fullmatch(outside_id):
        return visit.render("notice", 400, reason="no id")
    remembered, ticket = token_in(request.COOKIES.get(COOKIE, "")), token_in(request.POST.get("ticket", ""))
    known = entry.returning(study, ticket, outside_id) or (
        None if study.shared_devices else entry.returning(study, remembered, "")
    )
    if known:
        return hand_over(visit, known, {remembered, ticket})
    if not study.takes_answers:
        return visit.outcome_page("closed", outside_id)
    if enrolment.is_full(study):
        return visit.outcome_page(Status.FULL, outside_id)
    if request.method != "POST":
        return visit.consent_page(ticket=new_token())
    if "decline" in request.POST:
        return visit.outcome_page(Status.DECLINED, outside_id)
    ticket = ticket or new_token()
    if not (person := entry.enter(study, ticket, outside_id, client_address(request))):
        return visit.render("notice", 429, reason="too many")
    return hand_over(visit, person, {ticket})


def hand_over(visit: Visit, person: Participation, own_tokens: set[str]) -> HttpResponse:
    preset = platforms.preset_of(visit.study)
    if preset and preset.guessable and person.token not in own_tokens:
        return visit.render("notice", 403, reason="elsewhere")
    if visit.request.method == "POST" and "decline" not in visit.request.POST and visit.study.takes_answers:
        flow.consent(visit.blueprint, person, visit.language, visit.consent_version())
        if visit.blueprint.live:
            live.start(visit.blueprint, person)
    response = HttpResponseRedirect(person.path)
    year = 365 * 24 * 3600
    response.set_cookie(
        COOKIE,
        person.token,
        year,
        path=visit.request.path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response
