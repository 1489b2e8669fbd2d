"""An upload is read by a job, shown to the researcher, and only then kept."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from blindtaste.core.models import Dataset, User
from blindtaste.core.storage import datasets
from blindtaste.core.storage.stored_tables import load_table
from blindtaste.core.tables.sources import Source
from surveys.building import attaching, editing
from surveys.fieldwork import rewards, top_ups
from surveys.importing import staging
from surveys.models import Event, Study
from surveys.models.locks import LockedStudy
from surveys.models.schemas import ListDetails


def stager(
    kind: str, study: Study | None, algorithm: str = "", keep: Sequence[str] = ()
) -> Callable[[Source], datasets.Staged]:
    """The reader for this kind of file, told what it must check the file against."""
    options: dict[str, Any] = {}
    if kind == "lists":
        catalogues = list(study.datasets.filter(kind="catalogue")) if study else []
        options = {"known": staging.catalogue_keys(catalogues), "algorithm": algorithm}
    elif kind == "panel" and study:
        options = {"keep": [*keep, *study.panel_columns]}
    elif study:
        people = study.dataset("frame") or (study.panel.people if study.panel else None)
        options = staging.options_for(
            kind, list(study.algorithms.values_list("name", flat=True)), people, study.arm_column
        )
    return partial(staging.STAGERS[kind], **options)


def stage(
    kind: str,
    uploads: list[int],
    study_id: int | None = None,
    algorithm: str = "",
    keep: Sequence[str] = (),
) -> dict[str, Any]:
    """The result names the staged datasets, and holds what to show of them."""
    study = Study.objects.filter(pk=study_id or 0).first()
    return datasets.stage_uploads(uploads, stager(kind, study, algorithm, keep))


def keep(study: LockedStudy, dataset: Dataset) -> None:
    if dataset.kind == "vouchers":
        rewards.add_vouchers(study, load_table(dataset).frame["code"].tolist(), dataset.name)
        editing.discard_later([dataset])
    else:
        attaching.attach(study, dataset)


def keep_all(study: LockedStudy, staged: list[Dataset], user: User | None = None) -> None:
    names = [ListDetails.of(dataset).algorithm for dataset in staged if dataset.kind == "lists"]
    if twice := {name for name in names if names.count(name) > 1}:
        raise Refusal(
            _("Two files hold lists for “%(name)s”. Rename one, or join them.")
            % {"name": some(twice)}
        )
    for dataset in staged:
        keep(study, dataset)
    if study.is_draft:
        editing.drop_previews(study)
    else:
        study.log(user, Event.Action.IMPORTED, some(dataset.name for dataset in staged))
        top_ups.release_waiting(study)
