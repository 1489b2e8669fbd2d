"""What a kind of step must do, and the ways in which a submitted page can end."""

from abc import ABC, abstractmethod

from django.http import HttpResponse

from surveys.models import Participation, Status
from surveys.taking import live_lists
from surveys.taking.route import Route
from surveys.taking.visit import Visit


class Overtaken(Exception):
    """Another request has moved the person on since this one read them, so nothing was saved."""


class StepView(ABC):
    """Answers one request of a person who is at a step of its kind."""

    has_own_address = True

    def __init__(self, visit: Visit, person: Participation) -> None:
        self.visit = visit
        self.blueprint = visit.blueprint
        self.person = person
        self.step = self.blueprint.steps[person.step]
        self.route = Route(self.blueprint, person)

    @abstractmethod
    def show(self) -> HttpResponse:
        """Changes nothing."""

    @abstractmethod
    def submit(self) -> HttpResponse:
        """Saves what was sent, and redirects."""


def go_on(visit: Visit, moved: Participation | None) -> HttpResponse:
    """`moved` is the person at their next step, or None if another request moved them first."""
    if moved is None:
        raise Overtaken
    live_lists.start_if_due(visit.blueprint, moved)
    return visit.redirect(moved)


def pass_over(visit: Visit, person: Participation) -> HttpResponse:
    """The first answers stand if a page comes twice, from the history or from another device."""
    repeated = is_answered(visit, person, visit.request.POST.get("step", ""))
    return visit.redirect(person, repeated="1" if repeated else None)


def is_answered(visit: Visit, person: Participation, key: str) -> bool:
    """Whether that is a page of answers which the person has left behind."""
    steps = visit.blueprint.steps
    if key not in steps or not steps[key].takes_answers or person.status == Status.WITHDRAWN:
        return False
    return steps.comes_before(key, person.step)
