from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path

from blindtaste.core.errors import Refusal
from blindtaste.core.models import Details, User
from blindtaste.management import base
from surveys.building import checks, editing, giveaways, identical_lists, readiness
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import vouchers
from surveys.importing.studyfile.loading import load_study
from surveys.models import Study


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

    def handle(self, file: Path, owner: str | None, **options: object) -> None:
        user = User.objects.filter(username=owner).first()
        if owner and not user:
            raise Refusal(f"There is no account “{owner}”.")
        study = load_study(file, user)
        blueprint = Blueprint(study)
        counts = f"{len(blueprint.algorithms)} algorithms, {len(blueprint.questions)} questions"
        self.stdout.write(f"Loaded the draft “{study.slug}”: {counts}.")
        for warning in warnings(blueprint):
            self.warn(warning)


def warnings(blueprint: Blueprint) -> Iterator[str]:
    for note in notes_on_files(blueprint.study):
        yield f"Note: {note}"
    if shared := vouchers.codes_in_other_studies(blueprint.study):
        yield f"Note: {shared} of its vouchers are in another study's pool too."
    problems = checks.problems(blueprint)
    if not problems and readiness.is_small(blueprint):  # opening reads large files anyway
        problems = readiness.problems_in_files(blueprint)
    for problem in problems:
        yield f"Before it can open: {problem.text}"
    for warning in identical_lists.warnings(blueprint):
        yield f"Warning: {warning}"
    for giveaway in giveaways.warnings(blueprint):
        yield f"This could break the blind: {giveaway}"


def notes_on_files(study: Study) -> list[str]:
    """Each once, although several algorithms may have come in one file."""
    datasets = editing.datasets_of(study)
    if study.panel:
        datasets.append(study.panel.people)
    notes = [note for dataset in datasets for note in Details.of(dataset).notes]
    return list(dict.fromkeys(notes))
