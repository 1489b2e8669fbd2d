from argparse import ArgumentParser
from pathlib import Path

from django.conf import settings
from django.utils import translation

from analysis.exports import formats
from analysis.exports.folders import OPTIONAL_FILES, remove_earlier, write_files
from analysis.exports.tables import exporting
from analysis.report.document import Document
from blindtaste.management.printing import take_look
from blindtaste.management.study_command import StudyCommand
from surveys.building.editing import require_opened
from surveys.models import Event, Study


class Command(StudyCommand):
    help = "Writes the study's tables and its report, from the current answers."
    shows_progress = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--out", type=Path, required=True, help="a folder")
        parser.add_argument(
            "--for-excel", action="store_true", help="mark the CSV files so that Excel reads UTF-8"
        )
        parser.add_argument("--xlsx", action="store_true", help="also write one Excel workbook")
        parser.add_argument("--spss", action="store_true", help="also write an SPSS file")
        parser.add_argument(
            "--language", choices=dict(settings.LANGUAGES), default="en", help="of the report"
        )

    def run(
        self,
        study: Study,
        *,
        out: Path,
        for_excel: bool,
        xlsx: bool,
        spss: bool,
        language: str,
        **options: object,
    ) -> None:
        require_opened(study)
        take_look(self, study, "export")
        with exporting(study) as export:
            # These are made first, so that a refusal leaves the folder as it was.
            with translation.override(language):
                whole_files = [("report.html", [Document(export.results).html()])]
            if xlsx:
                whole_files.append((f"{study.slug}.xlsx", [formats.workbook(export)]))
            if spss:
                whole_files.append((f"{study.slug}.sav", [formats.spss(export)]))
            remove_earlier(out, OPTIONAL_FILES)
            write_files(out, formats.csv_files(export, for_excel))
        write_files(out, whole_files)
        study.log(None, Event.Action.EXPORTED, "csv")

        results = export.results
        people = results.summary.n
        self.stdout.write(f"Wrote the tables and report.html to {out}: {people} people analysed.")
        if results.stop:
            self.stderr.write(f"The analysis stopped, so the scores are empty: {results.stop}")
        if export.collected.arms_withheld:
            why_withheld = results.notes[-1]
            self.warn(f"Note: {why_withheld}")
