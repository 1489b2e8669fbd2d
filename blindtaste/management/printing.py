from django.core.management import BaseCommand

from analysis.report.document import Document


def print_verdicts(command: BaseCommand, document: Document) -> None:
    command.stdout.write(
        f"{document.summary['n']} {'simulated ' * bool(document.study.get('simulated'))}people analysed."
    )
    for section, headline in document.headlines:
        command.stdout.write(f"{section.title}: {headline}")
    for caution in document.cautions:
        command.stdout.write(f"Note: {caution}")
    if document.results.stop:
        command.stderr.write(f"The analysis stopped: {document.results.stop}")
