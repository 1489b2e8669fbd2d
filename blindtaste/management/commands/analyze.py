from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

from django.conf import settings as django_settings
from django.utils import translation

from analysis.engine import lavaan
from analysis.engine.analyse import analyse
from analysis.engine.inputs import Decision, Settings, decision_from
from analysis.exports.folders import remove_earlier, result_files, write_files
from analysis.readers.answers import read_tables
from analysis.readers.inputs import FolderReader, files_in
from analysis.report.document import Document
from analysis.stats import boundary
from blindtaste.core.errors import Refusal
from blindtaste.core.tables.sources import Source
from blindtaste.management import base
from blindtaste.management.file_flags import FileFlags, add_file_flags
from blindtaste.management.printing import print_verdicts
from surveys.directions import LOWER


def names(text: str) -> list[str]:
    """Reads "a, b"."""
    return [name.strip() for name in text.split(",") if name.strip()]


def construct_weights(text: str) -> dict[str, float]:
    """Reads "a=2, b=1", and leaves out a construct whose weight is 0."""
    weights = {}
    for part in names(text):
        name, number = part.split("=")
        weight = float(number)
        if weight:
            weights[name] = weight
    return weights


def equation(text: str) -> tuple[str, list[str]]:
    """Reads "outcome=a, b"."""
    outcome, predictors = text.split("=")
    if not names(predictors):
        raise ValueError(text)
    return outcome.strip(), list(dict.fromkeys(names(predictors)))


def decision_with(
    stored: Decision | None,
    baseline: str | None,
    margin: float | None,
    guardrails: list[str] | None,
) -> Decision | None:
    """Each flag takes the place of its part of the stored one."""
    if stored:
        baseline = baseline or stored.baseline
        margin = stored.margin if margin is None else margin
        guardrails = stored.guardrails if guardrails is None else guardrails
    return decision_from(baseline, margin, guardrails or [])


def stored_settings(folder: Path) -> Settings:
    """An export's own, or the defaults for answers from another tool."""
    path = folder / "analysis.json"
    if not path.exists():
        return Settings()
    return Settings.from_json(Source.from_path(path))


def is_responses(path: Path) -> bool:
    return path.stem.lower() == "responses"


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
        parser.add_argument("--baseline", metavar="NAME", help="decide whether to ship the others")
        parser.add_argument("--margin", metavar="POINTS", type=float, help="that they may lose")
        parser.add_argument("--guardrails", metavar="CONSTRUCT,…", type=names)
        parser.add_argument(
            "--model",
            metavar="OUTCOME=CONSTRUCT,…",
            type=equation,
            action="append",
            default=[],
            help="once for each outcome of a path model",
        )
        parser.add_argument(
            "--subgroups", metavar="COL,COL", type=names, help="default: those weighted by"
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
        add_file_flags(parser, "the responses")

    def handle(
        self,
        *,
        folder: Path,
        out: Path,
        strata: str | None,
        rake: list[str],
        importance: str | None,
        unweighted: bool,
        primary: str | None,
        composite: dict[str, float] | None,
        lower_is_better: list[str],
        watched: bool,
        baseline: str | None,
        margin: float | None,
        guardrails: list[str] | None,
        model: list[tuple[str, list[str]]],
        subgroups: list[str] | None,
        pair: str | None,
        algorithms: list[str] | None,
        language: str,
        **options: object,
    ) -> None:
        stored = stored_settings(folder)
        settings = replace(
            stored,
            primary=primary or stored.primary,
            composite=composite or stored.composite,
            algorithms=algorithms or stored.algorithms,
            better=stored.better | dict.fromkeys(lower_is_better, LOWER),
            watched_alpha=boundary.WITH_NO_END if watched else stored.watched_alpha,
            model=dict(model) or stored.model,
            decision=decision_with(stored.decision, baseline, margin, guardrails),
            subgroups=subgroups or stored.subgroups,
        )
        if unweighted or strata or rake or importance:
            if stored.strata or stored.rake or stored.importance:
                self.stdout.write("The flags replace all of the weighting in analysis.json.")
            settings = replace(settings, strata=strata, rake=rake, importance=importance)

        flags = FileFlags(options, files_in(folder).values())
        reader = FolderReader(folder, lambda path: flags.source(path, is_main=is_responses(path)))
        with translation.override(language):
            with flags.suggested():
                tables = read_tables(reader, settings, pair)
            self.print_accounts(reader.accounts, with_doubts=False)
            results = analyse(tables, settings)
            document = Document(results)
            remove_earlier(out, [f"lavaan/{name}" for name in lavaan.WITH_ITS_TABLES])
            write_files(out / "lavaan", lavaan.files(tables, results))
            write_files(out, result_files(results))
            write_files(out, document.files())
            if results.stop:
                raise Refusal(str(results.stop))
            print_verdicts(self, document)
        self.facts["out"] = out
        self.stdout.write(f"Wrote the tables and report.html to {out}.")
