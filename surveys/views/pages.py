"""The pages behind a private link. GET changes nothing; a POST names its step, commits, and redirects."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict

from surveys import flow, lists, live, queries, withdrawal
from surveys.blueprint import CONSENT, FETCH, PREFERENCES, Step, blueprint_at
from surveys.forms import PageForm
from surveys.models import Kind, Participation, Place, Status
from surveys.preferences import PreferenceForm
from surveys.views.visit import Visit, participant_view

FINAL = {Status.COMPLETE, Status.SCREENED_OUT, Status.WITHDRAWN, Status.FAILED}


def visit_for(request: HttpRequest, token: str) -> tuple[Visit, Participation]:
    person = queries.person_with_revision(token)
    if not person or person.status == Status.WAITING or person.kind == Kind.SIMULATED:
        raise Http404
    return Visit(request, blueprint_at(person.study_id, person.revision), person), person


@participant_view
def participate(request: HttpRequest, token: str) -> HttpResponse:
    visit, person = visit_for(request, token)
    posted = request.method == "POST"
    if person.status in FINAL or not (visit.study.takes_answers or person.kind == Kind.PREVIEW):
        outcome = person.status if person.status in FINAL | {Status.DECLINED} else "closed"
        return HttpResponseRedirect(person.path) if posted else visit.outcome_page(outcome)
    if posted:
        return submit(visit, person) or HttpResponseRedirect(person.path)
    return show(visit, person)


def place_lapsed(visit: Visit, person: Participation) -> bool:
    return person.kind == Kind.REAL and person.assigned and not person.holds_place


def show(visit: Visit, person: Participation) -> HttpResponse:
    step = visit.blueprint.steps[person.step]
    if person.status == Status.FULL or (person.status == Status.DECLINED and "again" not in visit.request.GET):
        return visit.outcome_page(person.status, can_return=True)
    if place_lapsed(visit, person):
        return visit.render("welcome_back")
    if step.section == CONSENT:
        return visit.consent_page()
    if step.section == FETCH:
        response = visit.render("waiting", fetching=live.is_fetching(person))
        if live.is_fetching(person):
            response["Refresh"] = "1"
        return response
    if step.section == PREFERENCES:
        return preference_page(visit, PreferenceForm(visit.blueprint, QueryDict()))
    return question_page(visit, step, page_form(visit, person, step, flow.earlier_answers(visit.blueprint, person)))


def submit(visit: Visit, person: Participation) -> HttpResponse | None:
    """Returns a page only to show errors or search results; anything else is answered with the current step."""
    blueprint, data = visit.blueprint, visit.request.POST
    step = blueprint.steps[person.step]
    if "switch" in data:
        Participation.objects.filter(pk=person.pk).update(language=visit.language)
    if data.get("step") == "return":
        flow.reclaim(blueprint, person)
    elif data.get("step") != step.key or person.status == Status.FULL:
        return None
    elif step.section == CONSENT and "decline" in data:
        flow.decline(person, visit.language)
    elif step.section == CONSENT:
        flow.consent(blueprint, person, visit.language, visit.consent_version())
    elif step.section == PREFERENCES:
        preferences = PreferenceForm(blueprint, data)
        if not preferences.moves_on or preferences.missing:
            return preference_page(visit, preferences)
        preferences.save(person, visit.language)
    elif step.questions:
        earlier = flow.earlier_answers(blueprint, person)
        form = page_form(visit, person, step, earlier, data)
        if "switch" in data or not form.is_valid():
            form.lists = form.lists or shown_at(visit, person, step)
            return question_page(visit, step, form)
        flow.save_page(blueprint, person, form.page(step.key), visit.language, earlier)
    if blueprint.live and not step.position and step.section != Place.END:
        live.start(blueprint, person)
    return None


def shown_at(visit: Visit, person: Participation, step: Step) -> list[lists.ShownList]:
    shows_lists = step.position or any(asked.type.needs_lists for asked in step.questions)
    return lists.shown_lists(visit.blueprint, person, step.position) if shows_lists else []


def page_form(
    visit: Visit, person: Participation, step: Step, earlier: flow.Earlier, data: QueryDict | None = None
) -> PageForm:
    questions = flow.visible_questions(visit.blueprint, step, earlier)
    # Most answers can be checked without reading the lists again.
    needed = data is None or step.section == Place.ITEM or any(asked.type.needs_lists for asked in questions)
    return PageForm(
        visit.blueprint, person, questions, shown_at(visit, person, step) if needed else [], visit.language, data
    )


def progress(visit: Visit, key: str) -> dict[str, int]:
    keys = [step.key for step in visit.blueprint.steps.values() if step.questions or step.section == PREFERENCES]
    return {"number": keys.index(key) + 1, "total": len(keys)}


def question_page(visit: Visit, step: Step, form: PageForm) -> HttpResponse:
    return visit.render(
        "items" if step.section == Place.ITEM else "questions",
        step=step.key,
        section=step.section,
        form=form,
        paired=len(form.lists) > 1,
        instructions=visit.rich_text("instructions") if step.position else "",
        progress=progress(visit, step.key),
    )


def preference_page(visit: Visit, form: PreferenceForm) -> HttpResponse:
    return visit.render(
        "preferences",
        step=PREFERENCES,
        form=form,
        wanted=visit.blueprint.preferences,
        progress=progress(visit, PREFERENCES),
    )


@participant_view
def withdraw(request: HttpRequest, token: str) -> HttpResponse:
    visit, person = visit_for(request, token)
    if request.method == "POST":
        withdrawal.withdraw(person)
    elif person.status != Status.WITHDRAWN:
        return visit.render("withdraw")
    return HttpResponseRedirect(person.path)
