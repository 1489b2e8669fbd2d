from argparse import ArgumentParser
from itertools import chain
from pathlib import Path

from blindtaste.core.errors import some
from blindtaste.core.models import Dataset
from blindtaste.core.storage.datasets import discard_unused, discarding_on_error
from blindtaste.core.tables.account import Account
from blindtaste.management.file_flags import FileFlags, add_file_flags
from blindtaste.management.study_command import StudyCommand
from surveys.importing import keeping
from surveys.importing.adding import require_known, require_one_unless_several
from surveys.importing.kinds import KINDS, lists
from surveys.importing.kinds.base import Context, FileKind
from surveys.importing.kinds.media import MediaFiles, name_of_all
from surveys.models import Algorithm, Study, locks
from surveys.models.settings.design import MOST_ALGORITHMS
from surveys.readers import media


class Command(StudyCommand):
    help = "Imports files into a study, as an upload in the admin does: all or nothing."
    shows_progress = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("kind", choices=list(KINDS))
        parser.add_argument("files", type=Path, nargs="+", help="for media, also folders")
        parser.add_argument(
            "--algorithm",
            default="",
            help="whose lists these are; default: the file's name or column",
        )
        parser.add_argument("--dry-run", action="store_true", help="only say how they are read")
        add_file_flags(parser, "all the files")

    def run(
        self,
        study: Study,
        kind: str,
        files: list[Path],
        algorithm: str,
        dry_run: bool,
        **options: object,
    ) -> None:
        file_kind = KINDS[kind]
        require_one_unless_several(kind, len(files))
        context = Context(study, algorithm)
        flags = FileFlags(options, files)
        with discarding_on_error(), flags.suggested():
            if isinstance(file_kind, MediaFiles):
                datasets = self.stage_media(file_kind, files, context)
            else:
                datasets = self.stage_each(file_kind, files, context, flags)
            names = lists.algorithms_in(datasets)
            if not algorithm:
                advice = "Say whose lists these are with --algorithm."
                require_known(names, context.algorithm_names(), advice)
            self.facts["kept"] = not dry_run
            if dry_run:
                discard_unused(dataset.pk for dataset in datasets)
                self.stdout.write("Nothing was kept.")
                return
            replaced = losing_their_lists(study, names)
            with locks.changing(study) as locked:
                keeping.keep_all(locked, datasets)
        self.stdout.write(f"Kept in “{study.slug}”.")
        if replaced:
            replaced_names = some(replaced, MOST_ALGORITHMS)
            self.stdout.write(f"These replace the earlier lists of: {replaced_names}.")

    def stage_each(
        self, kind: FileKind, files: list[Path], context: Context, flags: FileFlags
    ) -> list[Dataset]:
        datasets = []
        for path in files:
            for part in kind.parts_of(flags.source(path, is_main=True), context):
                datasets += kind.stage(part, context)
                self.print_accounts([part.account])
        return datasets

    def stage_media(self, kind: MediaFiles, paths: list[Path], context: Context) -> list[Dataset]:
        account = Account(name_of_all([path.resolve().name for path in paths]))
        entries = chain.from_iterable(map(media.entries_at, paths))
        datasets = kind.stage_entries(entries, account, context)
        self.print_accounts([account])
        return datasets


def losing_their_lists(study: Study, names: list[str]) -> list[Algorithm]:
    """An open study only adds lists, so there it is none."""
    if not study.is_draft:
        return []
    return list(study.algorithms.filter(name__in=names).exclude(datasets=None))
