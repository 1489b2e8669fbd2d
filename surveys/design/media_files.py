"""Which of a study's media files an item's card gets."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import PurePosixPath

from blindtaste.core.batches import in_batches
from blindtaste.core.models import Dataset
from surveys.design import addresses
from surveys.design.addresses import Target
from surveys.design.blueprint import Blueprint
from surveys.design.item_columns import ItemColumns, source_datasets
from surveys.models import Item, MediaFile
from surveys.models.media import LOGO_KIND, MEDIA_KIND, folded, stem_of
from surveys.models.schemas import ItemDetails


def media_datasets(blueprint: Blueprint, kind: str = MEDIA_KIND) -> list[Dataset]:
    datasets = blueprint.caches.media_datasets
    if datasets is None:
        datasets = list(blueprint.study.datasets.filter(kind__in=[MEDIA_KIND, LOGO_KIND]))
        blueprint.caches.media_datasets = datasets
    return [dataset for dataset in datasets if dataset.kind == kind]


def target_of(blueprint: Blueprint, columns: ItemColumns, item: Item, part: str) -> Target:
    """What the study's pattern gives, or else the item's own cell."""
    if pattern := blueprint.study.patterns.get(part):
        target = addresses.target_of_pattern(pattern, partial(columns.cell, item))
        if any(target):
            return target
    return addresses.target_of_cell(getattr(item, part))


def parts_by_id(blueprint: Blueprint, source: int) -> list[str]:
    """Those whose files nothing names, for the items of one of the study's sources.

    Elsewhere, an id may be the name of another item's file.
    """
    caches = blueprint.caches
    if caches.source_details is None:
        sources = source_datasets(blueprint)
        caches.source_details = {dataset.pk: ItemDetails.of(dataset) for dataset in sources}
    named = {*blueprint.study.patterns, *caches.source_details[source].headers}
    return [part for part in addresses.MEDIA_PARTS if part not in named]


def path_of(name: str) -> tuple[str, ...]:
    return PurePosixPath(folded(name).lstrip("/")).parts


def ends_alike(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """A zip may add folders before a name, and a browser sends a file without its own."""
    shared = min(len(one), len(other))
    return one[-shared:] == other[-shared:]


def fits(file: MediaFile, part: str) -> bool:
    """A player takes audio and video alike."""
    return (file.part == "image") == (part == "image")


class FileFinder:
    """The files that these names and items' ids could mean, fetched together."""

    def __init__(
        self, blueprint: Blueprint, names: Iterable[str], keys: Iterable[str] = ()
    ) -> None:
        study = blueprint.study
        datasets = media_datasets(blueprint)
        self.sources_at_opening = study.frozen.item_sources
        self.added_since_opening = {
            dataset.pk for dataset in datasets if study.came_after_opening(dataset)
        }
        self.by_stem: dict[str, list[MediaFile]] = defaultdict(list)  # the latest first
        stems = {*map(stem_of, names), *map(folded, keys)} if datasets else set()
        stored = MediaFile.objects.filter(dataset__in=datasets).order_by("-dataset", "pk")
        for batch in in_batches(stems):
            for file in stored.filter(stem__in=batch):
                self.by_stem[file.stem].append(file)

    def candidates(self, item: Item, stem: str) -> Sequence[MediaFile]:
        """Files that came after the opening change no card that was there before it."""
        files = self.by_stem.get(stem, [])
        if item.dataset_id not in self.sources_at_opening:
            return files
        return [file for file in files if file.dataset_id not in self.added_since_opening]

    def named(self, item: Item, part: str, name: str) -> MediaFile | None:
        """None also if the name fits files in several folders."""
        wanted = path_of(name)
        files = [file for file in self.candidates(item, stem_of(name)) if fits(file, part)]
        alike = [file for file in files if ends_alike(path_of(file.name), wanted)]
        latest = of_latest_upload(alike)
        best = [file for file in latest if path_of(file.name) == wanted] or latest
        return best[0] if len(best) == 1 else None

    def named_after(self, item: Item, part: str) -> MediaFile | None:
        """None also if several folders have such a file."""
        files = [file for file in self.candidates(item, folded(item.key)) if file.part == part]
        latest = of_latest_upload(files)
        folders = {path_of(file.name)[:-1] for file in latest}
        return latest[0] if len(folders) == 1 else None


def of_latest_upload(files: Sequence[MediaFile]) -> list[MediaFile]:
    return [file for file in files if file.dataset_id == files[0].dataset_id]
