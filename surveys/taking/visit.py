"""One request of a participant: its language, and what every page shares.

Templates get plain values from here, never a model that knows an algorithm.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from http import HTTPStatus
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from blindtaste.core.texts import Text, language_name
from surveys.design import languages, wording
from surveys.design.blueprint import Blueprint
from surveys.design.labels import overlay
from surveys.design.shown_lists import ShownList
from surveys.models import Kind, Participation, Status
from surveys.taking.item_cards import logo_address


@dataclass(frozen=True)
class LanguageLink:
    code: str
    name: str
    href: str


@dataclass
class Visit:
    """Making one activates its language, with the study's labels."""

    request: HttpRequest
    blueprint: Blueprint
    person: Participation | None = None  # None at the study's shared address
    token: str = ""  # of the link by which the person came: their own, or an interviewer's

    def __post_init__(self) -> None:
        self.study = self.blueprint.study
        vars(self.request)["embed_in"] = self.study.embed_in  # for the content security policy
        self.language = self.chosen_language()
        overlay.activate(self.language, self.blueprint)

    def chosen_language(self) -> str:
        wishes = [
            self.request.POST.get("switch"),
            self.request.POST.get("lang"),
            self.request.GET.get("lang"),
            self.person.language if self.person else None,
        ]
        offered = self.blueprint.languages
        for code in wishes:
            if code and code in offered:
                return code
        return languages.browser_language(offered, self.request.headers.get("Accept-Language", ""))

    @property
    def path(self) -> str:
        return f"/p/{self.token}/" if self.token else ""

    @property
    def is_preview(self) -> bool:
        return self.person is not None and self.person.kind == Kind.PREVIEW

    @property
    def can_withdraw(self) -> bool:
        person = self.person
        return bool(person and person.consented_at and person.status != Status.WITHDRAWN)

    @property
    def finish_by(self) -> datetime | None:
        """For someone who was under way when the study closed, while they still have time."""
        person = self.person
        if person and person.status == Status.STARTED and person.kind == Kind.REAL:
            return self.study.finish_by
        return None

    def redirect(self, person: Participation, **query: str | None) -> HttpResponse:
        """To the address of the person's current step, with the parameters that are not empty.

        Consent and the outcomes are at the link itself.
        """
        address = self.path
        if person.status == Status.STARTED:
            address += f"{person.step}/"
        parameters = {name: value for name, value in query.items() if value}
        if parameters:
            address += f"?{urlencode(parameters)}"
        return HttpResponseRedirect(address)

    def rich_text(self, name: str) -> SafeString:
        """The consent text, the instructions or the debrief, as HTML."""
        return self.as_html(name, lambda: self.text(name))

    def instructions(self, lists: Sequence[ShownList]) -> SafeString:
        """Above these lists of one screen: their level's own, or else the study's."""
        own = lists[0].instructions
        if not own:
            return self.rich_text("instructions")
        return self.as_html(repr(own), lambda: own)

    def as_html(self, name: str, text: Callable[[], Text]) -> SafeString:
        cache = self.blueprint.caches.texts
        key = (name, self.language)
        html = cache.get(key)
        if html is None:
            html = wording.markdown(self.blueprint.fill(text(), self.language))
            cache.keep(key, html)
        return html

    def text(self, name: str) -> Text:
        if name == "consent" and self.study.consents:
            return self.study.consents[-1]  # the version that is recorded with their consent
        return wording.text_of(self.study, name)

    def amount(self, reward: Decimal | None) -> str:
        return f"{reward} {self.study.currency}".strip() if reward else ""

    def language_links(self) -> list[LanguageLink]:
        """To this page in each of the other languages."""
        query = self.request.GET.copy()
        links = []
        for code in self.blueprint.languages:
            if code != self.language:
                query["lang"] = code
                links.append(LanguageLink(code, language_name(code), f"?{query.urlencode()}"))
        return links

    def render(self, template: str, status: int = HTTPStatus.OK, **context: object) -> HttpResponse:
        context |= {
            "title": self.blueprint.fill(self.study.title, self.language),
            "language": self.language,
            "bidi": self.language.partition("-")[0] in settings.LANGUAGES_BIDI,
            "languages": self.language_links(),
            "path": self.path,
            "colour": self.study.colour.removeprefix("#").lower(),
            "logo": logo_address(self.blueprint),
            "item_kind": self.study.item_kind,
            "pictured": self.blueprint.pictured,
            "finish_by": self.finish_by,
            "repeated": "repeated" in self.request.GET,
            "can_withdraw": self.can_withdraw,
            "preview": self.is_preview,
            "embed_in": self.study.embed_in,
        }
        html = render_to_string(f"surveys/participant/{template}.html", context)
        return HttpResponse(html, status=status)
