"""This app's job. Web servers import this, so pandas is loaded only inside it."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from blindtaste.core.jobs import registry

READ_PANEL = "read-panel"


@registry.job(READ_PANEL)
def read_panel(
    uploads: list[int], settings: Sequence[Mapping[str, object]] = (), keep: Collection[str] = ()
) -> object:
    from blindtaste.core.storage.staged import stage_uploads
    from panels.imports import stage_panel

    return stage_uploads(uploads, settings, partial(stage_panel, keep=keep)).model_dump()
