from argparse import ArgumentParser
from pathlib import Path

from blindtaste.core.tables.sources import Source
from blindtaste.management.study_command import StudyCommand
from surveys.fieldwork import payment_lists, rewards, settling
from surveys.models import Event, Study
from surveys.taking import enrolment


class Command(StudyCommand):
    help = (
        "Prints who is still to be paid, with no header: id and amount or, for Prolific, the ids "
        "to approve."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--all", action="store_true", help="also those who have been paid")
        parser.add_argument(
            "--bonus", action="store_true", help="list or record the bonuses instead of the rewards"
        )
        action = parser.add_mutually_exclusive_group()
        action.add_argument(
            "--paid", type=Path, metavar="FILE", help="record the people in this list as paid"
        )
        action.add_argument(
            "--release",
            action="store_true",
            help="release the vouchers that wait for you, within the capacity",
        )

    def run(
        self,
        study: Study,
        *,
        all: bool,
        bonus: bool,
        paid: Path | None,
        release: bool,
        **options: object,
    ) -> None:
        if paid:
            self.record(study, paid, bonus)
        elif release:
            self.release(study)
        elif bonus:
            self.print_bonuses(study, with_paid=all)
        else:
            self.print_rewards(study, with_paid=all)

    def record(self, study: Study, file: Path, bonus: bool) -> None:
        names = payment_lists.names_in(Source.from_path(file), study)
        record = settling.record_bonus if bonus else settling.record_payment
        newly_paid = record(study, names)
        self.facts["newly_paid"] = newly_paid
        self.stdout.write(f"Newly recorded as paid: {newly_paid}.")
        if unpaid := rewards.bonus_to_pay(study).count():
            self.stdout.write(f"Bonuses still to pay, and to record with --bonus --paid: {unpaid}.")

    def release(self, study: Study) -> None:
        """Those who finished first come first, for as long as there are rewards left."""
        waiting = rewards.within_capacity(rewards.to_release(study)).order_by("finished_at")
        names = waiting.values_list(rewards.NAME, flat=True)
        rewards_left = enrolment.rewards_left(study)
        released = settling.release(study, list(names[:rewards_left]))
        self.facts["released"] = released
        self.stdout.write(f"Released: {released}.")
        if left_over := rewards.to_release(study).count():
            self.stdout.write(
                "Over the capacity, and left for you to decide under Rewards in the admin: "
                f"{left_over}."
            )

    def print_bonuses(self, study: Study, with_paid: bool) -> None:
        people = rewards.earners(study) if with_paid else rewards.bonus_to_pay(study)
        self.write_csv(payment_lists.bonus_list(study, people), header=False)
        study.log(None, Event.Action.EXPORTED, "bonuses")

    def print_rewards(self, study: Study, with_paid: bool) -> None:
        people = rewards.earners(study) if with_paid else rewards.to_pay(study)
        self.write_csv(payment_lists.payment_list(study, people), header=False)
        study.log(None, Event.Action.EXPORTED, "payments")
        if rewards.paid_in_vouchers(study) and not with_paid:
            self.warn("Note: this study pays in vouchers, so nobody is owed money.")
        late = people.count() - rewards.within_capacity(people).count()
        if late:
            self.warn(
                f"Note: {late} of these finished after their place had lapsed, over the capacity."
            )
