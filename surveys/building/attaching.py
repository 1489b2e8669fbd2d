"""Switches a study to datasets that have been read and stored."""

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset
from panels.models import Panel
from surveys.building.editing import discard_later, free_name, require_draft
from surveys.models import Algorithm, Study
from surveys.models.locks import LockedStudy
from surveys.models.schemas import CatalogueDetails, ListDetails


def attach_lists(study: LockedStudy, dataset: Dataset) -> None:
    name = ListDetails.of(dataset).algorithm
    if study.is_draft:
        algorithm, _created = study.algorithms.update_or_create(
            name=name, defaults={"source": Algorithm.Source.FILE}
        )
        discard_later(algorithm.datasets.all())
        algorithm.datasets.set([dataset])
        return
    existing = study.algorithms.filter(name=name, datasets__details__personal=True).first()
    if not (existing and ListDetails.of(dataset).personal):
        raise Refusal(
            _("An open study only takes further people's lists for its algorithms, not “%(name)s”.")
            % {"name": name}
        )
    existing.datasets.add(dataset)


def attach(study: LockedStudy, dataset: Dataset) -> None:
    """A draft's file replaces the last of its kind; an open study's can only add."""
    if study.anonymised_at:
        raise Refusal(_("An anonymised study takes no more files."))
    if dataset.kind == "lists":
        attach_lists(study, dataset)
    elif dataset.kind == "panel":
        require_draft(study)
        name = f"{study.slug}: {dataset.name}"[:190]
        taken = Panel.objects.filter(owner=study.owner, name__startswith=name).values_list(
            "name", flat=True
        )
        study.panel = Panel.objects.create(
            name=free_name(name, set(taken), " ({})"), people=dataset, owner=study.owner
        )
    elif dataset.kind == "catalogue" and not study.is_draft:
        study.datasets.add(dataset)
    else:
        if dataset.kind == "population":
            require_draft(study)
        if study.item_kind == Study.ItemKind.ITEM:
            study.item_kind = CatalogueDetails.of(dataset).item_kind or study.item_kind
        detach(study, dataset.kind)
        study.datasets.add(dataset)


def detach(study: LockedStudy, kind: str) -> None:
    old = list(study.datasets.filter(kind=kind))
    study.datasets.remove(*old)
    discard_later(old)
