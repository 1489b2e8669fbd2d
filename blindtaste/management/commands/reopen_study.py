from blindtaste.management.study_command import StudyCommand
from surveys.fieldwork import reopening
from surveys.models import Study


class Command(StudyCommand):
    help = "Takes answers again in a closed study that is still blind. This is logged."

    def run(self, study: Study, **options: object) -> None:
        cost = reopening.cost_of_reopening(study)
        reopening.reopen(study)
        self.note_status(study)
        self.stdout.write(f"“{study.slug}” is open. {cost}".strip())
