from analysis import tasks
from analysis.engine.results import Results
from analysis.models import Report
from analysis.report.document import Document
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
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
        report = fresh_report(study)
        print_verdicts(self, Document(Results.from_stored(report.results)))


def fresh_report(study: Study) -> Report:
    """Runs jobs until one leaves a report that is true of the study.

    A job that an erasure overtakes stores nothing, and one that finds a winner may close the study.
    """
    while True:
        was_running = study.is_running
        ledger.wait(tasks.queue(study))
        study.refresh_from_db()
        report = Report.objects.filter(study=study).first()
        closed_meanwhile = was_running and not study.is_running
        if report and not closed_meanwhile:
            return report
