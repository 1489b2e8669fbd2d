from argparse import ArgumentParser
from typing import Any

import pandas as pd

from surveys import waves
from surveys.commands import StudyCommand
from surveys.fieldwork import Fieldwork
from surveys.models import Study


class Command(StudyCommand):
    help = "Draws a wave for the strata that lag, sized from the response rate so far, and prints the numbers as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--dry-run", action="store_true", help="print the numbers, and draw nobody")

    def run(self, study: Study, **options: Any) -> None:
        waves.require_panel(study)
        fieldwork = Fieldwork(study)
        counts = waves.suggest(fieldwork)
        rows = [(row.label, row.target, row.invited, row.complete, counts[row.label]) for row in fieldwork.strata]
        self.write_csv(pd.DataFrame(rows, columns=["stratum", "target", "invited", "complete", "top_up"]))
        if not options["dry_run"]:
            waves.draw(study, counts, waves.last_wave(study) + 1)
            if waiting := Fieldwork(study).total.waiting:
                self.stderr.write(
                    f"{waiting} people wait for their lists: see sampled_ids and add_file.", self.style.WARNING
                )
