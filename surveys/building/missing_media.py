"""Media files that the items name and the study lacks. It reads every item, so no page calls it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from django.utils.translation import gettext as _

from blindtaste.core.batches import in_batches
from blindtaste.core.errors import Refusal, shortened
from surveys.design import addresses
from surveys.design.blueprint import Blueprint
from surveys.design.item_columns import item_columns
from surveys.design.media_files import FileFinder, media_datasets, parts_by_id, target_of
from surveys.models import Algorithm, Item, MediaFile, RankedList
from surveys.taking import item_cards

MOST_NAMED = 10
SOURCES_OF_KNOWN_ITEMS = {Algorithm.Source.FILE, Algorithm.Source.PAGE}


@dataclass
class Gaps:
    """There may be millions, so it keeps only the first few."""

    count: int = 0
    first: list[str] = field(default_factory=list)

    def add(self, gap: str) -> None:
        self.count += 1
        if self.count <= MOST_NAMED:
            self.first.append(gap)

    def told(self, text: str) -> list[str]:
        more = f" … (+{self.count - MOST_NAMED:,})" if self.count > MOST_NAMED else ""
        return [text % {"gaps": "; ".join(self.first) + more}] if self.count else []


class Search:
    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.columns = item_columns(blueprint)
        patterns = blueprint.study.patterns
        self.names_files = self.columns.details.names_files or any(
            not addresses.origin_of(patterns[part]) for part in patterns if part != "link"
        )

    @cached_property
    def listed_keys(self) -> set[str] | None:
        """Of the items that somebody can be shown. None if that is any of them."""
        blueprint = self.blueprint
        sources = {algorithm.source for algorithm in blueprint.algorithms}
        if blueprint.preferences or not sources <= SOURCES_OF_KNOWN_ITEMS:
            return None
        most = blueprint.list_length * blueprint.study.rounds
        lists = RankedList.objects.filter(dataset__in=blueprint.list_datasets)
        return {
            key for keys in lists.values_list("items", flat=True).iterator() for key in keys[:most]
        }

    def can_be_shown(self, item: Item) -> bool:
        return self.listed_keys is None or item.key in self.listed_keys

    def batches(self) -> Iterator[list[Item]]:
        """Each item once, from the source that its card comes from."""
        for source in self.blueprint.item_sources:
            keys = (
                Item.objects.filter(dataset=source).order_by("number").values_list("key", flat=True)
            )
            for batch in in_batches(keys.iterator()):
                items = item_cards.items_by_key(self.blueprint, batch)
                yield [items[key] for key in batch if items[key].dataset_id == source]

    def named_and_missing(self) -> Iterator[tuple[Item, str]]:
        """Each item that lacks a file, with words for that."""
        if not self.names_files:
            return
        for items in self.batches():
            wanted = [
                (item, part, name)
                for item in items
                for part in addresses.MEDIA_PARTS
                if (name := target_of(self.blueprint, self.columns, item, part).file)
            ]
            finder = FileFinder(self.blueprint, [name for _item, _part, name in wanted])
            for item, part, name in wanted:
                if not finder.named(item, part, name):
                    text = _("%(file)s (%(column)s of item %(item)s)")
                    names = {"file": shortened(name), "column": part, "item": shortened(item.key)}
                    yield item, text % names

    def without_own_file(self) -> Gaps:
        """Where files go by the items' ids alone."""
        files = MediaFile.objects.filter(dataset__in=media_datasets(self.blueprint))
        parts = [
            part
            for part in addresses.MEDIA_PARTS
            if files.filter(content_type__startswith=part).exists()
        ]
        gaps = Gaps()
        for items in self.batches() if parts else []:
            shown = list(filter(self.can_be_shown, items))
            finder = FileFinder(self.blueprint, [], keys=[item.key for item in shown])
            for item in shown:
                by_id = [
                    part for part in parts_by_id(self.blueprint, item.dataset_id) if part in parts
                ]
                if lacking := [part for part in by_id if not finder.named_after(item, part)]:
                    gaps.add(f"{shortened(item.key)} ({', '.join(lacking)})")
        return gaps


def require_none(blueprint: Blueprint) -> None:
    """A study with no media at all can open: its catalogue may have been made for other uses."""
    if not media_datasets(blueprint):
        return
    search = Search(blueprint)
    gaps = Gaps()
    for item, gap in search.named_and_missing():
        if search.can_be_shown(item):
            gaps.add(gap)
    text = _("These files are not among the media, or their names fit several: %(gaps)s.")
    if problems := gaps.told(text):
        raise Refusal(problems[0])


def warnings(blueprint: Blueprint) -> list[str]:
    """Of what `require_none` lets pass."""
    search = Search(blueprint)
    if not search.names_files:
        text = _("No media file is named after these items, or several folders have one: %(gaps)s.")
        return search.without_own_file().told(text)
    has_media = bool(media_datasets(blueprint))
    gaps = Gaps()
    for item, gap in search.named_and_missing():
        if not (has_media and search.can_be_shown(item)):
            gaps.add(gap)
    if has_media:
        return gaps.told(_("Files are missing for items that are in no list: %(gaps)s."))
    return gaps.told(_("The study has no media, so its cards go without these files: %(gaps)s."))
