"""Sends a mailing in short batches at its rate.

A mail is marked before it goes, so a crash never sends it twice.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job, User
from blindtaste.core.storage.datasets import insert_rows
from panels.models import Unsubscribed
from surveys.fieldwork.mail import messages
from surveys.fieldwork.mail.smtp import Fate, Server, Setback
from surveys.models import (
    UNFINISHED,
    Event,
    JobName,
    Kind,
    Mail,
    Mailing,
    Participation,
    Study,
    locks,
)
from surveys.models.locks import LockedStudy

BATCH_SECONDS = 5  # then other jobs get their turn
RETRY_SECONDS = 60
UNSUBSCRIBED = "unsubscribed"
FIRST_PAUSE, LONGEST_PAUSE = timedelta(minutes=1), timedelta(hours=1)
TRIED_FOR = timedelta(days=3)  # an address that the server keeps putting off
MOST_SETBACKS = (
    48  # after which a reply that seemed to be about the server is taken to be about the address
)


def recipients(study: Study, purpose: str) -> QuerySet[Participation]:
    """Invitations go to those whom none has reached; reminders to those whom one has, and who have
    not finished.
    """
    reached = Exists(
        Mail.objects.filter(
            participation=OuterRef("pk"), state__in=[Mail.State.SENT, Mail.State.SENDING]
        )
    )
    people = study.participations.filter(kind=Kind.REAL, status__in=UNFINISHED).exclude(email="")
    people = people.exclude(
        Exists(Mail.objects.filter(participation=OuterRef("pk"), error=UNSUBSCRIBED))
    )
    people = people.exclude(
        Exists(Mail.objects.filter(participation=OuterRef("pk"), state=Mail.State.QUEUED))
    )
    return people.filter(reached if purpose == Mailing.Purpose.REMINDER else ~reached)


def queued(study: Study) -> QuerySet[Mail]:
    return Mail.objects.filter(mailing__study=study, state=Mail.State.QUEUED)


def is_busy(study: Study) -> bool:
    """Mail that has been tried and put off may wait for days, so it holds up no other mailing."""
    return queued(study).filter(setbacks=0).exists()


def counts(mailing: Mailing) -> dict[str, int]:
    return dict.fromkeys(Mail.State.values, 0) | dict(
        mailing.mails.values_list("state").annotate(Count("pk"))
    )


def troubled(study: Study) -> QuerySet[Mail]:
    """Mail that failed or is not confirmed, to unfinished people who have been sent
    nothing since.
    """
    later = Mail.objects.filter(participation=OuterRef("participation"), pk__gt=OuterRef("pk"))
    mails = Mail.objects.filter(
        mailing__study=study, state__in=[Mail.State.FAILED, Mail.State.SENDING]
    )
    return mails.filter(participation__status__in=UNFINISHED).exclude(
        Exists(later.exclude(state=Mail.State.SKIPPED))
    )


def require_idle(study: LockedStudy) -> None:
    if not Study.objects.filter(pk=study.pk, state=Study.State.OPEN).exists():
        raise Refusal(_("“%(study)s” is not open.") % {"study": study.slug})
    if is_busy(study):
        raise Refusal(_("Mail is still being sent. Wait for it, or stop it."))


def start(mailing: Mailing, user: User | None = None) -> None:
    study = mailing.study
    messages.check(mailing)
    with locks.locked(study) as locked:
        require_idle(locked)
        if not (
            people := list(recipients(study, mailing.purpose).order_by("pk").values_list("pk"))
        ):
            raise Refusal(_("There is nobody to send this to."))
        mailing.next_at = timezone.now()
        mailing.save()
        insert_rows(Mail(mailing=mailing), ["participation_id"], people)
        study.log(user, Event.Action.MAILED, f"{mailing.purpose}: {len(people)}")


def stop(study: Study) -> None:
    queued(study).update(state=Mail.State.SKIPPED, error="stopped")


def try_now(study: Study) -> None:
    """Ends a pause."""
    study.mailings.exclude(trouble="").update(next_at=timezone.now(), trouble="", setbacks=0)


def resend(study: Study, user: User | None = None) -> None:
    with locks.locked(study) as locked:
        require_idle(locked)
        # The last mail of a batch is unconfirmed for a moment too.
        settled = troubled(study).exclude(
            error="", sent_at__gt=ledger.after(-2 * settings.EMAIL_TIMEOUT)
        )
        again = Mail.objects.filter(pk__in=settled.values("pk"))
        if not (
            count := again.update(
                state=Mail.State.QUEUED, error="", sent_at=None, put_off_at=None, setbacks=0
            )
        ):
            raise Refusal(_("There is nobody to send this to."))
        try_now(study)
        study.log(user, Event.Action.MAILED, f"again: {count}")


@contextmanager
def mail_server() -> Iterator[Server]:
    """It connects when it is first opened."""
    server = Server()
    try:
        yield server
    finally:
        with suppress(OSError):
            server.close()


def trouble_text(reply: str) -> str:
    return _("The mail server did not take the mail: %(cause)s") % {"cause": reply}


def send_test(mailing: Mailing, address: str, path: str) -> None:
    messages.check(mailing)
    with mail_server() as server:
        try:
            server.send_messages([messages.compose(mailing, address, path)])
        except (OSError, ValueError) as error:  # smtplib's errors are among the first
            raise Refusal(trouble_text(server.setback(error).reply)) from None


def take_turn(mailing: Mailing) -> bool:
    """Books the next moment that the rate allows.

    A pause earns no more than one batch's worth of catching up.
    """
    now, row = timezone.now(), Mailing.objects.filter(pk=mailing.pk)
    due = row.filter(next_at__lte=now).values_list("next_at", flat=True).first()
    if due is None:
        return False
    following = max(due, now - timedelta(seconds=BATCH_SECONDS)) + timedelta(
        minutes=1 / mailing.per_minute
    )
    return bool(row.filter(next_at=due).update(next_at=following))


def reason_to_skip(person: Participation) -> str:
    if person.status not in UNFINISHED or not person.email:
        return "finished"
    return (
        UNSUBSCRIBED
        if Unsubscribed.objects.filter(pk=Unsubscribed.digest_of(person.email)).exists()
        else ""
    )


def deliver(server: Server, mailing: Mailing, mail: Mail) -> Setback | None:
    row = Mail.objects.filter(pk=mail.pk)
    try:
        server.open()
        if row.filter(state=Mail.State.QUEUED).update(
            state=Mail.State.SENDING, sent_at=timezone.now(), error=""
        ):
            server.send_messages(
                [messages.compose(mailing, mail.participation.email, mail.participation.path)]
            )
            row.update(state=Mail.State.SENT)
    except (OSError, ValueError) as error:
        setback = server.setback(error)
        row.filter(state=Mail.State.SENDING).update(**after_setback(mail, setback))
        return setback
    return None


def after_setback(mail: Mail, setback: Setback) -> dict[str, Any]:
    """The changes to the mail's row. One that is put off goes to the back of the queue."""
    if setback.fate == Fate.UNKNOWN:
        return {"error": setback.reply}
    first_put_off = mail.put_off_at or timezone.now()
    singled_out = setback.fate == Fate.ADDRESS_PUT_OFF or mail.setbacks >= MOST_SETBACKS
    given_up = singled_out and timezone.now() > first_put_off + TRIED_FOR
    failed = given_up or setback.fate == Fate.ADDRESS_REFUSED
    return {
        "state": Mail.State.FAILED if failed else Mail.State.QUEUED,
        "sent_at": None,
        "error": setback.reply,
        "put_off_at": first_put_off,
        "setbacks": mail.setbacks + 1,
    }


