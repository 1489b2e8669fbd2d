from typing import Any

from django.utils import timezone

from blindtaste.management.study_command import StudyCommand
from surveys.models import Study
from surveys.taking import closing


class Command(StudyCommand):
    help = "Stops taking answers."

    def run(self, study: Study, **options: Any) -> None:
        cost = closing.cost_of_closing(study)
        closing.close_study(study)
        self.stdout.write(f"“{study.slug}” is closed.")
        if cost:
            self.stdout.write(cost)
        if study.finish_by and (count := closing.under_way(study)):
            until = timezone.localtime(study.finish_by)
            self.stdout.write(
                f"People who are under way, and can finish until {until:%Y-%m-%d %H:%M %Z}: "
                f"{count}."
            )
