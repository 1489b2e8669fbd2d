from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from blindtaste.core.errors import Refusal
from blindtaste.core.models import Details, User
from blindtaste.management import base
from surveys.building import checks, editing, giveaways, readiness
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import rewards
from surveys.importing.studyfile.loading import load_study


class Command(base.Command):
    help = (
        "Creates or updates a draft from a study file, and imports the files that it names: all "
        "or nothing."
    )
    shows_progress = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--owner", help="an account's name; with none, superusers see the study"
        )

    def handle(self, file: Path, owner: str | None, **options: Any) -> None:
        user = User.objects.filter(username=owner).first()
        if owner and not user:
            raise Refusal(f"There is no account “{owner}”.")
        blueprint = Blueprint(load_study(file, user))
        counts = f"{len(blueprint.algorithms)} algorithms, {len(blueprint.questions)} questions"
        self.stdout.write(f"Loaded the draft “{blueprint.study.slug}”: {counts}.")
        study = blueprint.study
        datasets = [*editing.datasets_of(study), *([study.panel.people] if study.panel else [])]
        for note in dict.fromkeys(
            note for dataset in datasets for note in Details.of(dataset).notes
        ):
            self.stderr.write(f"Note: {note}", self.style.WARNING)
        problems = checks.problems(blueprint)
        if not problems and readiness.is_small(blueprint):  # opening reads large files anyway
            problems = readiness.problems_in_files(blueprint)
        if shared := rewards.codes_in_other_studies(study):
            self.stderr.write(
                f"Note: {shared} of its vouchers are in another study's pool too.",
                self.style.WARNING,
            )
        for problem in problems:
            self.stderr.write(f"Before it can open: {problem.text}", self.style.WARNING)
        for warning in giveaways.warnings(blueprint):
            self.stderr.write(f"This could break the blind: {warning}", self.style.WARNING)
