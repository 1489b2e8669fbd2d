"""Who is asked: posted users, private links, top-up waves and mail."""

from typing import Annotated

from django.http import HttpResponse
from django.utils.translation import gettext as _
from ninja import Query, Router, Status
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from blindtaste.core.access import Action
from blindtaste.core.errors import FieldRefusal, shortened
from blindtaste.http_api import jobs, limits
from blindtaste.http_api.access import Bearer, Request
from blindtaste.http_api.errors import DOCUMENTED
from blindtaste.http_api.limits import Paging
from blindtaste.http_api.schemas import Invitation, JobStatus, Link, Mailed, Page, Wave
from surveys.arms.replies import storable
from surveys.design import revisions
from surveys.fieldwork import asking, invitations, top_ups
from surveys.fieldwork.mail import messages, sending
from surveys.fieldwork.postings import Posting
from surveys.fieldwork.progress import Fieldwork
from surveys.models import Event, Mailing, Study
from surveys.models.mail import FASTEST_RATE, LONGEST_SUBJECT
from surveys.models.settings.sample import MOST_PEOPLE

EDITOR = Bearer(Action.EDIT)
PRODUCT = Bearer(Action.EDIT, limits.INVITATIONS)
INVITATION = {200: Invitation, **DOCUMENTED}

Text = Annotated[str, Field(min_length=1), AfterValidator(storable)]

router = Router(tags=["people"])


def invite(study: Study, posting: Posting) -> Invitation:
    blueprint = revisions.blueprint_at(study.pk, study.revision)
    asked = asking.ask(blueprint, posting)
    ignored = [name for name in posting.attributes if name not in study.frozen.attributes]
    if isinstance(asked, asking.Passed):
        return Invitation(study=study.slug, link=None, status=asked, ignored=ignored)
    return Invitation(study=study.slug, link=asked.link, status=asked.status, ignored=ignored)


@router.post("/studies/{slug}/invitations", auth=PRODUCT, response=INVITATION)
def invite_to_study(request: Request, slug: str, posting: Posting) -> Invitation:
    """For a study with `lists: api`. A repeat gives the same link, to the first lists."""
    return invite(request.study, posting)


@router.post("/series/{series}/invitations", auth=PRODUCT, response=INVITATION)
def invite_to_series(request: Request, series: str, posting: Posting) -> Invitation:
    """To its latest running study, so that the product need not know which that is."""
    return invite(request.study, posting)


@router.get("/studies/{slug}/links", auth=EDITOR, response={200: Page[Link], **DOCUMENTED})
def list_links(request: Request, slug: str, paging: Query[Paging]) -> Page[Link]:
    """By user id. An open link is one row with only `link`. Each page is logged as an export."""
    study = request.study
    rows = invitations.links(study, paging.rows).to_dict("records")
    study.log(request.auth.user, Event.Action.EXPORTED, "links")
    links = list(map(Link.model_validate, rows))
    return Page[Link](items=links, count=invitations.count_of_links(study))


@router.get("/studies/{slug}/top-up", auth=EDITOR, response={200: Wave, **DOCUMENTED})
def plan_wave(
    request: Request,
    slug: str,
    wait_hours: int = Query(top_ups.HOURS_TO_ANSWER, ge=0, lt=top_ups.HOURS_IN_A_YEAR),
) -> Wave:
    """The wave that should meet the targets. People get `wait_hours` to answer. It draws nobody."""
    study = request.study
    top_ups.require_panel(study)
    cost = top_ups.cost_of_drawing(study)
    return Wave(
        wave=top_ups.last_wave(study) + 1,
        counts=top_ups.suggest(Fieldwork(study), wait_hours),
        warnings=[cost] if cost else [],
    )


@router.post("/studies/{slug}/top-up", auth=EDITOR, response=jobs.JOB)
def draw_wave(request: Request, response: HttpResponse, slug: str, wave: Wave) -> Status[JobStatus]:
    """Draws the wave that a GET gave, with the same numbers or with others."""
    study = request.study
    top_ups.require_panel(study)
    fieldwork = Fieldwork(study)
    if wave.wave > top_ups.last_wave(study) + 1:
        raise FieldRefusal("wave", _("This is not the number of the next wave."))
    counts = {stratum.label: 0 for stratum in fieldwork.strata}
    for label, count in wave.counts.items():
        if label not in counts:
            raise FieldRefusal(f"counts.{shortened(label)}", _("The study has no such stratum."))
        counts[label] = min(count, MOST_PEOPLE)
    return jobs.answer(top_ups.queue(fieldwork, counts, wave.wave, request.auth.user), response)


class Letter(BaseModel):
    """What is left out is as in the last mailing of its purpose, or else the standard."""

    model_config = ConfigDict(extra="forbid")

    purpose: Mailing.Purpose = Mailing.Purpose.INVITATION
    subject: Text | None = Field(default=None, max_length=LONGEST_SUBJECT)
    body: Text | None = Field(default=None, description="Plain text, with {link} in it.")
    per_minute: int | None = Field(default=None, ge=1, le=FASTEST_RATE)


@router.post("/studies/{slug}/mailings", auth=EDITOR, response={200: Mailed, **DOCUMENTED})
def send_mail(request: Request, slug: str, letter: Letter) -> Mailed:
    """Invitations go to those whom no mail has reached, and reminders to the other unfinished."""
    mailing = messages.draft(request.study, letter.purpose)
    mailing.subject = letter.subject or mailing.subject
    mailing.body = letter.body or mailing.body
    mailing.per_minute = letter.per_minute or mailing.per_minute
    sending.start(mailing, request.auth.user)
    return Mailed(queued=mailing.mails.count())
