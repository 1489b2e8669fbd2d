from argparse import ArgumentParser
from collections.abc import Mapping

import pandas as pd

from blindtaste.core.errors import Refusal
from blindtaste.management.study_command import StudyCommand
from surveys.fieldwork import top_ups
from surveys.fieldwork.progress import Fieldwork
from surveys.models import Study


class Command(StudyCommand):
    help = (
        "Draws a wave for the strata that lag, sized from the response rate so far, and prints "
        "the numbers as CSV."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--dry-run", action="store_true", help="print the numbers, and draw nobody"
        )
        parser.add_argument(
            "--wait-hours",
            type=int,
            choices=range(top_ups.HOURS_IN_A_YEAR),
            default=top_ups.HOURS_TO_ANSWER,
            metavar="HOURS",
            help=(
                "the time that people get to answer before they count as not responding "
                f"(default {top_ups.HOURS_TO_ANSWER})"
            ),
        )

    def run(self, study: Study, *, dry_run: bool, wait_hours: int, **options: object) -> None:
        top_ups.require_panel(study)
        fieldwork = Fieldwork(study)
        to_invite = top_ups.suggest(fieldwork, wait_hours)
        self.print_numbers(fieldwork, to_invite)
        if cost := top_ups.cost_of_drawing(study):
            self.warn(cost)
        if dry_run:
            return
        if not any(to_invite.values()):
            raise Refusal(top_ups.why_nobody(study, wait_hours))
        wave = top_ups.last_wave(study) + 1
        top_ups.draw(study, to_invite, wave)
        self.facts["wave"] = wave
        self.warn(top_ups.news_of(study, wave))
        after_drawing = Fieldwork(study)
        if waiting := after_drawing.total.waiting:
            self.warn(f"{waiting} people wait for their lists: see sampled_ids and add_file.")

    def print_numbers(self, fieldwork: Fieldwork, to_invite: Mapping[str, int]) -> None:
        columns = ["stratum", "target", "invited", "complete", "top_up"]
        rows = [
            (row.label, row.target, row.invited, row.complete, to_invite[row.label])
            for row in fieldwork.strata
        ]
        self.write_csv(pd.DataFrame(rows, columns=columns))
