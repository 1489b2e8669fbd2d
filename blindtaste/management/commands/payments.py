from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from blindtaste.core.sources import Source
from surveys import rewards
from surveys.commands import StudyCommand
from surveys.models import Event, Study


class Command(StudyCommand):
    help = "Prints who is still to be paid, with no header: id and amount or, for Prolific, the ids to approve."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--all", action="store_true", help="also those who have been paid")
        action = parser.add_mutually_exclusive_group()
        action.add_argument(
            "--bonus", action="store_true", help="print id and bonus, as Prolific's bulk bonus takes them"
        )
        action.add_argument("--paid", type=Path, metavar="FILE", help="record the people in this list as paid")
        action.add_argument("--release", action="store_true", help="release every voucher that waits for you")

    def run(self, study: Study, **options: Any) -> None:
        if options["paid"]:
            count = rewards.record_payment(study, rewards.names_in(Source.from_path(options["paid"]), study))
            self.stdout.write(f"Newly recorded as paid: {count}.")
        elif options["release"]:
            count = rewards.release(study, [person.name for person in rewards.to_release(study)])  # type: ignore[attr-defined]
            self.stdout.write(f"Released: {count}.")
        else:
            people = rewards.to_pay(study) | rewards.paid(study) if options["all"] else rewards.to_pay(study)
            self.write_csv(rewards.payment_list(study, people, options["bonus"]), header=False)
            study.log(None, Event.Action.EXPORTED, "payments")
