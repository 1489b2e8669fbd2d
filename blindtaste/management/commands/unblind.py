from argparse import ArgumentParser

from blindtaste.core.errors import Refusal
from blindtaste.management.study_command import StudyCommand
from surveys.building import unblinding
from surveys.design.blueprint import Blueprint
from surveys.models import Study


class Command(StudyCommand):
    help = "Reveals which algorithm is which. The study must be closed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--yes", action="store_true", help="even if that names arms in a running study"
        )

    def run(self, study: Study, *, yes: bool, **options: object) -> None:
        unblinding.require_closed(study)
        others = unblinding.also_unblinded(study)
        reach = unblinding.warning_of(others)
        if not yes and any(other.is_running for other in others):
            raise Refusal(f"{reach} Close those that are running first, or add --yes.")
        if reach:
            self.warn(reach)
        unblinding.unblind(study)
        self.note_status(study)
        arms = Blueprint(study).conditions
        self.facts["arms"] = [{"code": arm.code, "name": arm.name} for arm in arms]
        for arm in arms:
            self.stdout.write(f"{arm.code}  {arm.name}")
