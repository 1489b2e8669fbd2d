from blindtaste.management.study_command import StudyCommand
from surveys.building import unblinding
from surveys.design.blueprint import Blueprint
from surveys.models import Study


class Command(StudyCommand):
    help = "Reveals which algorithm is which. The study must be closed."

    def run(self, study: Study, **options: object) -> None:
        unblinding.unblind(study)
        for condition in Blueprint(study).conditions:
            self.stdout.write(f"{condition.code}  {condition.name}")