def pause(mailing: Mailing, reply: str) -> None:
    """Each pause in a row is twice as long as the last."""
    length = min(FIRST_PAUSE * 2 ** min(mailing.setbacks, 10), LONGEST_PAUSE)
    row = Mailing.objects.filter(pk=mailing.pk)
    row.update(next_at=timezone.now() + length, setbacks=mailing.setbacks + 1, trouble=reply)


def send_next(server: Server, mailing: Mailing, mail: Mail) -> bool:
    """False if the mailing must pause."""
    setback = deliver(server, mailing, mail)
    if setback is None:
        if mailing.setbacks:
            mailing.setbacks = 0
            Mailing.objects.filter(pk=mailing.pk).update(setbacks=0, trouble="")
        return True
    # One address that is put off holds up no other. A second, or the same again, means that the
    # server wants a rest.
    others_put_off = mailing.mails.filter(state=Mail.State.QUEUED, setbacks__gt=0).exclude(
        pk=mail.pk
    )
    alone = (
        setback.fate == Fate.ADDRESS_PUT_OFF and not mail.setbacks and not others_put_off.exists()
    )
    if alone or setback.fate == Fate.ADDRESS_REFUSED:
        return True
    pause(mailing, setback.reply)
    return False


def send_batch(mailing_id: int) -> None:
    mailing = Mailing.objects.select_related("study").filter(pk=mailing_id).first()
    if mailing is None or mailing.study.not_yet_open:
        return
    if not mailing.study.takes_answers:
        stop(mailing.study)
        return
    messages.check(mailing)
    waiting = (
        mailing.mails.filter(state=Mail.State.QUEUED)
        .select_related("participation")
        .order_by("setbacks", "pk")
    )
    until = time.monotonic() + BATCH_SECONDS
    with mail_server() as server:
        while time.monotonic() < until and (mail := waiting.first()):
            if reason := reason_to_skip(mail.participation):
                waiting.filter(pk=mail.pk).update(state=Mail.State.SKIPPED, error=reason)
            elif not (take_turn(mailing) and send_next(server, mailing, mail)):
                break


def queue_batch(mailing: Mailing) -> Job:
    done = Job.objects.filter(name=JobName.SEND_MAIL, scope=mailing.study.scope).exclude(
        state__in=ledger.PENDING
    )
    done.filter(due_at__lt=ledger.after(-RETRY_SECONDS)).delete()
    return ledger.enqueue(JobName.SEND_MAIL, mailing.study.scope, mailing_id=mailing.pk)


def queue_due_batches() -> None:
    unsent = Exists(Mail.objects.filter(mailing=OuterRef("pk"), state=Mail.State.QUEUED))
    for mailing in Mailing.objects.filter(unsent, next_at__lte=timezone.now()).select_related(
        "study"
    ):
        last = ledger.latest(JobName.SEND_MAIL, mailing.study.scope)
        failed_just_now = (
            last and last.state == Job.State.FAILED and last.due_at > ledger.after(-RETRY_SECONDS)
        )
        if not (mailing.study.not_yet_open or failed_just_now or (last and last.pending)):
            queue_batch(mailing)
