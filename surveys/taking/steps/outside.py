"""The page that sends a person to a researcher's own system, and takes them back."""

from datetime import datetime
from urllib.parse import urlencode

from django.http import HttpResponse, QueryDict
from django.utils import timezone

from surveys.arms import outside_pages
from surveys.models import Page, Place
from surveys.taking import briefing, cards, flow, way_back
from surveys.taking.steps.base import StepView, go_on


class OutsideView(StepView):
    @property
    def left_at(self) -> datetime | None:
        """When the person was first sent there; None if they have not been yet."""
        noted = QueryDict(self.person.unsaved).get("left")
        return datetime.fromisoformat(noted) if noted else None

    @property
    def is_named_later(self) -> bool:
        """A last question that compares all the lists calls this system by a list's label."""
        return any(asked.type.compares_lists for asked in self.blueprint.asked_at(Place.END))

    def show(self) -> HttpResponse:
        if self.left_at and "leaving" in self.visit.request.GET:
            return self.leaving_page()
        lists = cards.shown_lists(self.route, self.step.position)
        # The standard instructions are about answering, and nothing is asked here.
        is_instructed = lists[0].instructions or self.visit.study.instructions
        return self.visit.render(
            "outside",
            step=self.step.key,
            has_left=bool(self.left_at),
            label=lists[0].label if self.is_named_later else "",
            instructions=self.visit.instructions(lists) if is_instructed else "",
        )

    def leaving_page(self) -> HttpResponse:
        """The CSP lets no form lead to another site, not even through a redirect."""
        exposure = self.person.exposures.get(position=self.step.position)
        algorithm = self.blueprint.conditions_by_id[exposure.condition_id].algorithm
        claims: outside_pages.Claims = {
            "session": briefing.session_of(self.person),
            "user_id": self.person.user_id or None,
            "preferences": briefing.preferences_of(self.person),
            "language": self.visit.language,
            "round": exposure.round,
            "position": exposure.position,
            "preview": self.visit.is_preview,
            "return_url": way_back.address_for(self.visit),
        }
        address = outside_pages.address_for(algorithm, claims)
        response = self.visit.render("leaving", address=address)
        response["Refresh"] = f"0; url={address}"
        response["Referrer-Policy"] = "no-referrer"  # this page's address is the person's link
        return response

    def submit(self) -> HttpResponse:
        sent = self.visit.request.POST
        left_at = self.left_at
        if not left_at or "back" not in sent or "again" in sent:
            return self.send_away()
        self.person.seen_at = left_at  # the page's time runs from there
        page = Page(step=self.step.key, answers={})
        return go_on(self.visit, flow.save_page(self.route, page, self.visit.language))

    def send_away(self) -> HttpResponse:
        left_at = self.left_at or timezone.now()
        noted = urlencode({"left": left_at.isoformat()})
        flow.keep_unsaved(self.person, noted, self.visit.language)
        response = self.visit.redirect(self.person, leaving="1")
        way_back.remember(self.visit, response)
        return response
