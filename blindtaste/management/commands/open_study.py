from typing import Any

from blindtaste.management.study_command import StudyCommand
from surveys.building import giveaways, lifecycle
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import invitations
from surveys.models import Study


class Command(StudyCommand):
    help = "Checks the study, freezes it and draws the sample."
    shows_progress = True

    def run(self, study: Study, **options: Any) -> None:
        for note in lifecycle.open_study(study):
            self.stderr.write(f"Note: {note}", self.style.WARNING)
        blueprint = Blueprint(study)
        for warning in giveaways.warnings(blueprint):
            self.stderr.write(f"This could break the blind: {warning}", self.style.WARNING)
        who = (
            "one open link"
            if blueprint.open_link
            else f"{invitations.invited(study).count()} private links"
        )
        self.stdout.write(f"“{study.slug}” is open, with {who}. The links command prints them.")
