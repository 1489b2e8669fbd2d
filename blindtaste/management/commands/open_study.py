from blindtaste.management.printing import news_of_opening
from blindtaste.management.study_command import StudyCommand
from surveys.building import giveaways, lifecycle, readiness
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import repeating
from surveys.models import Study


class Command(StudyCommand):
    help = "Checks the study, freezes it and draws the sample."
    shows_progress = True

    def run(self, study: Study, **options: object) -> None:
        notes = lifecycle.open_study(study)
        repeating.take_over(study, user=None)
        for note in notes:
            self.warn(f"Note: {note}")
        blueprint = Blueprint(study)
        for warning in readiness.warnings_in_files(blueprint):
            self.warn(f"Warning: {warning}")
        for warning in giveaways.warnings(blueprint):
            self.warn(f"This could break the blind: {warning}")
        self.note_status(study)
        self.stdout.write(news_of_opening(blueprint))
