from analysis import tasks
from analysis.engine.results import Results
from analysis.models import Report
from analysis.report.document import Document
from blindtaste.core.errors import Refusal
from blindtaste.management.printing import print_verdicts, take_look
from blindtaste.management.study_command import StudyCommand
from surveys.models import Study


class Command(StudyCommand):
    help = "Queues the aggregation job and waits for it. With no broker it needs no running server."
    shows_progress = True

    def run(self, study: Study, **options: object) -> None:
        if study.is_draft:
            raise Refusal(f"“{study.slug}” has not been opened, so it has no answers.")
        take_look(self, study, "aggregate")
        tasks.await_report(study)
        report = Report.objects.get(study=study)
        print_verdicts(self, Document(Results.from_stored(report.results)))
