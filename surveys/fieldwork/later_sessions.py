"""Inviting people to a later session, each a set time after their last."""

from collections.abc import Iterable

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils import timezone

from blindtaste.core import batches
from blindtaste.core.storage.datasets import insert_rows
from surveys.arms import gaps
from surveys.building import drawing
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import schedule
from surveys.fieldwork.mail import messages
from surveys.models import Event, Kind, Mail, Participation, Status, Stratum, Study, locks
from surveys.models.locks import LockedStudy


def invite_those_due(session: Study) -> None:
    """A batch at a time, so that nobody who is answering waits long for the lock."""
    if not (session.is_later_session and session.takes_answers):
        return
    blueprint = Blueprint(session)
    due_ids = list(schedule.due_for(session).values_list("pk", flat=True))
    for batch in batches.in_batches(due_ids):
        # The series' lock keeps out a withdrawal, so whoever is read here is still to be invited.
        with locks.series_lock(session.in_series_id), locks.locked(session) as locked:
            mail_newcomers(locked, invite(locked, blueprint, batch))


def invite(session: LockedStudy, blueprint: Blueprint, earlier_ids: Iterable[int]) -> list[int]:
    """Gives the new participations' ids. Whoever lacks lists waits for them, as in a wave."""
    still_due = schedule.due_for(session).filter(pk__in=earlier_ids)
    lacking = gaps.people_lacking_lists(blueprint, drawing.as_people(still_due))
    strata = {stratum.label: stratum for stratum in session.cells.all()}
    invited = []
    for earlier in still_due.select_related("stratum"):
        stratum = earlier.stratum
        assert stratum  # everyone who completes has one
        if stratum.label not in strata:
            strata[stratum.label] = copy_into_session(stratum, session)
        must_wait = earlier.user_id in lacking
        person = Participation(
            study=session,
            pseudonym=earlier.pseudonym,
            user_id=earlier.user_id,
            email=earlier.email,
            outside_id=earlier.outside_id,
            stratum=strata[stratum.label],
            wave=1,
            attributes=earlier.attributes,
            language=earlier.language,
            status=Status.WAITING if must_wait else Status.INVITED,
            invited_at=None if must_wait else timezone.now(),
        )
        invited.append(person)
    return [person.pk for person in Participation.objects.bulk_create(invited)]


def copy_into_session(stratum: Stratum, session: Study) -> Stratum:
    """Nobody is left in it to be drawn."""
    size = stratum.population
    return session.cells.create(
        label=stratum.label, values=stratum.values, population=size, drawn=size
    )


def mail_newcomers(session: LockedStudy, person_ids: list[int]) -> None:
    """Once this session or the last has sent invitations, each person gets one as they fall due."""
    if not (session.is_later_session and settings.MAIL_CONFIGURED):
        return
    own = messages.last_invitation(session)
    mailing = own or messages.last_invitation(session.previous)
    if mailing is None:
        return
    mailed = Exists(Mail.objects.filter(participation=OuterRef("pk")))
    # By their keys alone, or SQLite would go through all the session's people.
    invited = Participation.objects.filter(pk__in=person_ids, kind=Kind.REAL, status=Status.INVITED)
    ids = list(invited.exclude(email="").exclude(mailed).values_list("pk"))
    if not ids:
        return
    if own is None:
        mailing = messages.for_session(mailing, session)
        mailing.save()
        session.log(None, Event.Action.MAILED, f"{mailing.purpose}: as people fall due")
    insert_rows(Mail(mailing=mailing), ["participation_id"], ids)
