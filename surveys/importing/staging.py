"""Reads a study's uploads into datasets that nothing uses yet. `keeping` is the next step."""

from collections.abc import Mapping, Sequence
from functools import partial

from blindtaste.core.storage.staged import StagedUploads, stage_uploads
from surveys.importing.kinds import KINDS
from surveys.importing.kinds.base import Context
from surveys.models import Study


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
    stager = partial(KINDS[kind].stage, context=context)
    splitter = partial(KINDS[kind].parts_of, context=context)
    return stage_uploads(upload_ids, settings, stager, splitter)
