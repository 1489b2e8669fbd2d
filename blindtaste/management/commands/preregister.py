from argparse import ArgumentParser

from django.conf import settings
from django.utils import translation

from analysis.models import Preregistration
from analysis.study import preregistration
from analysis.study.preregistration_text import text_of
from blindtaste.core.errors import Refusal
from blindtaste.management.study_command import StudyCommand
from surveys.building.lifecycle import require_ready
from surveys.design.blueprint import Blueprint
from surveys.models import Study


class Command(StudyCommand):
    help = "Prints a draft's plan as Markdown and keeps it, so that the report lists later changes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--dry-run", action="store_true", help="only print the draft's plan")
        parser.add_argument("--replace", action="store_true", help="in place of an earlier one")
        parser.add_argument("--language", choices=dict(settings.LANGUAGES), default="en")

    def run(
        self, study: Study, dry_run: bool, replace: bool, language: str, **options: object
    ) -> None:
        earlier = Preregistration.objects.filter(study=study).first()
        blueprint = Blueprint(study)
        if earlier and not (replace or dry_run):
            self.print_plan(earlier.text)
            changed = [each.key for each in preregistration.departures(earlier, blueprint)]
            self.warn(f"That was registered on {earlier.created_at:%Y-%m-%d}.")
            self.warn(f"Changed since: {', '.join(changed) or 'nothing'}.")
            return
        if not study.is_draft:
            raise Refusal(f"“{study.slug}” has been opened, so it is too late to register a plan.")
        require_ready(blueprint)
        with translation.override(language):
            text = text_of(blueprint) if dry_run else preregistration.register(study).text
        self.print_plan(text)

    def print_plan(self, text: str) -> None:
        self.facts["text"] = text
        self.stdout.write(text)
