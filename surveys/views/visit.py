"""What every participant page shares.

Templates get plain values from here, never a model that knows an algorithm.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, HttpResponseRedirect
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import SafeString
from django.views.decorators.csrf import csrf_exempt

from blindtaste.core.texts import language_name
from surveys.design import platforms, wording
from surveys.design.blueprint import Blueprint
from surveys.models import Kind, Participation, Status, Voucher
from surveys.taking import flow

OFFER_STANDS_FOR = timedelta(days=2)  # on a consent page that is left open


def participant_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The token in the address is the only credential, so a CSRF cookie would add nothing but a way
    to lose a page.
    """

    @wraps(view)
    def wrapped(request: HttpRequest, **arguments: str) -> HttpResponse:
        if request.method not in {"GET", "HEAD", "POST"}:
            return HttpResponseNotAllowed(["GET", "HEAD", "POST"])
        response = view(request, **arguments)
        response["Cache-Control"] = "no-store"
        response["X-Robots-Tag"] = "noindex"
        return response

    return csrf_exempt(wrapped)


@dataclass
class Visit:
    request: HttpRequest
    blueprint: Blueprint
    person: Participation | None = None
    token: str = ""  # of the link by which the person came

    def __post_init__(self) -> None:
        self.study = self.blueprint.study
        posted = self.request.POST
        wishes = [
            posted.get("switch"),
            posted.get("lang"),
            self.request.GET.get("lang"),
            self.person and self.person.language,
        ]
        offered = self.blueprint.languages
        self.language: str = next(
            (str(code) for code in wishes if code in offered), ""
        ) or wording.browser_language(offered, self.request.headers.get("Accept-Language", ""))
        translation.activate(self.language)

    @property
    def path(self) -> str:
        return f"/p/{self.token}/" if self.token else ""

    @property
    def finish_by(self) -> datetime | None:
        """For someone who was under way when the study closed, while they still have time."""
        under_way = (
            self.person and self.person.status == Status.STARTED and self.person.kind == Kind.REAL
        )
        return self.study.finish_by if under_way else None

    def redirect(self, person: Participation, **query: str | None) -> HttpResponse:
        """To the address of the person's current step.

        Consent and the outcomes are at the link itself.
        """
        path = f"{self.path}{person.step}/" if person.status == Status.STARTED else self.path
        given = {name: value for name, value in query.items() if value}
        return HttpResponseRedirect(f"{path}?{urlencode(given)}" if given else path)

    def rich_text(self, name: str) -> SafeString:
        key = (name, self.language)
        if key not in self.blueprint.rendered:
            consents = self.study.consents
            text = (
                consents[-1]
                if name == "consent" and consents
                else wording.text_of(self.study, name)
            )
            self.blueprint.rendered[key] = wording.markdown(
                self.blueprint.fill(text, self.language)
            )
        return SafeString(self.blueprint.rendered[key])

    def language_links(self) -> list[dict[str, str]]:
        query = self.request.GET.copy()
        links = []
        for code in self.blueprint.languages:
            query["lang"] = code
            if code != self.language:
                links.append(
                    {"code": code, "name": language_name(code), "href": "?" + query.urlencode()}
                )
        return links

    def render(self, template: str, status: int = 200, **context: Any) -> HttpResponse:
        person = self.person
        context |= {
            "title": self.blueprint.fill(self.study.title, self.language),
            "language": self.language,
            "bidi": self.language.partition("-")[0] in settings.LANGUAGES_BIDI,
            "languages": self.language_links(),
            "path": self.path,
            "finish_by": self.finish_by,
            "repeated": "repeated" in self.request.GET,
            "can_withdraw": bool(
                person and person.consented_at and person.status != Status.WITHDRAWN
            ),
            "preview": bool(person and person.kind == Kind.PREVIEW),
        }
        return HttpResponse(
            render_to_string(f"surveys/participant/{template}.html", context), status=status
        )

    def consent_page(self, **context: Any) -> HttpResponse:
        reward = self.study.reward
        return self.render(
            "consent",
            consent=self.rich_text("consent"),
            version=len(self.study.consents),
            reward=self.amount(reward),
            offer=self.offers.sign(str(reward)) if reward else "",
            **context,
        )

    @property
    def offers(self) -> signing.TimestampSigner:
        return signing.TimestampSigner(salt=f"offer/{self.study.pk}")

    def terms(self) -> flow.Terms:
        """As the person saw them: the wording may have been fixed, or the reward changed, since."""
        versions = [str(number) for number in range(1, len(self.study.consents) + 1)]
        seen = self.request.POST.get("version")
        version = int(seen) if seen and seen in versions else len(versions) or None
        try:
            reward = Decimal(
                self.offers.unsign(self.request.POST.get("offer", ""), max_age=OFFER_STANDS_FOR)
            )
        except signing.BadSignature:
            reward = self.study.reward
        return flow.Terms(self.language, version, reward)

    def amount(self, reward: Decimal | None) -> str:
        return f"{reward} {self.study.currency}".strip() if reward else ""

    def reward_of(self, person: Participation) -> dict[str, Any]:
        reward: dict[str, Any] = {"reward": self.amount(person.promised)}
        if (
            person.user_id and self.token != person.token
        ):  # an interviewer's link, and the person has their own
            reward["voucher_elsewhere"] = self.blueprint.has_vouchers
        elif self.blueprint.has_vouchers:
            reward["voucher"] = (
                Voucher.objects.filter(participation=person).values_list("code", flat=True).first()
            )
            reward["voucher_due"] = person.decision == Participation.Decision.RELEASED
            reward["voucher_held"] = not person.decision
        return reward

    def outcome_page(self, outcome: str, outside_id: str = "", **context: Any) -> HttpResponse:
        person, study = self.person, self.study
        if person and person.payable:
            context |= self.reward_of(person)
        if outcome in {Status.COMPLETE, Status.FAILED}:
            context["debrief"] = self.rich_text("debrief")
        if not (
            person and person.kind == Kind.PREVIEW
        ):  # a preview link must not hand out completion codes
            earned = (
                Status.COMPLETE
                if person and person.payable and outcome == Status.WITHDRAWN
                else outcome
            )
            context["exit"] = platforms.exit_for(
                study, earned, (person.outside_id or person.user_id) if person else outside_id
            )
        return self.render(
            "outcome",
            outcome=outcome,
            not_yet_open=study.not_yet_open,
            opens_at=study.opens_at,
            **context,
        )
