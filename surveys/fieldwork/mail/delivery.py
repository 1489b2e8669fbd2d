"""Hands a mailing's queued mail to the server, at its rate, and copes with what the server says.

No lock is held. Each step is an UPDATE that names the state it expects, so of two workers only one
takes it. A mail is marked before it goes, so a crash never sends it twice.
"""

import time
from datetime import timedelta

from django.utils import timezone

from panels.models import Unsubscribed
from surveys.fieldwork.mail import messages
from surveys.fieldwork.mail.smtp import Fate, Server, Setback, mail_server
from surveys.models import UNFINISHED, Mail, Mailing, Participation

BATCH_SECONDS = 5  # then other jobs get their turn
FIRST_PAUSE = timedelta(minutes=1)
LONGEST_PAUSE = timedelta(hours=1)
MOST_DOUBLINGS = 10  # far past the longest pause; it keeps the product from overflowing
TRIED_FOR = timedelta(days=3)  # an address that the server keeps putting off
# After so many, a reply that seemed to be about the server is taken to be about the address.
MOST_SETBACKS = 48

# Why a mail was skipped, as its `error` has it.
FINISHED = "finished"
UNSUBSCRIBED = "unsubscribed"


def send_due(mailing: Mailing) -> None:
    """Sends until the queue is empty, the rate or the server says to wait, or the time is up."""
    queue = mailing.mails.filter(state=Mail.State.QUEUED).select_related("participation")
    queue = queue.order_by("setbacks", "pk")  # a mail that was put off goes to the back
    deadline = time.monotonic() + BATCH_SECONDS
    with mail_server() as server:
        while time.monotonic() < deadline:
            mail = queue.first()
            if mail is None:
                return
            if reason := reason_to_skip(mail.participation):
                queue.filter(pk=mail.pk).update(state=Mail.State.SKIPPED, error=reason)
                continue
            if not take_turn(mailing):
                return
            setback = deliver(server, mailing, mail)
            if setback is None:
                forget_setbacks(mailing)
            elif server_wants_a_rest(mailing, mail, setback):
                pause(mailing, setback.reply)
                return


def reason_to_skip(person: Participation) -> str:
    """What has changed since the mail was queued; empty if it should still go."""
    if person.status not in UNFINISHED or not person.email:
        return FINISHED
    if Unsubscribed.objects.filter(pk=Unsubscribed.digest_of(person.email)).exists():
        return UNSUBSCRIBED
    return ""


def take_turn(mailing: Mailing) -> bool:
    """Books the next moment that the rate allows. False if it has not come, or has been taken."""
    now = timezone.now()
    row = Mailing.objects.filter(pk=mailing.pk)
    due = row.filter(next_at__lte=now).values_list("next_at", flat=True).first()
    if due is None:
        return False
    # A pause earns no more than one batch's worth of catching up.
    turn = max(due, now - timedelta(seconds=BATCH_SECONDS))
    interval = timedelta(minutes=1 / mailing.per_minute)
    booked = row.filter(next_at=due).update(next_at=turn + interval)
    return bool(booked)


def deliver(server: Server, mailing: Mailing, mail: Mail) -> Setback | None:
    row = Mail.objects.filter(pk=mail.pk)
    person = mail.participation
    try:
        server.open()  # first, so that a server that is down leaves the mail as it was
        still_queued = row.filter(state=Mail.State.QUEUED)
        claimed = still_queued.update(state=Mail.State.SENDING, sent_at=timezone.now(), error="")
        if claimed:
            server.send_messages([messages.compose(mailing, person.email, person.path)])
            row.update(state=Mail.State.SENT)
    except (OSError, ValueError) as error:  # smtplib's errors are among the first
        setback = server.setback(error)
        record_setback(mail, setback)
        return setback
    return None


def record_setback(mail: Mail, setback: Setback) -> None:
    """Fails a mail that was being sent, or queues it again."""
    row = Mail.objects.filter(pk=mail.pk, state=Mail.State.SENDING)
    if setback.fate == Fate.UNKNOWN:  # it may have left, so only the researcher sends it again
        row.update(error=setback.reply)
        return
    first_put_off = mail.put_off_at or timezone.now()
    singled_out = setback.fate == Fate.ADDRESS_PUT_OFF or mail.setbacks >= MOST_SETBACKS
    given_up = singled_out and timezone.now() > first_put_off + TRIED_FOR
    failed = given_up or setback.fate == Fate.ADDRESS_REFUSED
    row.update(
        state=Mail.State.FAILED if failed else Mail.State.QUEUED,
        sent_at=None,
        error=setback.reply,
        put_off_at=first_put_off,
        setbacks=mail.setbacks + 1,
    )


def server_wants_a_rest(mailing: Mailing, mail: Mail, setback: Setback) -> bool:
    """One address that is put off holds up no other. A second does, and so does the same again."""
    if setback.fate == Fate.ADDRESS_REFUSED:
        return False
    if setback.fate != Fate.ADDRESS_PUT_OFF or mail.setbacks:
        return True
    put_off = mailing.mails.filter(state=Mail.State.QUEUED, setbacks__gt=0)
    return put_off.exclude(pk=mail.pk).exists()


def pause(mailing: Mailing, reply: str) -> None:
    """Each pause in a row is twice as long as the last."""
    doublings = min(mailing.setbacks, MOST_DOUBLINGS)
    length = min(FIRST_PAUSE * 2**doublings, LONGEST_PAUSE)
    row = Mailing.objects.filter(pk=mailing.pk)
    row.update(next_at=timezone.now() + length, setbacks=mailing.setbacks + 1, trouble=reply)


def forget_setbacks(mailing: Mailing) -> None:
    if mailing.setbacks:
        mailing.setbacks = 0
        Mailing.objects.filter(pk=mailing.pk).update(setbacks=0, trouble="")
