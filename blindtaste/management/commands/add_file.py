from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from blindtaste.core.errors import Refusal, some
from blindtaste.core.storage.datasets import discarding_on_error
from blindtaste.core.tables.sources import Source
from blindtaste.management.study_command import StudyCommand
from surveys.importing import keeping, staging
from surveys.models import Study, locks
from surveys.models.schemas import ListDetails


class Command(StudyCommand):
    help = "Imports files into a study, as an upload in the admin does: all or nothing."
    shows_progress = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("kind", choices=list(staging.STAGERS))
        parser.add_argument("files", type=Path, nargs="+")
        parser.add_argument(
            "--algorithm",
            default="",
            help="whose lists these are; default: the file's name or column",
        )

    def run(self, study: Study, **options: Any) -> None:
        if len(options["files"]) > 1 and options["kind"] != "lists":
            raise Refusal("Only lists can come in several files.")
        stage = keeping.stager(options["kind"], study, options["algorithm"])
        with discarding_on_error():
            staged = [stage(Source.from_path(path)) for path in options["files"]]
            datasets = [dataset for own, _preview in staged for dataset in own]
            known = set(study.algorithms.values_list("name", flat=True))
            if not options["algorithm"] and (
                new := {
                    ListDetails.of(dataset).algorithm
                    for dataset in datasets
                    if dataset.kind == "lists"
                }
                - known
            ):
                raise Refusal(
                    f"The study has no algorithm “{some(new)}”, but {some(sorted(known), 12)}. Say "
                    "whose lists these are with --algorithm."
                )
            names = [
                ListDetails.of(dataset).algorithm for dataset in datasets if dataset.kind == "lists"
            ]
            replaced = (
                list(study.algorithms.filter(name__in=names).exclude(datasets=None))
                if study.is_draft
                else []
            )
            with locks.changing(study) as locked:
                keeping.keep_all(locked, datasets)
        for _datasets, preview in staged:
            self.stdout.write(
                " ".join([f"{preview['name']}: {preview['count']} rows.", *preview["facts"]])
            )
        if replaced:
            self.stdout.write(f"These replace the earlier lists of: {some(replaced, 12)}.")
