from typing import Any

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

    def run(self, study: Study, **options: Any) -> None:
        if study.is_draft:
            raise Refusal(f"“{study.slug}” has not been opened, so it has no answers.")
        take_look(self, study, "aggregate")
        report, was_running = None, False
        # A job that an erasure overtakes stores nothing, and one that finds a winner may close the
        # study.
        while report is None or (was_running and not study.is_running):
            was_running = study.is_running
            ledger.wait(tasks.queue(study))
            study.refresh_from_db()
            report = Report.objects.filter(study=study).first()
        print_verdicts(self, Document(Results.from_stored(report.results)))
