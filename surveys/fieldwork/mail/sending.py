"""Starting, following and stopping a mailing. The sending itself is in `batch_jobs`."""

from django.conf import settings
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.batches import in_batches
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.models import User
from blindtaste.core.storage.datasets import insert_rows
from blindtaste.core.storage.pacing import Rows, change_in_steps, short_steps
from surveys.fieldwork.mail import delivery, messages
from surveys.fieldwork.mail.smtp import mail_server
from surveys.models import (
    UNFINISHED,
    Event,
    Kind,
    Mail,
    Mailing,
    Participation,
    Study,
    locks,
)
from surveys.models.locks import LockedStudy
from surveys.models.pending_kinds import require_all_written

STOPPED = "stopped"
QUEUED_AT_THE_START = 500  # the rest follow in steps

# How a study's mail stands.


def recipients(study: Study, purpose: str) -> QuerySet[Participation]:
    """Of the unfinished, invitations go to those whom no mail has reached; reminders, the rest."""
    their_mail = Mail.objects.filter(participation=OuterRef("pk"))
    unsubscribed = Exists(their_mail.filter(error=delivery.UNSUBSCRIBED))
    in_the_queue = Exists(their_mail.filter(state=Mail.State.QUEUED))
    # A mail that is not confirmed may have arrived.
    reached = Exists(their_mail.filter(state__in=[Mail.State.SENT, Mail.State.SENDING]))

    unfinished = study.participations.filter(kind=Kind.REAL, status__in=UNFINISHED)
    people = unfinished.exclude(email="").exclude(unsubscribed).exclude(in_the_queue)
    return people.filter(reached if purpose == Mailing.Purpose.REMINDER else ~reached)


def queued(study: Study) -> QuerySet[Mail]:
    return Mail.objects.filter(mailing__study=study, state=Mail.State.QUEUED)


def is_busy(study: Study) -> bool:
    """Mail that has been tried and put off may wait for days, so it holds up no other mailing."""
    being_queued = study.mailings.exclude(queued_up_to=None)
    return being_queued.exists() or queued(study).filter(setbacks=0).exists()


def counts(mailing: Mailing) -> dict[str, int]:
    """How many of its mails are in each state, with 0 for none."""
    by_state = dict(mailing.mails.values_list("state").annotate(Count("pk")))
    return {state: by_state.get(state, 0) for state in Mail.State.values}


def troubled(study: Study) -> QuerySet[Mail]:
    """Mail that failed or is not confirmed, to unfinished people who have been sent none since."""
    later = Mail.objects.filter(participation=OuterRef("participation"), pk__gt=OuterRef("pk"))
    followed_up = Exists(later.exclude(state=Mail.State.SKIPPED))
    mails = Mail.objects.filter(
        mailing__study=study,
        state__in=[Mail.State.FAILED, Mail.State.SENDING],
        participation__status__in=UNFINISHED,
    )
    return mails.exclude(followed_up)


def trouble_text(reply: str) -> str:
    return _("The mail server did not take the mail: %(cause)s") % {"cause": reply}


# What a researcher can do.


def require_idle(study: LockedStudy) -> None:
    """Asked under the lock, so that two presses cannot both queue mail to the same people."""
    if not Study.objects.filter(pk=study.pk, state=Study.State.OPEN).exists():
        raise Refusal(_("“%(study)s” is not open.") % {"study": study.slug})
    if is_busy(study):
        raise still_sending()


def still_sending() -> Refusal:
    return Refusal(_("Mail is still being sent. Wait for it, or stop it."))


