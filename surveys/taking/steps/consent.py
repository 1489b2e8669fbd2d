"""The consent page. An open link shows it too, before there is a participation."""

from datetime import timedelta
from decimal import Decimal

from django.core import signing
from django.http import HttpResponse

from surveys.models import Study
from surveys.taking import flow
from surveys.taking.steps.base import StepView, go_on
from surveys.taking.visit import Visit

OFFER_STANDS_FOR = timedelta(days=2)  # on a consent page that is left open


class ConsentView(StepView):
    has_own_address = False  # it is at the link itself

    def show(self) -> HttpResponse:
        return consent_page(self.visit)

    def submit(self) -> HttpResponse:
        if "decline" in self.visit.request.POST:
            flow.decline(self.person, self.visit.language)
            return self.visit.redirect(self.person)
        moved = flow.consent(self.blueprint, self.person, terms_seen(self.visit))
        return go_on(self.visit, moved)


def consent_page(visit: Visit, ticket: str = "") -> HttpResponse:
    """On an open link, the `ticket` becomes the token of the participation."""
    study = visit.study
    return visit.render(
        "consent",
        consent=visit.rich_text("consent"),
        version=len(study.consents),
        reward=visit.amount(study.reward),
        offer=offer_signer(study).sign(str(study.reward)) if study.reward else "",
        ticket=ticket,
    )


def offer_signer(study: Study) -> signing.TimestampSigner:
    """The page sends back the reward that it named, signed so that nobody can raise it."""
    return signing.TimestampSigner(salt=f"offer/{study.pk}")


def terms_seen(visit: Visit) -> flow.Terms:
    """As the person saw them: the wording may have been fixed, or the reward changed, since."""
    sent = visit.request.POST
    version = version_seen(visit.study, sent.get("version", ""))
    reward = reward_seen(visit.study, sent.get("offer", ""))
    return flow.Terms(visit.language, version, reward)


def version_seen(study: Study, named: str) -> int | None:
    latest = len(study.consents)
    for version in range(1, latest + 1):
        if named == str(version):
            return version
    return latest or None  # a draft has none


def reward_seen(study: Study, offer: str) -> Decimal | None:
    try:
        return Decimal(offer_signer(study).unsign(offer, max_age=OFFER_STANDS_FOR))
    except signing.BadSignature:
        return study.reward
