"""An export that a job has stored: a file for the admin, or each table for a program."""

import io
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import IO

import pandas as pd
from django.db.models import F
from django.db.models.functions import Length
from django.utils import timezone

from analysis.exports import formats
from analysis.exports.folders import DETAILS
from analysis.exports.tables import Export, exporting
from analysis.models import PreparedExport, PreparedExportQuerySet, PreparedPiece
from analysis.study import watching
from analysis.study.run import has_pages_since
from blindtaste.core import progress
from blindtaste.core.models import Job
from blindtaste.core.storage.datasets import PIECE_BYTES
from blindtaste.core.storage.pacing import short_steps
from blindtaste.core.tables import writing
from surveys.models import Study, Tally, locks

FOR_THE_API = ""  # in place of a file's format
# Of the progress bar.
READ_AT = 0.45
WRITTEN_AT = 0.9


def contents(export: Export, file_format: str) -> Iterator[tuple[str, Iterable[bytes]]]:
    if file_format != FOR_THE_API:
        yield file_format, formats.one_file(export, file_format)
        return
    for path, parts in formats.named_tables(export):
        yield path.removeprefix(DETAILS), [writing.parquet(*parts)]


def prepare(study: Study, file_format: str = FOR_THE_API) -> int:
    """Gives its id. It stores nothing if somebody is erased meanwhile."""
    read_at = timezone.now()
    sizes = {}
    # Nothing can be stored while the study is being read, and it may be too large to hold.
    with tempfile.TemporaryFile() as spool:
        with ExitStack() as reading:
            with progress.part(0, READ_AT):
                export = reading.enter_context(exporting(study))
            tally = Tally.objects.get(study=study)
            with progress.part(READ_AT, WRITTEN_AT):
                for name, chunks in contents(export, file_format):
                    sizes[name] = sum(map(spool.write, chunks))
        prepared = PreparedExport.objects.create(
            study=study,
            version=tally.version,
            revision=study.revision,
            watched_alpha=watching.alpha_of(study),
            file_format=file_format,
            created_at=read_at,
        )
        spool.seek(0)
        steps = short_steps(pieces_in(spool, sizes, prepared), first_size=1)
        is_whole = all(store(step, tally) for step in steps)
    own_row = PreparedExport.objects.filter(pk=prepared.pk)
    with locks.holding_still(study.pk) as now:
        is_whole = is_whole and is_unerased(now, tally)
        if is_whole:
            own_row.update(tables=list(sizes))
    if not is_whole:
        own_row.discard()
    # The one before stays, since somebody may be halfway through it.
    older = whole_exports(study, file_format).order_by("-pk").values_list("pk", flat=True)[2:]
    PreparedExport.objects.filter(pk__in=list(older)).discard()
    return prepared.pk


def pieces_in(
    spool: IO[bytes], sizes: dict[str, int], export: PreparedExport
) -> Iterator[PreparedPiece]:
    for name, size in sizes.items():
        for start in range(0, size, PIECE_BYTES):
            content = spool.read(min(PIECE_BYTES, size - start))
            yield PreparedPiece(export=export, table=name, content=content)


def is_unerased(now: Tally | None, when_read: Tally) -> bool:
    return now is not None and now.erasures == when_read.erasures


def store(pieces: list[PreparedPiece], tally_when_read: Tally) -> bool:
    """Under the lock that erasing takes."""
    with locks.holding_still(tally_when_read.study_id) as tally:
        if not is_unerased(tally, tally_when_read):
            return False
        for piece in pieces:
            piece.save()
    return True


def whole_exports(study: Study, file_format: str = FOR_THE_API) -> PreparedExportQuerySet:
    """Without those whose verdicts follow a rule that no longer applies."""
    exports = PreparedExport.objects.filter(study=study, file_format=file_format)
    return exports.filter(watched_alpha=watching.alpha_of(study)).exclude(tables=[])


def made_by(job: Job, study: Study) -> PreparedExport | None:
    """None unless it is whole, and was made under the study's present settings and blind."""
    usable = whole_exports(study, job.arguments["file_format"]).filter(revision=study.revision)
    return usable.filter(pk=job.result["export"]).first() if job.result else None


def up_to_date(study: Study) -> PreparedExport | None:
    """One for the API, if nothing has been answered or changed since."""
    unchanged = whole_exports(study).filter(
        revision=study.revision, version=F("study__tally__version")
    )
    export = unchanged.order_by("created_at").last()
    return None if export is None or has_pages_since(study, export.created_at) else export


def table_of(prepared: PreparedExport, name: str) -> pd.DataFrame | None:
    """None if the export has just been discarded. One statement reads all the pieces."""
    pieces = PreparedPiece.objects.filter(export=prepared, table=name).exclude(export__tables=[])
    content = b"".join(pieces.order_by("pk").values_list("content", flat=True))
    return pd.read_parquet(io.BytesIO(content)) if content else None


def file_of(prepared: PreparedExport) -> tuple[int, Iterator[bytes]]:
    """Its size and its pieces. Those end in an error if it is discarded while they are read."""
    pieces = PreparedPiece.objects.filter(export=prepared).exclude(export__tables=[])
    sizes = dict(pieces.order_by("pk").values_list("pk", Length("content")))
    contents = PreparedPiece.objects.values_list("content", flat=True)
    return sum(sizes.values()), (bytes(contents.get(pk=piece_id)) for piece_id in sizes)
