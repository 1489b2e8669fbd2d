from blindtaste.management.study_command import StudyCommand
from surveys.fieldwork.status import status_of
from surveys.models import Study


class Command(StudyCommand):
    help = "Prints the study's state and its counts. This is no look."

    def run(self, study: Study, **options: object) -> None:
        status = status_of(study)
        if self.wants_json:
            self.facts |= status.model_dump()
            return
        blind = ", blind" if status.blind else ""
        self.stdout.write(f"“{status.slug}”: {status.state}{blind}.")
        if status.series:
            self.stdout.write(f"Series: {status.series}")
        for problem in status.problems:
            self.stdout.write(f"Before it can open: {problem}")
        if study.is_draft:
            return
        self.stdout.write(
            f"Invited {status.invited}, started {status.started}, complete {status.complete}, "
            f"excluded {status.excluded}."
        )
        if status.target:
            self.stdout.write(f"The target is {status.target}.")
        for stratum in status.strata if len(status.strata) > 1 else []:
            self.stdout.write(f"  {stratum.stratum}: {stratum.complete} of {stratum.invited}")
