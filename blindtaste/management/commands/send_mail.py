import time
from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils import timezone

from blindtaste.core import progress
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.tables.sources import Source
from blindtaste.management.study_command import StudyCommand
from surveys.building import lifecycle
from surveys.fieldwork import later_sessions
from surveys.fieldwork.mail import batch_jobs, messages, sending
from surveys.models import Mail, Mailing, Study

PAUSE_SECONDS = 0.5


class Command(StudyCommand):
    help = (
        "Mails invitations to those whom none has reached, or reminders, and waits. Run again, it "
        "goes on where it stopped."
    )
    shows_progress = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--reminder", action="store_true", help="to those who were mailed and have not finished"
        )
        parser.add_argument("--subject", help="default: the last one, or a standard text")
        parser.add_argument(
            "--body", type=Path, metavar="FILE", help="plain text with {link} in it"
        )
        parser.add_argument("--per-minute", type=int)
        parser.add_argument(
            "--resend", action="store_true", help="repeat the mail that failed or is not confirmed"
        )
        parser.add_argument(
            "--test", metavar="ADDRESS", help="send one mail with a preview link, and nothing else"
        )

    def run(
        self,
        study: Study,
        *,
        reminder: bool,
        subject: str | None,
        body: Path | None,
        per_minute: int | None,
        resend: bool,
        test: str | None,
        **options: object,
    ) -> None:
        purpose = Mailing.Purpose.REMINDER if reminder else Mailing.Purpose.INVITATION
        draft = messages.draft(study, purpose)
        if subject is not None:
            draft.subject = subject
        if body is not None:
            draft.body = Source.from_path(body).text()
        if per_minute is not None:
            draft.per_minute = per_minute
        require_valid(draft)
        if test:
            self.send_test(study, draft, address=test)
        else:
            later_sessions.invite_those_due(study)  # with no server running, nothing else would
            self.send(study, draft, resend)

    def send_test(self, study: Study, draft: Mailing, address: str) -> None:
        preview = lifecycle.start_preview(study)
        sending.send_test(draft, address, preview.path)
        self.stdout.write(f"The mail server took the test for {address}.")

    def send(self, study: Study, draft: Mailing, resend: bool) -> None:
        """Mail that is still queued comes first, and then the draft is not used."""
        if unsent := sending.queued(study).first():
            self.stdout.write(f"Going on with the {unsent.mailing.purpose} that is still queued.")
            sending.try_now(study)
        elif resend:
            sending.resend(study)
        else:
            sending.start(draft)
        # A worker may have sent all of the draft already, and it is still to be reported.
        just_started = Q(pk=draft.pk)
        unfinished = Q(pk__in=sending.queued(study).values("mailing"))
        for mailing in study.mailings.filter(just_started | unfinished):
            counts = wait_for(mailing)
            self.report(mailing, counts)

    def report(self, mailing: Mailing, counts: Mapping[str, int]) -> None:
        self.facts |= counts
        totals = [
            f"{count} {Mail.State(state).label.lower()}" for state, count in counts.items() if count
        ]
        self.stdout.write(", ".join(totals) + ".")
        failed = mailing.mails.filter(state=Mail.State.FAILED)
        for address, error in failed.values_list("participation__email", "error"):
            self.warn(f"{address}: {error}")


def require_valid(draft: Mailing) -> None:
    try:
        draft.full_clean()
    except ValidationError as error:
        problems = [f"{field}: {causes[0]}" for field, causes in error.message_dict.items()]
        raise Refusal(" ".join(problems)) from None


def wait_for(mailing: Mailing) -> dict[str, int]:
    """Sends batch after batch, at the mailing's pace. Gives the count of mails in each state."""
    while True:
        counts = sending.counts(mailing)
        queued = counts[Mail.State.QUEUED]
        if not queued or mailing.study.not_yet_open:
            return counts
        progress.report(1 - queued / sum(counts.values()))
        mailing.refresh_from_db()
        if mailing.trouble:
            trouble = sending.trouble_text(mailing.trouble)
            outlook = f"Still queued: {queued}. A running server or worker tries again by itself."
            raise Refusal(f"{trouble} {outlook}")
        if mailing.next_at <= timezone.now():
            with progress.listening(progress.ignore):  # the bar is for the whole mailing
                ledger.wait(batch_jobs.queue_batch(mailing))
        else:
            time.sleep(PAUSE_SECONDS)
