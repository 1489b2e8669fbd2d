"""Switches a study to datasets that have been read and stored."""

from blindtaste.core.models import Dataset
from surveys.building.editing import discard_later
from surveys.models.locks import LockedStudy


def attach(study: LockedStudy, dataset: Dataset) -> None:
    """It takes the place of any others of its kind."""
    detach(study, dataset.kind)
    study.datasets.add(dataset)


def detach(study: LockedStudy, kind: str) -> None:
    detach_these(study, list(study.datasets.filter(kind=kind)))


def detach_these(study: LockedStudy, attached: list[Dataset]) -> None:
    study.datasets.remove(*attached)
    discard_later(attached)  # unless a copy of the study shares them
