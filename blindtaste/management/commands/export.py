from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import translation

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

    def run(self, study: Study, **options: Any) -> None:
        out = options["out"]
        require_opened(study)
        take_look(self, study, "export")
        with exporting(study) as export:
            with translation.override(options["language"]):
                extras = {"report.html": Document(export.results).html()}
            extras |= {f"{study.slug}.xlsx": export.workbook()} if options["xlsx"] else {}
            extras |= {f"{study.slug}.sav": export.spss()} if options["spss"] else {}
            remove_earlier(out, OPTIONAL_FILES)
            write_files(out, export.files(options["for_excel"]))
        write_files(out, ((name, [content]) for name, content in extras.items()))
        study.log(None, Event.Action.EXPORTED, "csv")
        self.stdout.write(
            f"Wrote the tables and report.html to {out}: {export.results.summary.n} people "
            "analysed."
        )
        if export.results.stop:
            self.stderr.write(
                f"The analysis stopped, so the scores are empty: {export.results.stop}"
            )
        if export.collected.arms_withheld:
            self.stderr.write(f"Note: {export.results.notes[-1]}", self.style.WARNING)
