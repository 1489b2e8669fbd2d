from argparse import ArgumentParser
from pathlib import Path

from blindtaste.core.errors import Refusal, some
from blindtaste.core.storage.datasets import discarding_on_error
from blindtaste.core.tables.sources import Source
from blindtaste.management.study_command import StudyCommand
from surveys.importing import keeping
from surveys.importing.kinds import KINDS, lists
from surveys.importing.kinds.base import Context
from surveys.models import Algorithm, Study, locks
from surveys.models.settings.design import MOST_ALGORITHMS


class Command(StudyCommand):
    help = "Imports files into a study, as an upload in the admin does: all or nothing."
    shows_progress = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("kind", choices=list(KINDS))
        parser.add_argument("files", type=Path, nargs="+")
        parser.add_argument(
            "--algorithm",
            default="",
            help="whose lists these are; default: the file's name or column",
        )

    def run(
        self, study: Study, kind: str, files: list[Path], algorithm: str, **options: object
    ) -> None:
        file_kind = KINDS[kind]
        if len(files) > 1 and not file_kind.several_at_once:
            raise Refusal("Only lists can come in several files.")
        context = Context(study, algorithm)
        with discarding_on_error():
            staged_files = [file_kind.stage(Source.from_path(path), context) for path in files]
            datasets = [dataset for staged in staged_files for dataset in staged.datasets]
            names = lists.algorithms_in(datasets)
            if not algorithm:
                require_known(names, context.algorithm_names())
            replaced = losing_their_lists(study, names)
            with locks.changing(study) as locked:
                keeping.keep_all(locked, datasets)
        for _datasets, preview in staged_files:
            self.stdout.write(" ".join([f"{preview.name}: {preview.count} rows.", *preview.facts]))
        if replaced:
            replaced_names = some(replaced, MOST_ALGORITHMS)
            self.stdout.write(f"These replace the earlier lists of: {replaced_names}.")


def require_known(names: list[str], known_names: list[str]) -> None:
    """A file's name must not add an algorithm by accident."""
    if unknown := set(names) - set(known_names):
        known = some(sorted(known_names), MOST_ALGORITHMS)
        raise Refusal(
            f"The study has no algorithm “{some(unknown)}”, but {known}. "
            "Say whose lists these are with --algorithm."
        )


def losing_their_lists(study: Study, names: list[str]) -> list[Algorithm]:
    """An open study only adds lists, so there it is none."""
    if not study.is_draft:
        return []
    return list(study.algorithms.filter(name__in=names).exclude(datasets=None))
