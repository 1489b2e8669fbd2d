"""An upload is read by a job, shown to the researcher, and only then kept."""

from typing import Any

from django.utils.translation import gettext as _

from blindtaste.core import datasets
from blindtaste.core.errors import Refusal, some
from blindtaste.core.models import Dataset
from blindtaste.core.stored_tables import load_table
from surveys import editing, imports, rewards
from surveys.models import Study


def stage(kind: str, uploads: list[int], study_id: int | None = None, algorithm: str = "") -> dict[str, Any]:
    """The job. Its result names the staged datasets, and holds what to show of them."""
    options: dict[str, Any] = {}
    if kind == "lists":
        catalogues = list(Dataset.objects.filter(studies=study_id or 0, kind="catalogue"))
        options = {"known": imports.catalogue_keys(catalogues), "algorithm": algorithm}
    return datasets.stage_uploads(uploads, lambda source: imports.STAGERS[kind](source, **options))


def keep(study: Study, dataset: Dataset) -> None:
    """Call inside `editing.changing`."""
    if dataset.kind == "vouchers":
        rewards.add_vouchers(study, load_table(dataset).frame["code"].tolist())
        editing.discard_later([dataset])
    else:
        editing.attach(study, dataset)


def keep_all(study: Study, staged: list[Dataset]) -> None:
    names = [dataset.details["algorithm"] for dataset in staged if dataset.kind == "lists"]
    if twice := {name for name in names if names.count(name) > 1}:
        raise Refusal(_("Two files hold lists for “%(name)s”. Rename one, or join them.") % {"name": some(twice)})
    for dataset in staged:
        keep(study, dataset)
