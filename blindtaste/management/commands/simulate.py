from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analysis import tasks
from analysis.exports.folders import write_files
from analysis.exports.tables import Export
from analysis.report.document import Document
from blindtaste.core import progress
from blindtaste.core.errors import Refusal
from blindtaste.management.printing import print_verdicts
from blindtaste.management.study_command import StudyCommand
from surveys import rehearsal
from surveys.models import Study, Tally


def effect(text: str) -> tuple[str, float]:
    target, _sign, shift = text.rpartition("=")
    if not (target and abs(float(shift)) <= 3):
        raise ValueError(text)
    return target, float(shift)


class Command(StudyCommand):
    help = "Rehearses a copy of the study with simulated participants, kept apart from real ones."
    shows_progress = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        described = "a true effect of -3 to 3 standard deviations; default: no differences"
        parser.add_argument(
            "--effect",
            type=effect,
            action="append",
            default=[],
            metavar="ALGORITHM[:CONSTRUCT]=SD",
            help=described,
        )
        parser.add_argument(
            "--people",
            type=int,
            help="how many to invite; default: as the study does",
        )
        parser.add_argument("--response-rate", type=float, default=1, help="0 to 1")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--out", type=Path, help="a folder for the report and the tables")

    def run(self, study: Study, **options: Any) -> None:
        if not 0 < options["response_rate"] <= 1 or (
            options["people"] is not None and options["people"] < 1
        ):
            raise Refusal("--response-rate must be above 0 and at most 1, and --people at least 1.")
        effects: dict[str, dict[str, float]] = {}
        for target, shift in options["effect"]:
            whole = ":" not in target or study.algorithms.filter(name=target).exists()
            name, construct = (target, rehearsal.ALL) if whole else target.rsplit(":", 1)
            effects.setdefault(name, {})[construct] = shift
        with progress.part(0, 0.8):
            copy = rehearsal.rehearse(
                study, effects, options["people"], options["response_rate"], options["seed"]
            )
        with progress.part(0.8, 1):
            tally, export = Tally.objects.get(study=copy), Export(copy)
        tasks.store(tally, export.results.to_stored())
        document = Document(export.results)
        self.stdout.write(f"True effects: {'; '.join(document.true_effects)}")
        print_verdicts(self, document)
        if options["out"]:
            write_files(options["out"], export.files())
            write_files(options["out"], document.files())
        self.stdout.write(
            "The report is on the study's Rehearse "
            f"page{f' and in {out}' if (out := options['out']) else ''}."
        )
