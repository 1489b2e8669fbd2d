"""The pages behind a private link.

GET changes nothing; a POST names its step, commits, and redirects.

Each step has an address of its own, which never shows another step's form: a browser puts back what
was ticked at an address, and would otherwise fill one list's questions with another's answers.
"""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict

from surveys.design.blueprint import blueprint_at
from surveys.design.page_plan import CONSENT, FETCH, PREFERENCES, Step
from surveys.design.shown_lists import ShownList
from surveys.fieldwork import interviews
from surveys.models import Kind, Participation, Place, Status, sql
from surveys.taking import cards, flow, live_lists, preferences, withdrawal
from surveys.taking.forms import PageForm
from surveys.taking.preferences import PreferenceForm
from surveys.views.visit import Visit, participant_view

FINAL = {Status.COMPLETE, Status.SCREENED_OUT, Status.WITHDRAWN, Status.FAILED}


def visit_for(request: HttpRequest, token: str) -> tuple[Visit, Participation]:
    person = sql.person_with_revision(token)
    if not person and (interviewed := interviews.person_interviewed(token)):
        person = sql.person_with_revision(interviewed.token)
    if not person or person.status == Status.WAITING or person.kind == Kind.SIMULATED:
        raise Http404
    return Visit(request, blueprint_at(person.study_id, person.revision), person, token), person


@participant_view
def participate(request: HttpRequest, token: str, key: str = "") -> HttpResponse:
    visit, person = visit_for(request, token)
    is_open = (
        visit.study.takes_answers or person.kind == Kind.PREVIEW or visit.finish_by is not None
    )
    can_go_on = is_open and person.status not in FINAL
    if request.method == "POST":
        return submit(visit, person) if can_go_on else pass_over(visit, person)
    if can_go_on:
        return show(visit, person, key)
    return visit.outcome_page(
        person.status if person.status in FINAL | {Status.DECLINED} else "closed"
    )


def place_lapsed(person: Participation) -> bool:
    return person.kind == Kind.REAL and person.assigned and not person.holds_place


def is_answered(visit: Visit, person: Participation, key: str) -> bool:
    """Whether that is a page of answers which the person has left behind."""
    steps = visit.blueprint.steps
    if key not in steps or not steps[key].takes_answers or person.status == Status.WITHDRAWN:
        return False
    return list(steps).index(key) < list(steps).index(person.step)


def show(visit: Visit, person: Participation, key: str) -> HttpResponse:
    """`key` is the step that the address names."""
    step, query = visit.blueprint.steps[person.step], visit.request.GET
    if person.status == Status.FULL or (person.status == Status.DECLINED and "again" not in query):
        return visit.outcome_page(person.status, can_return=True)
    if place_lapsed(person):
        return visit.render("welcome_back")
    if step.section == CONSENT:
        return visit.consent_page()
    if key != step.key:
        if is_answered(visit, person, key):
            return visit.render("saved")
        return visit.redirect(person, lang=query.get("lang"), repeated=query.get("repeated"))
    if step.section == FETCH:
        return waiting_page(visit, person)
    if step.section == PREFERENCES:
        return preference_page(visit, person)
    return question_page(visit, person, step)


def waiting_page(visit: Visit, person: Participation) -> HttpResponse:
    fetching = live_lists.is_fetching(person)
    response = visit.render("waiting", fetching=fetching, attempts=person.fetch_attempts)
    if fetching:
        response["Refresh"] = "1"
    return response


def preference_page(visit: Visit, person: Participation) -> HttpResponse:
    form = PreferenceForm(
        visit.blueprint, preferences.picks_in(QueryDict(person.unsaved)), visit.request.GET
    )
    return visit.render(
        "preferences",
        step=PREFERENCES,
        form=form,
        wanted=visit.blueprint.preferences,
        too_few="check" in visit.request.GET and form.missing,
        progress=progress(visit, PREFERENCES),
    )


def question_page(visit: Visit, person: Participation, step: Step) -> HttpResponse:
    questions = flow.visible_questions(
        visit.blueprint, step, flow.earlier_answers(visit.blueprint, person)
    )
    unsaved = QueryDict(person.unsaved) if person.unsaved else None
    form = PageForm(
        visit.blueprint, person, questions, shown_at(visit, person, step), visit.language, unsaved
    )
    if "check" not in visit.request.GET:
        form.hide_errors()
    return visit.render(
        "items" if step.section == Place.ITEM else "questions",
        step=step.key,
        section=step.section,
        form=form,
        paired=len(form.lists) > 1,
        instructions=visit.rich_text("instructions") if step.position else "",
        progress=progress(visit, step.key),
    )


