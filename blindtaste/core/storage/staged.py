"""To stage a file is to read it into datasets that nothing uses yet, and to make its preview."""

import zlib
from collections.abc import Callable
from typing import NamedTuple, Self

from django.utils.translation import gettext as _
from pydantic import BaseModel

from blindtaste.core import progress
from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset
from blindtaste.core.storage import datasets
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table

UPLOAD = "upload"  # the kind of dataset that holds a file until a job has read it

PREVIEW_ROWS = 5
PREVIEW_COLUMNS = 12
PREVIEW_CELL_LENGTH = 120


class PreviewColumn(BaseModel):
    header: str  # as in the file
    read_as: str  # our name for it; empty if we have none


class Preview(BaseModel):
    """What the researcher sees of a file before keeping it."""

    name: str
    count: int  # of all its rows
    columns: list[PreviewColumn]
    rows: list[list[str]]
    facts: list[str]

    @classmethod
    def of(cls, table: Table, *facts: str) -> Self:
        corner = table.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].astype("str").fillna("")
        columns = []
        for name in corner.columns:
            read_as = name if name in table.headers else ""
            columns.append(PreviewColumn(header=table.headers.get(name, name), read_as=read_as))
        rows = [[cell[:PREVIEW_CELL_LENGTH] for cell in row] for row in corner.to_numpy().tolist()]
        return cls(name=table.name, count=len(table), columns=columns, rows=rows, facts=list(facts))


class Staged(NamedTuple):
    datasets: list[Dataset]
    preview: Preview


Stager = Callable[[Source], Staged]


class StagedUploads(BaseModel):
    """The stored result of a job that reads uploads."""

    datasets: list[int] = []
    previews: list[Preview] = []  # one per file


def store_upload(source: Source) -> Dataset:
    compressed = zlib.compress(source.data, zlib.Z_BEST_SPEED)
    return datasets.store(UPLOAD, source.name, compressed)


def load_upload(upload_id: int) -> Source:
    upload = Dataset.objects.filter(pk=upload_id, kind=UPLOAD).first()
    if not upload:
        raise Refusal(_("The upload is no longer here. Please upload it again."))
    return Source(upload.name, zlib.decompress(datasets.content_of(upload)))


def stage_uploads(upload_ids: list[int], stager: Stager) -> StagedUploads:
    """Stages all of them or none, and discards the uploads themselves."""
    result = StagedUploads()
    try:
        with datasets.discarding_on_error():
            for done, upload_id in enumerate(upload_ids):
                with progress.part(done / len(upload_ids), (done + 1) / len(upload_ids)):
                    staged = stager(load_upload(upload_id))
                result.datasets += [dataset.pk for dataset in staged.datasets]
                result.previews.append(staged.preview)
    except Refusal:
        datasets.discard_unused(upload_ids)  # after any other error they stay, for the next attempt
        raise
    datasets.discard_unused(upload_ids)
    return result
