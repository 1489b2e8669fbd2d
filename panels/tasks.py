"""This app's job. Web servers import this, so pandas is loaded only inside it."""

from collections.abc import Collection
from functools import partial

from blindtaste.core.jobs import registry
from blindtaste.core.storage import datasets

READ_PANEL = "read-panel"


@registry.job(READ_PANEL)
def read_panel(uploads: list[int], keep: Collection[str] = ()) -> object:
    from panels.imports import stage_panel

    return datasets.stage_uploads(uploads, partial(stage_panel, keep=keep))
