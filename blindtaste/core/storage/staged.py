"""To stage a file is to read it into datasets that nothing uses yet, and to make its preview."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import Self

from django.utils.translation import gettext as _
from pydantic import BaseModel

from blindtaste.core import progress
from blindtaste.core.errors import Refusal
from blindtaste.core.file_settings import FileSettings
from blindtaste.core.models import Dataset, Details
from blindtaste.core.storage import datasets
from blindtaste.core.tables.account import Account
from blindtaste.core.tables.sources import Source

UPLOAD = "upload"  # the kind of dataset that holds a file until it is kept or discarded

Stager = Callable[[Source], list[Dataset]]
Splitter = Callable[[Source], list[Source]]  # into the parts that are read one by one


class UploadDetails(Details):
    size: int = 0  # in bytes, before it was compressed


class Preview(BaseModel):
    """What the researcher sees of a file before keeping it: its `Account`, in their language."""

    name: str
    upload: int | None = None  # with it, the file can be read again in another way
    settings: FileSettings = FileSettings()  # as the researcher has stated them
    read_with: FileSettings = FileSettings()
    sheets: list[str] = []
    headers: list[str] = []
    rows: list[list[str]] = []  # the first few
    roles: list[str] = []
    uses: dict[str, str] = {}
    summary: str = ""
    facts: list[str] = []
    doubts: list[str] = []
    error: str = ""  # why it cannot be kept as it was read

    @classmethod
    def of(cls, account: Account) -> Self:
        return cls(
            name=account.title,
            read_with=account.read_with,
            sheets=account.sheets,
            headers=account.headers,
            rows=account.sample,
            roles=account.roles,
            uses=account.uses,
            summary=account.summary(),
            facts=account.lines(),
            doubts=account.doubts,
        )

    def refused(self, refusal: Refusal) -> Self:
        """What was counted up to a refusal would mislead."""
        return self.model_copy(update={"error": str(refusal), "summary": "", "facts": []})


class StagedUploads(BaseModel):
    """The stored result of a job that reads uploads."""

    datasets: list[int] = []
    previews: list[Preview] = []  # one per file, or per sheet
    study_file: tuple[str, str] = ("", "")  # the name and text of one that named the files
    read_again_by: int | None = None  # the job that has taken this one's place

    @property
    def can_be_kept(self) -> bool:
        return not any(preview.error for preview in self.previews)


def store_upload(source: Source) -> Dataset:
    compressed = zlib.compress(source.data, zlib.Z_BEST_SPEED)
    return datasets.store(
        UPLOAD, source.name, compressed, details=UploadDetails(size=len(source.data))
    )


def size_of_uploads(upload_ids: Sequence[int]) -> int:
    uploads = Dataset.objects.filter(pk__in=upload_ids)
    return sum(UploadDetails.of(upload).size for upload in uploads)


def upload_is_gone() -> Refusal:
    return Refusal(_("The upload is no longer here. Please upload it again."))


def load_upload(upload_id: int, settings: FileSettings | None = None) -> Source:
    upload = Dataset.objects.filter(pk=upload_id, kind=UPLOAD).first()
    if not upload:
        raise upload_is_gone()
    data = zlib.decompress(datasets.content_of(upload))
    return Source(upload.name, data, settings or FileSettings())


@contextmanager
def used_up(upload_ids: Sequence[int]) -> Iterator[None]:
    """For uploads that are read only once. What was made of them goes too, if that fails."""
    try:
        with datasets.discarding_on_error():
            yield
    except Refusal:
        datasets.discard_unused(upload_ids)  # after any other error they stay, for the next attempt
        raise
    datasets.discard_unused(upload_ids)


def as_one_part(source: Source) -> list[Source]:
    return [source]


def stage_uploads(
    upload_ids: Sequence[int],
    settings: Sequence[Mapping[str, object]],
    stager: Stager,
    splitter: Splitter = as_one_part,
) -> StagedUploads:
    """Stages all of them or none. A file that is refused still gets its preview, to be put right.

    `settings` has what the researcher has stated of each upload, or nothing at the first reading.
    """
    result = StagedUploads()
    with datasets.discarding_on_error() as created_ids:
        for done, (upload_id, stated) in enumerate(zip_longest(upload_ids, settings)):
            source = load_upload(upload_id, FileSettings.model_validate(stated or {}))
            with progress.part(done / len(upload_ids), (done + 1) / len(upload_ids)):
                for part in parts_of(source, splitter):
                    preview = stage_part(part, stager)
                    preview.upload = upload_id
                    preview.settings = part.settings
                    result.previews.append(preview)
    if result.can_be_kept:
        result.datasets = created_ids
    else:
        datasets.discard_unused(created_ids)
    return result


def parts_of(source: Source, splitter: Splitter) -> list[Source]:
    try:
        return splitter(source)
    except Refusal:
        return [source]  # which will be refused again, and so get its preview


def stage_part(source: Source, stager: Stager) -> Preview:
    try:
        stager(source)
    except Refusal as refusal:
        return Preview.of(source.account).refused(refusal)
    return Preview.of(source.account)
