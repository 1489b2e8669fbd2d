from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.conf import settings as django_settings
from django.utils import translation

from analysis.engine.analyse import analyse
from analysis.engine.inputs import Settings
from analysis.exports.folders import remove_earlier, result_files, write_files
from analysis.readers.answers import folder_reader, read_tables
from analysis.report.document import Document
from analysis.stats import boundary
from blindtaste.core.errors import Refusal
from blindtaste.core.tables.sources import Source
from blindtaste.management import base
from blindtaste.management.printing import print_verdicts
from surveys.directions import LOWER


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def construct_weights(text: str) -> dict[str, float]:
    return {
        name: float(weight)
        for name, weight in (part.split("=") for part in names(text))
        if float(weight)
    }


class Command(base.Command):
    help = (
        "Scores a folder of tables with no database, and writes the result tables, the report and "
        "its charts."
    )
    shows_progress = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="holds responses.csv and questions.csv")
        parser.add_argument("--out", type=Path, required=True, help="a folder")
        parser.add_argument("--strata", metavar="COL")
        parser.add_argument("--rake", metavar="COL,COL", type=names, default=[])
        parser.add_argument("--importance", metavar="COL")
        parser.add_argument(
            "--unweighted", action="store_true", help="ignore the weighting in analysis.json"
        )
        parser.add_argument("--primary", metavar="CONSTRUCT")
        parser.add_argument("--composite", metavar="NAME=WEIGHT,…", type=construct_weights)
        parser.add_argument(
            "--lower-is-better",
            metavar="CONSTRUCT,…",
            type=names,
            default=[],
            help="such as effort or annoyance",
        )
        parser.add_argument(
            "--watched",
            action="store_true",
            help="take verdicts as for a study that was looked at with no planned end",
        )
        parser.add_argument(
            "--pair",
            metavar="COL",
            help="side by side: a column that names the left, then the right",
        )
        parser.add_argument(
            "--algorithms",
            metavar="A,B",
            type=names,
            help="their names, where --pair runs them together",
        )
        parser.add_argument(
            "--language",
            choices=dict(django_settings.LANGUAGES),
            default="en",
            help="of the report",
        )

    def handle(self, folder: Path, out: Path, **options: Any) -> None:
        stored = folder / "analysis.json"
        settings = Settings.from_json(Source.from_path(stored)) if stored.exists() else Settings()
        weighting = {name: options[name] for name in ("strata", "rake", "importance")}
        if options["unweighted"] or any(weighting.values()):
            if settings.strata or settings.rake or settings.importance:
                self.stdout.write("The flags replace all of the weighting in analysis.json.")
            settings = replace(settings, **weighting)
        settings = replace(
            settings,
            **{
                name: options[name]
                for name in ("primary", "composite", "algorithms")
                if options[name]
            },
        )
        settings = replace(
            settings, better=settings.better | dict.fromkeys(options["lower_is_better"], LOWER)
        )
        if options["watched"]:
            settings = replace(settings, watched_alpha=boundary.WITH_NO_END)
        with translation.override(options["language"]):
            results = analyse(
                read_tables(folder_reader(folder), settings, options["pair"]), settings
            )
            document = Document(results)
            remove_earlier(out)
            write_files(out, result_files(results))
            write_files(out, document.files())
            if results.stop:
                raise Refusal(str(results.stop))
            print_verdicts(self, document)
        self.stdout.write(f"Wrote the tables and report.html to {out}.")
