from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path

from blindtaste.management import base
from surveys.building import checks, giveaways, readiness
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import vouchers
from surveys.importing.studyfile.loading import accounts_of, load_study


class Command(base.Command):
    help = (
        "Creates or updates a draft from a study file, and imports the files that it names: all "
        "or nothing."
    )
    shows_progress = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a study file, or a zip with one in it")
        parser.add_argument(
            "--dry-run", action="store_true", help="only check it, and say how its tables are read"
        )
        parser.add_argument(
            "--owner", help="an account's name; with none, superusers see the study"
        )

    def handle(self, file: Path, owner: str | None, dry_run: bool, **options: object) -> None:
        user = base.account_named(owner) if owner else None
        if dry_run:
            self.print_accounts(accounts_of(file))
            self.stdout.write("Nothing was kept.")
            return
        study = load_study(file, user, tell=self.print_accounts)
        blueprint = Blueprint(study)
        arms = f"{len(blueprint.algorithms)} algorithms"
        if len(blueprint.algorithms) == 1:
            arms = "1 algorithm"
        if study.factors:
            arms = f"{len(blueprint.conditions)} conditions"
        counts = f"{arms}, {len(blueprint.questions)} questions"
        self.stdout.write(f"Loaded the draft “{study.slug}”: {counts}.")
        self.facts["slug"] = study.slug
        for warning in warnings(blueprint):
            self.warn(warning)


def warnings(blueprint: Blueprint) -> Iterator[str]:
    if shared := vouchers.codes_in_other_studies(blueprint.study):
        yield f"Note: {shared} of its vouchers are in another study's pool too."
    problems = checks.problems(blueprint)
    if not problems and readiness.is_small(blueprint):  # opening reads large files anyway
        problems = readiness.problems_in_files(blueprint)
    for problem in problems:
        yield f"Before it can open: {problem.text}"
    for warning in readiness.warnings_in_files(blueprint):
        yield f"Warning: {warning}"
    for giveaway in giveaways.warnings(blueprint):
        yield f"This could break the blind: {giveaway}"
