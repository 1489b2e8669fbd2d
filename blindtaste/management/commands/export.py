from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path

from django.conf import settings
from django.utils import translation

from analysis.exports import formats
from analysis.exports.folders import (
    OPTIONAL_FILES,
    PARQUET,
    remove_earlier,
    remove_parquet,
    write_files,
)
from analysis.exports.tables import exporting
from analysis.report.blocks import drawn_meanwhile
from analysis.report.document import Document
from analysis.report.stored_charts import RESULTS, Gallery
from blindtaste.core.tables import writing
from blindtaste.core.tables.csv_text import csv_chunks
from blindtaste.management.printing import note_results, take_look
from blindtaste.management.study_command import StudyCommand
from surveys.building.editing import require_opened
from surveys.models import Event, Study
from surveys.privacy.user_ids import export as user_ids_of
from surveys.privacy.user_ids import require_exportable

MANY_PEOPLE = 20_000  # their tables take as long to write as the charts to draw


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
        parser.add_argument("--parquet", action="store_true", help="also write parquet/")
        parser.add_argument(
            "--stamp", action="store_true", help="add the study and the time to every row"
        )
        parser.add_argument(
            "--user-ids", action="store_true", help="also write user_ids.csv; this is logged"
        )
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
        parquet: bool,
        stamp: bool,
        user_ids: bool,
        language: str,
        **options: object,
    ) -> None:
        require_opened(study)
        if user_ids:
            require_exportable(study, user=None)
        take_look(self, study, "export")
        with exporting(study) as export:
            # These are made first, so that a refusal leaves the folder as it was.
            whole_files = []
            if xlsx:
                whole_files.append((f"{study.slug}.xlsx", [formats.workbook(export)]))
            if spss:
                whole_files.append((f"{study.slug}.sav", [formats.spss(export)]))
            with translation.override(language):
                document = Document(export.results)
                charts = document.charts()
                Gallery(study.pk, RESULTS).hand_to(charts)
            is_large = export.results.summary.n >= MANY_PEOPLE
            with drawn_meanwhile(charts) if is_large else nullcontext():
                remove_parquet(out)
                remove_earlier(out, OPTIONAL_FILES)
                write_files(out, formats.csv_files(export, for_excel, stamp))
                if parquet:
                    write_files(out / PARQUET, formats.parquet_files(export, stamp))
        with translation.override(language):
            write_files(out, [*whole_files, ("report.html", [document.html()])])
        if user_ids:
            write_user_ids(out, study, for_excel, parquet)
        study.log(None, Event.Action.EXPORTED, "csv")

        results = export.results
        self.facts["out"] = out
        note_results(self, results)
        people = results.summary.n
        self.stdout.write(f"Wrote the tables and report.html to {out}: {people} people analysed.")
        if results.stop:
            self.warn(f"The analysis stopped, so the scores are empty: {results.stop}")
        if export.collected.arms_withheld:
            why_withheld = results.notes[-1]
            self.warn(f"Note: {why_withheld}")


def write_user_ids(out: Path, study: Study, for_excel: bool, parquet: bool) -> None:
    table = user_ids_of(study, user=None)
    write_files(out, [("user_ids.csv", csv_chunks(table, for_excel))])
    if parquet:
        write_files(out / PARQUET, [("user_ids.parquet", [writing.parquet(table)])])
