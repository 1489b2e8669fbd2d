import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils import timezone

from blindtaste.core import progress
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.tables.sources import Source
from blindtaste.management.study_command import StudyCommand
from surveys.building import lifecycle
from surveys.fieldwork.mail import messages, sending
from surveys.models import Mail, Mailing, Study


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

    def run(self, study: Study, **options: Any) -> None:
        mailing = messages.draft(
            study, Mailing.Purpose.REMINDER if options["reminder"] else Mailing.Purpose.INVITATION
        )
        options["body"] = options["body"] and Source.from_path(options["body"]).text()
        vars(mailing).update(
            {
                name: options[name]
                for name in ("subject", "body", "per_minute")
                if options[name] is not None
            }
        )
        try:
            mailing.full_clean()
        except ValidationError as error:
            raise Refusal(
                " ".join(f"{name}: {causes[0]}" for name, causes in error.message_dict.items())
            ) from None
        if options["test"]:
            sending.send_test(mailing, options["test"], lifecycle.start_preview(study).path)
            self.stdout.write(f"The mail server took the test for {options['test']}.")
            return
        if unfinished := sending.queued(study).first():
            self.stdout.write(
                f"Going on with the {unfinished.mailing.purpose} that is still queued."
            )
            sending.try_now(study)
        elif options["resend"]:
            sending.resend(study)
        else:
            sending.start(mailing)
        for queued in study.mailings.filter(
            Q(pk=mailing.pk) | Q(pk__in=sending.queued(study).values("mailing"))
        ):
            self.follow(queued)

    def follow(self, mailing: Mailing) -> None:
        while (counts := sending.counts(mailing))[
            Mail.State.QUEUED
        ] and not mailing.study.not_yet_open:
            progress.report(1 - counts[Mail.State.QUEUED] / sum(counts.values()))
            mailing.refresh_from_db()
            if mailing.trouble:
                waiting = (
                    f"Still queued: {counts[Mail.State.QUEUED]}. A running server or worker tries "
                    "again by itself."
                )
                raise Refusal(f"{sending.trouble_text(mailing.trouble)} {waiting}")
            if mailing.next_at <= timezone.now():
                with progress.listening(lambda share: None):
                    ledger.wait(sending.queue_batch(mailing))
            else:
                time.sleep(0.5)
        self.stdout.write(
            ", ".join(
                f"{count} {Mail.State(state).label.lower()}"
                for state, count in counts.items()
                if count
            )
            + "."
        )
        for address, error in mailing.mails.filter(state=Mail.State.FAILED).values_list(
            "participation__email", "error"
        ):
            self.stderr.write(f"{address}: {error}")
