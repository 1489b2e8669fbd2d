from django.utils import timezone

from blindtaste.management.study_command import StudyCommand
from surveys.models import Study
from surveys.taking import closing


class Command(StudyCommand):
    help = "Stops taking answers."

    def run(self, study: Study, **options: object) -> None:
        cost = closing.cost_of_closing(study)
        closing.close_study(study)
        self.stdout.write(f"“{study.slug}” is closed.")
        self.note_status(study)
        if cost:
            self.stdout.write(cost)
        if study.finish_by and (under_way := closing.under_way(study)):
            until = f"{timezone.localtime(study.finish_by):%Y-%m-%d %H:%M %Z}"
            self.stdout.write(
                f"People who are under way, and can finish until {until}: {under_way}."
            )
