"""A list as an algorithm gives it, whatever its source."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace

from surveys.design.presentation import Presentation
from surveys.models import Exposure, Layout
from surveys.models.answers import OwnItem


@dataclass
class Content:
    items: list[str] = field(default_factory=list)  # their keys, the best first
    explanations: list[str] = field(default_factory=list)  # one per item, or none at all
    context: str = ""  # a heading, such as “Because you watched Heat”
    rows: list[str] = field(default_factory=list)  # the label of each item's row, or none at all
    own_items: dict[str, OwnItem] = field(default_factory=dict)  # by key; see `OwnItem`

    def part(self, places: Sequence[int]) -> "Content":
        """The items at these places, counted from 0, as far as it has them."""
        places = [place for place in places if place < len(self.items)]

        def taken(values: list[str]) -> list[str]:
            return [values[place] for place in places] if values else []

        items = taken(self.items)
        own_items = {key: self.own_items[key] for key in items if key in self.own_items}
        return Content(items, taken(self.explanations), self.context, taken(self.rows), own_items)

    def without_rows(self) -> "Content":
        """An item may stand in two rows, but in a plain list only once."""
        if not self.rows:
            return self
        first_places: dict[str, int] = {}
        for place, key in enumerate(self.items):
            first_places.setdefault(key, place)
        return replace(self.part(list(first_places.values())), rows=[])

    def as_shown(self, presentation: Presentation) -> "Content":
        """No more than the condition shows. A row's items stand together, as on the page."""
        shown = self.part(range(presentation.list_length))
        if not presentation.explanations:
            shown.explanations = []
        if not shown.rows:
            return shown
        if presentation.layout != Layout.ROWS:
            return shown.without_rows()
        labels = shown.rows
        return shown.part(sorted(range(len(labels)), key=lambda place: labels.index(labels[place])))

    def put_into(self, exposure: Exposure, presentation: Presentation) -> None:
        """The caller saves the `FIELDS`."""
        shown = self.as_shown(presentation)
        for name in FIELDS:
            setattr(exposure, name, getattr(shown, name))


FIELDS = [own.name for own in fields(Content)]  # an exposure has each of them
