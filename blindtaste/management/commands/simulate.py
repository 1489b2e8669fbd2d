from argparse import ArgumentParser
from pathlib import Path

from analysis import tasks
from analysis.exports import formats
from analysis.exports.folders import write_files
from analysis.exports.tables import Export
from analysis.report.document import Document
from blindtaste.core import progress
from blindtaste.core.errors import Refusal
from blindtaste.management.printing import print_verdicts
from blindtaste.management.study_command import StudyCommand
from surveys import rehearsal
from surveys.design.blueprint import Blueprint
from surveys.models import Study, Tally
from surveys.rehearsal.effects import ALL, Effects, all_targets

SIMULATING_SHARE = 0.8  # of the progress bar; the analysis has the rest


def effect(text: str) -> tuple[str, float]:
    """Reads "als=0.5", "length=short=0.5" or "als/short:trust=0.5"."""
    target, _equals, number = text.rpartition("=")
    shift = float(number)
    in_range = abs(shift) <= rehearsal.LARGEST_EFFECT  # which NaN is not
    if not (target and in_range):
        raise ValueError(text)
    return target, shift


def effects_of(study: Study, shifts: list[tuple[str, float]]) -> Effects:
    known = all_targets(Blueprint(study))
    effects: dict[str, dict[str, float]] = {}
    for named, shift in shifts:
        # An algorithm's own name may have a colon in it.
        if ":" in named and named not in known:
            target, construct = named.rsplit(":", 1)
        else:
            target = named
            construct = ALL
        effects.setdefault(target, {})[construct] = shift
    return effects


class Command(StudyCommand):
    help = "Rehearses a copy of the study with simulated participants, kept apart from real ones."
    shows_progress = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--effect",
            type=effect,
            action="append",
            default=[],
            metavar="TARGET[:CONSTRUCT]=SD",
            help="a true effect of -3 to 3 standard deviations on an algorithm (als), a condition "
            "(als/short) or a level (length=short); they add up; default: no differences",
        )
        parser.add_argument(
            "--people", type=int, help="how many to invite; default: as the study does"
        )
        parser.add_argument("--response-rate", type=float, default=1, help="0 to 1")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--out", type=Path, help="a folder for the report and the tables")

    def run(
        self,
        study: Study,
        *,
        effect: list[tuple[str, float]],
        people: int | None,
        response_rate: float,
        seed: int,
        out: Path | None,
        **options: object,
    ) -> None:
        too_few_people = people is not None and people < 1
        if too_few_people or not 0 < response_rate <= 1:
            raise Refusal("--response-rate must be above 0 and at most 1, and --people at least 1.")
        effects = effects_of(study, effect)
        with progress.part(0, SIMULATING_SHARE):
            copy = rehearsal.rehearse(study, effects, people, response_rate, seed)
        with progress.part(SIMULATING_SHARE, 1):
            tally = Tally.objects.get(study=copy)
            export = Export(copy)  # nobody answers the copy, so it is steady as it is
        tasks.store(tally, export.results.to_stored())

        document = Document(export.results)
        self.stdout.write(f"True effects: {'; '.join(document.true_effects)}")
        print_verdicts(self, document)
        if out:
            write_files(out, formats.csv_files(export))
            write_files(out, document.files())
            self.stdout.write(f"The report is on the study's Rehearse page and in {out}.")
        else:
            self.stdout.write("The report is on the study's Rehearse page.")
