"""The pages behind a private link. `taking.steps` says what each shows and saves."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.translation import get_language

from surveys.design.revisions import blueprint_at
from surveys.fieldwork import interviews
from surveys.models import Kind, Participation, Status, sql
from surveys.taking import steps, way_back, withdrawal
from surveys.taking.steps import reading
from surveys.taking.steps.base import Overtaken, pass_over
from surveys.taking.visit import Visit
from surveys.views.decorators import participant_view


def visit_for(request: HttpRequest, token: str) -> tuple[Visit, Participation]:
    """The token is the person's own, or that of their interviewer's link."""
    match = sql.person_with_revision(token)
    if match is None:
        interviewed = interviews.person_interviewed(token)
        match = sql.person_with_revision(interviewed.token) if interviewed else None
    if match is None:
        raise Http404
    person, revision = match
    if person.status == Status.WAITING or person.kind == Kind.SIMULATED:
        raise Http404
    blueprint = blueprint_at(person.study_id, revision)
    return Visit(request, blueprint, person, token), person


@participant_view
def participate(request: HttpRequest, token: str, key: str = "") -> HttpResponse:
    visit, person = visit_for(request, token)
    if request.method != "POST":
        return steps.show(visit, person, key)
    answers_alone = person.interviewer_id and token == person.token
    if answers_alone and steps.can_go_on(visit, person):
        interviews.give_way(person)
    try:
        return steps.submit(visit, person)
    except Overtaken:
        _visit, moved = visit_for(request, token)
        return pass_over(visit, moved)


@participant_view
def read(request: HttpRequest, token: str, handle: str) -> HttpResponse:
    visit, person = visit_for(request, token)
    return reading.show(visit, person, handle)


@participant_view
def come_back(request: HttpRequest, ticket: str) -> HttpResponse:
    """From a system of the researcher's own, to wherever the person stands."""
    if request.method == "POST":  # another site's form comes without the cookie
        return HttpResponseRedirect(request.path)
    if token := way_back.remembered_token(request, ticket):
        return redirect("participate", token=token)
    return render(request, "surveys/participant/no_way_back.html", {"language": get_language()})


@participant_view
def withdraw(request: HttpRequest, token: str) -> HttpResponse:
    visit, person = visit_for(request, token)
    if request.method == "POST":
        withdrawal.withdraw_everywhere(person)
    elif person.status != Status.WITHDRAWN:
        return visit.render(
            "withdraw", is_withdrawing=True, in_series=bool(visit.study.in_series_id)
        )
    return HttpResponseRedirect(visit.path)
