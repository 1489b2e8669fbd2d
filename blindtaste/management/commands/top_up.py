from argparse import ArgumentParser
from typing import Any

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
            choices=range(24 * 365),
            default=top_ups.HOURS_TO_ANSWER,
            metavar="HOURS",
            help=(
                "the time that people get to answer before they count as not responding (default "
                "48)"
            ),
        )

    def run(self, study: Study, **options: Any) -> None:
        top_ups.require_panel(study)
        fieldwork = Fieldwork(study)
        counts = top_ups.suggest(fieldwork, options["wait_hours"])
        rows = [
            (row.label, row.target, row.invited, row.complete, counts[row.label])
            for row in fieldwork.strata
        ]
        self.write_csv(
            pd.DataFrame(rows, columns=["stratum", "target", "invited", "complete", "top_up"])
        )
        if cost := top_ups.cost_of_drawing(study):
            self.stderr.write(cost, self.style.WARNING)
        if options["dry_run"]:
            return
        if not any(counts.values()):
            raise Refusal(top_ups.why_nobody(study, options["wait_hours"]))
        wave = top_ups.last_wave(study) + 1
        top_ups.draw(study, counts, wave)
        self.stderr.write(top_ups.news_of(study, wave), self.style.WARNING)
        if waiting := Fieldwork(study).total.waiting:
            self.stderr.write(
                f"{waiting} people wait for their lists: see sampled_ids and add_file.",
                self.style.WARNING,
            )
