from argparse import ArgumentParser
from pathlib import Path
from typing import TypedDict, Unpack

import pandas as pd

from analysis.exports.folders import write_files
from analysis.metrics.coding import Options
from analysis.metrics.reading import measure_lists
from blindtaste.core.tables.csv_text import csv_chunks
from blindtaste.core.tables.writing import as_records
from blindtaste.management import base
from blindtaste.management.file_flags import FileFlags, add_file_flags


class Arguments(TypedDict):
    lists: list[Path]
    out: Path
    holdout: Path | None
    history: Path | None
    catalogue: Path | None
    predictions: list[Path]
    curves: Path | None
    k: int
    relevant: float
    neutral: float | None
    half_life: float
    cold_below: int


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    files = [(path.name, csv_chunks(frame))]
    write_files(path.parent, iter(files))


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
        parser.add_argument("--holdout", type=Path, metavar="FILE")
        parser.add_argument("--history", type=Path, metavar="FILE")
        parser.add_argument("--catalogue", type=Path, metavar="FILE")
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
        add_file_flags(parser, "the lists")

    def handle(self, **arguments: Unpack[Arguments]) -> None:
        options = Options(
            k=arguments["k"],
            relevant=arguments["relevant"],
            neutral=arguments["neutral"],
            half_life=arguments["half_life"],
            cold_below=arguments["cold_below"],
        )
        others = [arguments["holdout"], arguments["history"], arguments["catalogue"]]
        paths = [*arguments["lists"], *arguments["predictions"], *filter(None, others)]
        flags = FileFlags(arguments, paths)
        holdout, history, catalogue = (flags.source(path) if path else None for path in others)
        with flags.suggested():
            metrics = measure_lists(
                lists=[flags.source(path, is_main=True) for path in arguments["lists"]],
                holdout=holdout,
                history=history,
                catalogue=catalogue,
                predictions=[flags.source(path) for path in arguments["predictions"]],
                options=options,
            )
        self.print_accounts(metrics.accounts, with_doubts=False)
        write_csv(arguments["out"], metrics.values)
        if arguments["curves"]:
            write_csv(arguments["curves"], metrics.curves)
        self.facts |= {"out": arguments["out"], "rows": as_records(metrics.values)}
        for note in metrics.notes:
            self.stdout.write(f"Note: {note}")
        self.stdout.write(f"Wrote {len(metrics.values)} figures to {arguments['out']}.")
