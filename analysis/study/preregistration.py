"""A study's plan as it was registered, and how the study has departed from that since."""

from django.utils.translation import gettext as _

from analysis.engine.facts import Departure
from analysis.models import Preregistration
from analysis.study.preregistration_text import Plan, text_of
from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from surveys.building import editing, lifecycle
from surveys.design.blueprint import Blueprint
from surveys.models import Event, Study


def register(
    study: Study, user: User | None = None, seen_text: str | None = None
) -> Preregistration:
    """In the active language. `seen_text` is what the person was shown, and means to register."""
    with editing.editing(study):
        blueprint = Blueprint(study)
        lifecycle.require_ready(blueprint)
        text = text_of(blueprint)
        if seen_text is not None and seen_text != text:
            raise Refusal(
                _("The draft has changed since you loaded this page. Read the new text first.")
            )
        earlier = Preregistration.objects.filter(study=study, text=text).first()
        if earlier:
            return earlier
        registration = Preregistration(study=study, text=text, plan=Plan(blueprint).entries())
        registration.save()
        study.log(user, Event.Action.REGISTERED)
    return registration


def departures(registration: Preregistration, blueprint: Blueprint) -> list[Departure]:
    then = registration.plan
    now = Plan(blueprint).entries()
    return [
        Departure(key=key, registered=then.get(key, ""), actual=now.get(key, ""))
        for key in dict.fromkeys([*now, *sorted(then)])
        if then.get(key, "") != now.get(key, "")
    ]
