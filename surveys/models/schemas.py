"""What the JSON columns hold. A field added later needs a default, or a migration."""

from typing import NamedTuple

from pydantic import BaseModel

from blindtaste.core.models import Details, TableDetails


class TrueEffect(NamedTuple):
    arm: str  # its label: the code while the rehearsal is blind
    construct: str  # empty for all of them
    shift: int | float  # in standard deviations


class Frozen(BaseModel):
    """What opening found of the lists and the sample. A draft has the defaults."""

    open_link: bool = False
    item_sources: list[int] = []  # datasets, in order of precedence
    attributes: list[str] = []  # the panel's columns that travel with the answers

    session: int = 1  # it counts on where the same people are asked again
    # Whether the product posts each person's one arm. Its first invitation settles that.
    arms_posted: bool | None = None

    # What the weights need.
    rake: list[str] = []
    margins: dict[str, dict[str, float]] = {}  # the population's counts by variable and category
    cuts: dict[str, list[float]] = {}  # between the bands of each numeric variable
    sizes: dict[str, float] = {}  # the population's count by stratum
    planned_n_eff: float | None = None

    looks_logged: bool = False  # false in a study that was opened before looks were recorded
    bank_languages: list[str] = []  # beyond English and Chinese

    # Only a rehearsal has these.
    true_effects: list[TrueEffect] = []
    asked_for: int | None = None  # people; a small panel may have had fewer

    # Datasets to delete. They are noted so that an interrupted anonymising can be finished.
    files_before_anonymising: list[int] = []


class PictureDetails(Details):
    pictured: bool = False  # it has images, or some of its items have the address of one


class ItemDetails(TableDetails, PictureDetails):
    """Of a dataset that may describe items."""

    further: list[str] = []  # the headers of the columns that are kept with no role
    names_files: bool = False  # some have the name of a media file


class CatalogueDetails(ItemDetails):
    by_popularity: bool = False  # its items are numbered from the most popular down
    item_kind: str | None = None  # as its id column's header tells


class ListDetails(ItemDetails):
    """Of one algorithm's lists from one file."""

    algorithm: str
    personal: bool  # a list per user, not one for everyone
    titled: bool  # it describes its items itself
    worded: bool  # it has explanations or contexts
    in_rows: bool = False  # it labels the row of each item
    users: int
    shortest: int
    longest: int
    most_items: int = 0  # different ones in a list. Only lists in rows have it.

    def places(self, in_rows: bool) -> int:
        """In its longest list, as that is shown."""
        return self.longest if in_rows else self.most_items or self.longest


class SimilarDetails(Details):
    algorithm: str
