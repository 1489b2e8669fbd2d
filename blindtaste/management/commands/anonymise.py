from argparse import ArgumentParser

from blindtaste.core.errors import Refusal
from blindtaste.management.study_command import StudyCommand
from surveys.models import Study
from surveys.privacy import anonymising


class Command(StudyCommand):
    help = (
        "Removes a closed study's ids, addresses, links and personal files, for good. Answers and "
        "results stay."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--force", action="store_true", help="even if people are unpaid or could still finish"
        )

    def run(self, study: Study, *, force: bool, **options: object) -> None:
        anonymising.require_closed(study)
        if not force and (loose_ends := anonymising.loose_ends(study)):
            advice = "They could not be found afterwards. Settle that first, or add --force."
            raise Refusal(f"{loose_ends} {advice}")
        anonymising.anonymise(study)
        self.stdout.write(f"“{study.slug}” is anonymised.")