def start(mailing: Mailing, user: User | None = None) -> None:
    """Saves the mailing and queues a mail for each of its recipients."""
    study = mailing.study
    messages.check(mailing)
    require_all_written(study)
    mailings_before = study.mailings.count()
    ids = ids_to_queue(mailing, after=0)
    first, rest = ids[:QUEUED_AT_THE_START], ids[QUEUED_AT_THE_START:]
    with locks.locked(study) as locked:
        require_idle(locked)
        if study.mailings.count() != mailings_before:
            raise still_sending()
        if not ids:
            raise Refusal(_("There is nobody to send this to."))
        mailing.next_at = timezone.now()
        mailing.queued_up_to = first[-1] if rest else None
        mailing.save()
        queue_mails(locked, mailing, first)
        study.log(user, Event.Action.MAILED, f"{mailing.purpose}: {len(ids)}")
    if rest:
        queue_rest(mailing, rest)


def ids_to_queue(mailing: Mailing, after: int) -> list[int]:
    people = recipients(mailing.study, mailing.purpose).filter(pk__gt=after)
    return list(people.order_by("pk").values_list("pk", flat=True))


def queue_rest(mailing: Mailing, person_ids: list[int]) -> None:
    """It gives up if the mailing is stopped, or if another process goes on with it."""
    own_row = Mailing.objects.filter(pk=mailing.pk)
    reached = mailing.queued_up_to
    for step in short_steps(person_ids):
        with locks.locked(mailing.study) as locked:
            if not own_row.filter(queued_up_to=reached).update(queued_up_to=step[-1]):
                return
            queue_mails(locked, mailing, step)
        reached = step[-1]
    own_row.filter(queued_up_to=reached).update(queued_up_to=None)


def resume_queueing(mailing: Mailing) -> None:
    """When all that was queued has gone and more should be there, a crash has stopped `start`."""
    if mailing.queued_up_to and not queued(mailing.study).filter(setbacks=0).exists():
        queue_rest(mailing, ids_to_queue(mailing, after=mailing.queued_up_to))


def queue_mails(study: LockedStudy, mailing: Mailing, person_ids: list[int]) -> None:
    """Somebody may have been erased since these were chosen."""
    for batch in in_batches(person_ids):
        people = Participation.objects.filter(pk__in=batch).order_by("pk")
        insert_rows(Mail(mailing=mailing), ["participation_id"], people.values_list("pk"))


def stop(study: Study) -> None:
    # Asked for the queued ones, SQLite would go through the whole queue for each batch.
    # `by_keys` won't do: PostgreSQL must check the row's own state again if a sender has it locked.
    past_the_queue = [state for state in Mail.State if state != Mail.State.QUEUED]

    def skip(mails: Rows) -> None:
        mails.exclude(state__in=past_the_queue).update(state=Mail.State.SKIPPED, error=STOPPED)

    with locks.holding_still(study.pk):
        study.mailings.update(queued_up_to=None)
    change_in_steps(queued(study), skip)


def try_now(study: Study) -> None:
    """Ends a pause."""
    paused = study.mailings.exclude(trouble="")
    paused.update(next_at=timezone.now(), trouble="", setbacks=0)


def resend(study: Study, user: User | None = None) -> None:
    """Queues the troubled mail again."""
    with locks.locked(study) as locked:
        require_idle(locked)
        # The last mail of a batch is unconfirmed for a moment too, while the server takes it.
        a_moment_ago = ledger.after(-2 * settings.EMAIL_TIMEOUT)
        settled = troubled(study).exclude(error="", sent_at__gt=a_moment_ago)
        mails = Mail.objects.filter(pk__in=settled.values("pk"))
        count = mails.update(
            state=Mail.State.QUEUED, error="", sent_at=None, put_off_at=None, setbacks=0
        )
        if not count:
            raise Refusal(_("There is nobody to send this to."))
        try_now(study)
        study.log(user, Event.Action.MAILED, f"again: {count}")


def send_test(mailing: Mailing, address: str, path: str) -> None:
    """Sends one mail at once, and stores nothing."""
    messages.check(mailing)
    with mail_server() as server:
        try:
            server.send_messages([messages.compose(mailing, address, path)])
        except (OSError, ValueError) as error:  # smtplib's errors are among the first
            raise Refusal(trouble_text(server.setback(error).reply)) from None
