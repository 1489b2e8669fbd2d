"""What several commands print."""

from analysis.engine.results import Results
from analysis.exports.folders import MAIN_RESULTS
from analysis.report.document import Document
from analysis.study import watching
from blindtaste.core.tables.writing import as_records
from blindtaste.management.base import Command
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import invitations
from surveys.models import Study


def news_of_opening(blueprint: Blueprint) -> str:
    study = blueprint.study
    is_open = f"“{study.slug}” is open"
    if address := invitations.address_for_posting(blueprint):
        return f"{is_open}. Have your product post its users to {address}"
    if study.is_later_session:
        return f"{is_open}. People are invited as they fall due."
    if blueprint.open_link:
        return f"{is_open}, with one open link. The links command prints it."
    count = invitations.invited(study).count()
    return f"{is_open}, with {count} private links. The links command prints them."


def take_look(command: Command, study: Study, how: str) -> None:
    """Records that the results are read, and says so if the study is still running."""
    if not watching.before_showing(study, None, how):
        return
    if study.watch == Study.Watch.ON_PLAN:
        cost = "If it runs to its fixed end, that costs nothing."
    else:
        cost = "Verdicts follow the stricter rule, also after closing."
    command.stdout.write(f"The study is running, so this counts as a look, and is logged. {cost}")


def note_results(command: Command, results: Results) -> None:
    if command.wants_json:
        command.facts["n"] = results.summary.n
        for name in MAIN_RESULTS:
            command.facts[name] = as_records(getattr(results, name))


def print_verdicts(command: Command, document: Document) -> None:
    note_results(command, document.results)
    people = "simulated people" if document.study.simulated else "people"
    command.stdout.write(f"{document.summary.n} {people} analysed.")
    for section, headline in document.headlines:
        command.stdout.write(f"{section.title}: {headline}")
    for caution in document.cautions:
        command.stdout.write(f"Note: {caution}")
    if document.results.stop:
        command.warn(f"The analysis stopped: {document.results.stop}")
