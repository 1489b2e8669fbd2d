from argparse import ArgumentParser
from dataclasses import fields
from pathlib import Path
from typing import Any

from analysis.exports.folders import write_files
from analysis.metrics.coding import Options
from analysis.metrics.reading import measure_lists
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.writing import csv_chunks
from blindtaste.management import base


class Command(base.Command):
    help = (
        "Writes offline measures of recommendation lists as algorithm,measure,value. It needs no "
        "study or database."
    )
    shows_progress = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "lists",
            type=Path,
            nargs="+",
            help="a file with no algorithm column is named by its stem",
        )
        parser.add_argument("--out", type=Path, required=True, metavar="FILE")
        for name in ("--holdout", "--history", "--catalogue"):
            parser.add_argument(name, type=Path, metavar="FILE")
        parser.add_argument(
            "--predictions",
            type=Path,
            nargs="+",
            default=[],
            metavar="FILE",
            help="predicted ratings for the holdout",
        )
        parser.add_argument(
            "--curves",
            type=Path,
            metavar="FILE",
            help="also write the precision-recall and ROC curves",
        )
        parser.add_argument("-k", type=int, default=Options.k, help="list length (default 10)")
        parser.add_argument(
            "--relevant",
            type=float,
            default=Options.relevant,
            help="lowest relevant rating (default 4)",
        )
        parser.add_argument(
            "--neutral",
            type=float,
            help="for the R-score (default: the middle of the holdout's ratings)",
        )
        parser.add_argument(
            "--half-life", type=float, default=Options.half_life, help="for the R-score (default 5)"
        )
        parser.add_argument(
            "--cold-below", type=int, default=Options.cold_below, help="history rows (default 5)"
        )

    def handle(self, **options: Any) -> None:
        metrics = measure_lists(
            [Source.from_path(path) for path in options["lists"]],
            **{
                name: options[name] and Source.from_path(options[name])
                for name in ("holdout", "history", "catalogue")
            },
            predictions=[Source.from_path(path) for path in options["predictions"]],
            options=Options(**{option.name: options[option.name] for option in fields(Options)}),
        )
        for path, frame in [(options["out"], metrics.values), (options["curves"], metrics.curves)]:
            if path:
                write_files(path.parent, iter([(path.name, csv_chunks(frame))]))
        for note in metrics.notes:
            self.stdout.write(f"Note: {note}")
        self.stdout.write(f"Wrote {len(metrics.values)} figures to {options['out']}.")
