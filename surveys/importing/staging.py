"""Reads a study's uploads into datasets that nothing uses yet. `keeping` is the next step."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain

from blindtaste.core.storage.staged import (
    Preview,
    StagedUploads,
    load_upload,
    size_of_uploads,
    stage_uploads,
    used_up,
)
from blindtaste.core.tables.account import Account
from blindtaste.core.tables.limits import check_unpacked_size
from surveys.importing.kinds import KINDS
from surveys.importing.kinds.base import Context
from surveys.importing.kinds.media import SEVERAL_FILES, MediaFiles, name_of_all
from surveys.models import Study
from surveys.readers import media


def stage(
    kind: str,
    upload_ids: list[int],
    settings: Sequence[Mapping[str, object]],
    study_id: int | None,
    algorithm: str,
    keep: Sequence[str],
) -> StagedUploads:
    study = Study.objects.filter(pk=study_id).first() if study_id else None
    context = Context(study, algorithm, keep)
    file_kind = KINDS[kind]
    if isinstance(file_kind, MediaFiles):
        return stage_media(file_kind, upload_ids, context)
    stager = partial(file_kind.stage, context=context)
    splitter = partial(file_kind.parts_of, context=context)
    return stage_uploads(upload_ids, settings, stager, splitter)


def stage_media(kind: MediaFiles, upload_ids: list[int], context: Context) -> StagedUploads:
    """Together, with one account. There is no other way to read them, so the uploads can go."""
    with used_up(upload_ids):
        check_unpacked_size(SEVERAL_FILES, size_of_uploads(upload_ids))
        sources = list(map(load_upload, upload_ids))
        account = Account(name_of_all([source.name for source in sources]))
        entries = chain.from_iterable(map(media.entries_of, sources))
        (dataset,) = kind.stage_entries(entries, account, context)
    return StagedUploads(datasets=[dataset.pk], previews=[Preview.of(account)])
