from typing import Any

from django.utils import timezone

from surveys import lifecycle
from surveys.commands import StudyCommand
from surveys.models import Study


class Command(StudyCommand):
    help = "Stops taking answers."

    def run(self, study: Study, **options: Any) -> None:
        lifecycle.close_study(study)
        self.stdout.write(f"“{study.slug}” is closed.")
        if study.finish_by and (count := lifecycle.under_way(study)):
            until = timezone.localtime(study.finish_by)
            self.stdout.write(f"People who are under way, and can finish until {until:%Y-%m-%d %H:%M %Z}: {count}.")