def shown_at(visit: Visit, person: Participation, step: Step) -> list[ShownList]:
    shows_lists = step.position or any(asked.type.needs_lists for asked in step.questions)
    return cards.shown_lists(visit.blueprint, person, step.position) if shows_lists else []


def progress(visit: Visit, key: str) -> dict[str, int]:
    keys = [step.key for step in visit.blueprint.steps.values() if step.takes_answers]
    return {"number": keys.index(key) + 1, "total": len(keys)}


def submit(visit: Visit, person: Participation) -> HttpResponse:
    step, sent = visit.blueprint.steps[person.step], visit.request.POST
    if person.interviewer_id and visit.token == person.token:
        interviews.give_way(person)
    if sent.get("step") == "return":
        if person.status == Status.FULL or place_lapsed(person):
            flow.reclaim(visit.blueprint, person)
            person.refresh_from_db()
        return go_on(visit, person)
    if sent.get("step") != step.key or person.status == Status.FULL:
        return pass_over(visit, person)
    if step.section == CONSENT:
        return submit_consent(visit, person)
    if step.section == PREFERENCES:
        return submit_preferences(visit, person)
    if step.section == FETCH:
        if sent.get("attempts") == str(person.fetch_attempts):
            live_lists.start(visit.blueprint, person, person.fetch_attempts)
        return visit.redirect(person)
    return submit_answers(visit, person, step)


def pass_over(visit: Visit, person: Participation) -> HttpResponse:
    """For a page that came twice, from the browser's history or from another device: the first
    answers stand.
    """
    repeated = is_answered(visit, person, visit.request.POST.get("step", ""))
    return visit.redirect(person, repeated="1" if repeated else None)


def go_on(visit: Visit, moved: Participation | None) -> HttpResponse:
    """`moved` is the person at their next step, or None if another request moved them first."""
    if moved is None:
        return pass_over(visit, visit_for(visit.request, visit.token)[1])
    if moved.step == FETCH:
        live_lists.start(visit.blueprint, moved)
    return visit.redirect(moved)


def submit_consent(visit: Visit, person: Participation) -> HttpResponse:
    if "decline" in visit.request.POST:
        flow.decline(person, visit.language)
        return visit.redirect(person)
    return go_on(visit, flow.consent(visit.blueprint, person, visit.terms()))


def submit_preferences(visit: Visit, person: Participation) -> HttpResponse:
    sent = visit.request.POST
    form = PreferenceForm(
        visit.blueprint, preferences.picks_after(QueryDict(person.unsaved), sent), sent
    )
    searched = preferences.is_search(sent)
    moves_on = not (searched or "page" in sent or "switch" in sent)
    if moves_on and not form.missing:
        return go_on(visit, form.save(person, visit.language))
    flow.keep_unsaved(person, form.entries(), visit.language)
    page = None if searched else str(form.page)
    return visit.redirect(person, query=form.query, page=page, check="1" if moves_on else None)


def submit_answers(visit: Visit, person: Participation, step: Step) -> HttpResponse:
    sent, earlier = visit.request.POST, flow.earlier_answers(visit.blueprint, person)
    questions = flow.visible_questions(visit.blueprint, step, earlier)
    # Most answers can be checked without reading the lists again.
    needs_lists = step.section == Place.ITEM or any(asked.type.needs_lists for asked in questions)
    shown = shown_at(visit, person, step) if needs_lists else []
    form = PageForm(visit.blueprint, person, questions, shown, visit.language, sent)
    if "switch" in sent or not form.is_valid():
        flow.keep_unsaved(person, form.entries(), visit.language)
        return visit.redirect(person, check=None if "switch" in sent else "1")
    return go_on(
        visit, flow.save_page(visit.blueprint, person, form.page(step.key), visit.language, earlier)
    )


@participant_view
def withdraw(request: HttpRequest, token: str) -> HttpResponse:
    visit, person = visit_for(request, token)
    if request.method == "POST":
        withdrawal.withdraw(person)
    elif person.status != Status.WITHDRAWN:
        return visit.render("withdraw")
    return HttpResponseRedirect(visit.path)
