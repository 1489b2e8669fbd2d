"""An export that a job has stored, so that a program can fetch its tables one by one."""

import io

import pandas as pd
from django.db.models import QuerySet

from analysis.exports import formats
from analysis.exports.folders import DETAILS
from analysis.exports.tables import exporting
from analysis.models import PreparedExport, PreparedPiece
from analysis.study import watching
from blindtaste.core.storage.datasets import PIECE_BYTES
from blindtaste.core.tables import writing
from surveys.models import Study, Tally, locks


def prepare(study: Study) -> None:
    """It stores nothing if somebody is erased meanwhile."""
    with exporting(study) as export:
        tally = Tally.objects.get(study=study)
        tables = {
            path.removeprefix(DETAILS): writing.parquet(pd.concat(parts))
            for path, parts in formats.named_tables(export)
        }
    prepared = PreparedExport.objects.create(
        study=study,
        version=tally.version,
        revision=study.revision,
        watched_alpha=watching.alpha_of(study),
    )
    for name, content in tables.items():
        for start in range(0, len(content), PIECE_BYTES):
            piece = PreparedPiece(
                export=prepared, table=name, content=content[start : start + PIECE_BYTES]
            )
            if not store(piece, tally):
                prepared.delete()
                return
    PreparedExport.objects.filter(pk=prepared.pk).update(tables=list(tables))
    # The one before stays, since somebody may be halfway through its tables.
    older = whole_exports(study).order_by("-pk").values_list("pk", flat=True)[2:]
    PreparedExport.objects.filter(pk__in=list(older)).delete()


def store(piece: PreparedPiece, tally_when_read: Tally) -> bool:
    """Each under the lock that erasing takes, and for a short time."""
    with locks.holding_still(tally_when_read.study_id) as tally:
        if tally is None or tally.erasures != tally_when_read.erasures:
            return False
        piece.save()
    return True


def whole_exports(study: Study) -> QuerySet[PreparedExport]:
    """Without those whose verdicts follow a rule that no longer applies."""
    exports = PreparedExport.objects.filter(study=study, watched_alpha=watching.alpha_of(study))
    return exports.exclude(tables=[])


def latest(study: Study, oldest_version: int) -> PreparedExport | None:
    """None unless one is whole, and was made under the study's present settings and blind."""
    usable = whole_exports(study).filter(revision=study.revision, version__gte=oldest_version)
    return usable.order_by("version").last()


def table_of(prepared: PreparedExport, name: str) -> pd.DataFrame | None:
    """None if the export has just been discarded. One statement reads all the pieces."""
    pieces = PreparedPiece.objects.filter(export=prepared, table=name).order_by("pk")
    content = b"".join(pieces.values_list("content", flat=True))
    return pd.read_parquet(io.BytesIO(content)) if content else None
