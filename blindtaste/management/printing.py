"""What several commands print."""

from django.core.management import BaseCommand

from analysis.report.document import Document
from analysis.study import watching
from surveys.models import Study


def take_look(command: BaseCommand, study: Study, how: str) -> None:
    """Records that the results are read, and says so if the study is still running."""
    if not watching.before_showing(study, None, how):
        return
    if study.watch == Study.Watch.ON_PLAN:
        cost = "If it runs to its fixed end, that costs nothing."
    else:
        cost = "Verdicts follow the stricter rule, also after closing."
    command.stdout.write(f"The study is running, so this counts as a look, and is logged. {cost}")


def print_verdicts(command: BaseCommand, document: Document) -> None:
    people = "simulated people" if document.study.simulated else "people"
    command.stdout.write(f"{document.summary.n} {people} analysed.")
    for section, headline in document.headlines:
        command.stdout.write(f"{section.title}: {headline}")
    for caution in document.cautions:
        command.stdout.write(f"Note: {caution}")
    if document.results.stop:
        command.stderr.write(f"The analysis stopped: {document.results.stop}")
