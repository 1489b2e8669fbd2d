"""Leads a person's request to the view of their step. Each kind of step has a module here.

GET changes nothing; a POST names its step, commits, and redirects.

Each step has an address of its own, which never shows another step's form: a browser puts back what
was ticked at an address, and would otherwise fill one list's questions with another's answers.
"""

from django.http import HttpResponse

from surveys.design.page_plan import CHOOSE, CONSENT, FETCH, OUTSIDE, PREFERENCES
from surveys.models import Kind, Participation, Place, Status
from surveys.taking import flow
from surveys.taking.steps import (
    choosing,
    consent,
    done,
    fetching,
    items,
    outside,
    preferences,
    questions,
)
from surveys.taking.steps.base import StepView, go_on, is_answered, pass_over
from surveys.taking.visit import Visit

# By section. The last step is not here: whoever has reached it cannot go on.
VIEWS: dict[str, type[StepView]] = {
    CONSENT: consent.ConsentView,
    Place.BEFORE: questions.QuestionsView,
    PREFERENCES: preferences.PreferencesView,
    FETCH: fetching.FetchingView,
    OUTSIDE: outside.OutsideView,
    CHOOSE: choosing.ChoosingView,
    Place.ITEM: items.ItemsView,
    Place.LIST: questions.QuestionsView,
    Place.END: questions.QuestionsView,
}


def can_go_on(visit: Visit, person: Participation) -> bool:
    if person.status in done.FINAL:
        return False
    return visit.study.takes_answers or visit.is_preview or visit.finish_by is not None


def place_lapsed(person: Participation) -> bool:
    return person.kind == Kind.REAL and person.assigned and not person.holds_place


def view_of_step(visit: Visit, person: Participation) -> StepView:
    section = visit.blueprint.steps[person.step].section
    return VIEWS[section](visit, person)


def show(visit: Visit, person: Participation, key: str) -> HttpResponse:
    """`key` is the step that the address names."""
    if not can_go_on(visit, person):
        return done.DoneView(visit, person).show()
    query = visit.request.GET
    stays_away = person.status == Status.DECLINED and "again" not in query
    if stays_away or person.status == Status.FULL:
        return done.outcome_page(visit, person.status, can_return=True)
    if place_lapsed(person):
        return visit.render("welcome_back")
    view = view_of_step(visit, person)
    if key == person.step or not view.has_own_address:
        return view.show()
    if is_answered(visit, person, key):
        return visit.render("saved")
    return visit.redirect(person, lang=query.get("lang"), repeated=query.get("repeated"))


def submit(visit: Visit, person: Participation) -> HttpResponse:
    """Raises `Overtaken` if another request moves the person on meanwhile."""
    if not can_go_on(visit, person):
        return done.DoneView(visit, person).submit()
    named_step = visit.request.POST.get("step")
    if named_step == "return":  # the button of the pages that stand between steps
        if person.status == Status.FULL or place_lapsed(person):
            flow.reclaim(visit.blueprint, person)
            person.refresh_from_db()
        return go_on(visit, person)
    if named_step != person.step or person.status == Status.FULL:
        return pass_over(visit, person)
    return view_of_step(visit, person).submit()
