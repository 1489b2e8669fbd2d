"""Sends a mailing in short batches at its rate. A mail is marked before it goes, so a crash never sends it twice."""

import smtplib
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.core.mail import get_connection
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core import jobs
from blindtaste.core.datasets import insert_rows
from blindtaste.core.errors import Refusal
from blindtaste.core.models import Job, User
from panels.models import Unsubscribed
from surveys import enrolment
from surveys.mail import messages
from surveys.models import Event, Kind, Mail, Mailing, Participation, Status, Study

SEND = "surveys.mail.sending.send_batch"
BATCH_SECONDS = 5  # then other jobs get their turn
RETRY_SECONDS = 60
UNSUBSCRIBED = "unsubscribed"
UNFINISHED = [Status.INVITED, Status.STARTED]


def recipients(study: Study, purpose: str) -> QuerySet[Participation]:
    """Invitations go to those whom none has reached; reminders to those whom one has, and who have not finished."""
    reached = Exists(Mail.objects.filter(participation=OuterRef("pk"), state__in=[Mail.State.SENT, Mail.State.SENDING]))
    people = study.participations.filter(kind=Kind.REAL, status__in=UNFINISHED).exclude(email="")
    people = people.exclude(Exists(Mail.objects.filter(participation=OuterRef("pk"), error=UNSUBSCRIBED)))
    return people.filter(reached if purpose == Mailing.Purpose.REMINDER else ~reached)


def queued(study: Study) -> QuerySet[Mail]:
    return Mail.objects.filter(mailing__study=study, state=Mail.State.QUEUED)


def counts(mailing: Mailing) -> dict[str, int]:
    return dict.fromkeys(Mail.State.values, 0) | dict(mailing.mails.values_list("state").annotate(Count("pk")))


def start(mailing: Mailing, user: User | None = None) -> None:
    study = mailing.study
    messages.check(mailing)
    with enrolment.locked(study.pk):
        if not Study.objects.filter(pk=study.pk, state=Study.State.OPEN).exists():
            raise Refusal(_("“%(study)s” is not open.") % {"study": study.slug})
        if queued(study).exists():
            raise Refusal(_("Mail is still being sent. Wait for it, or stop it."))
        if not (people := list(recipients(study, mailing.purpose).order_by("pk").values_list("pk"))):
            raise Refusal(_("There is nobody to send this to."))
        mailing.next_at = timezone.now()
        mailing.save()
        insert_rows(Mail(mailing=mailing), ["participation_id"], people)
        study.log(user, Event.Action.MAILED, f"{mailing.purpose}: {len(people)}")


def stop(study: Study) -> None:
    queued(study).update(state=Mail.State.SKIPPED, error="stopped")


@contextmanager
def mail_server() -> Iterator[Any]:
    server = get_connection()
    try:
        server.open()
        yield server
    except OSError as error:  # smtplib's errors are among these
        raise Refusal(_("The mail server did not take the mail: %(cause)s") % {"cause": error}) from None
    finally:
        with suppress(OSError):
            server.close()


def send_test(mailing: Mailing, address: str, path: str) -> None:
    messages.check(mailing)
    with mail_server() as server:
        server.send_messages([messages.compose(mailing, address, path)])


def take_turn(mailing: Mailing) -> bool:
    """Books the next moment that the rate allows. A pause earns no more than one batch's worth of catching up."""
    now, row = timezone.now(), Mailing.objects.filter(pk=mailing.pk)
    due = row.filter(next_at__lte=now).values_list("next_at", flat=True).first()
    if due is None:
        return False
    following = max(due, now - timedelta(seconds=BATCH_SECONDS)) + timedelta(minutes=1 / mailing.per_minute)
    return bool(row.filter(next_at=due).update(next_at=following))


def reason_to_skip(person: Participation) -> str:
    if person.status not in UNFINISHED or not person.email:
        return "finished"
    return UNSUBSCRIBED if Unsubscribed.objects.filter(pk=Unsubscribed.digest_of(person.email)).exists() else ""


def deliver(server: Any, mailing: Mailing, mail: Mail) -> None:
    row = Mail.objects.filter(pk=mail.pk)
    if not row.filter(state=Mail.State.QUEUED).update(state=Mail.State.SENDING, sent_at=timezone.now()):
        return
    try:
        server.send_messages([messages.compose(mailing, mail.participation.email, mail.participation.path)])
        row.update(state=Mail.State.SENT)
    except smtplib.SMTPSenderRefused:  # the fault is ours, not this address's, and nothing has gone
        row.update(state=Mail.State.QUEUED, sent_at=None)
        raise
    except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError, ValueError) as error:
        row.update(state=Mail.State.FAILED, sent_at=None, error=refusal_text(error))


def refusal_text(error: Exception) -> str:
    reply = next(iter(error.recipients.values())) if isinstance(error, smtplib.SMTPRecipientsRefused) else error.args
    return " ".join(part.decode(errors="replace") if isinstance(part, bytes) else str(part) for part in reply)[:500]


def send_batch(mailing_id: int) -> None:
    mailing = Mailing.objects.select_related("study").filter(pk=mailing_id).first()
    if mailing is None or mailing.study.not_yet_open:
        return
    if not mailing.study.takes_answers:
        stop(mailing.study)
        return
    messages.check(mailing)
    waiting = mailing.mails.filter(state=Mail.State.QUEUED).select_related("participation").order_by("pk")
    until = time.monotonic() + BATCH_SECONDS
    with mail_server() as server:
        while time.monotonic() < until and (mail := waiting.first()):
            if reason := reason_to_skip(mail.participation):
                waiting.filter(pk=mail.pk).update(state=Mail.State.SKIPPED, error=reason)
            elif take_turn(mailing):
                deliver(server, mailing, mail)
            else:
                break


def queue_batch(mailing: Mailing) -> Job:
    done = Job.objects.filter(handler=SEND, scope=mailing.study.scope).exclude(state__in=jobs.PENDING)
    done.filter(due_at__lt=jobs.after(-RETRY_SECONDS)).delete()
    return jobs.enqueue(SEND, mailing.study.scope, mailing_id=mailing.pk)


def queue_due_batches() -> None:
    unsent = Exists(Mail.objects.filter(mailing=OuterRef("pk"), state=Mail.State.QUEUED))
    for mailing in Mailing.objects.filter(unsent, next_at__lte=timezone.now()).select_related("study"):
        last = jobs.latest(SEND, mailing.study.scope)
        failed_just_now = last and last.state == Job.State.FAILED and last.due_at > jobs.after(-RETRY_SECONDS)
        if not (mailing.study.not_yet_open or failed_just_now or (last and last.pending)):
            queue_batch(mailing)
