"""What every kind of file has, and what a file can be checked against."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
import pyarrow as pa
from django import forms

from blindtaste.core.file_settings import Decimals, FileSettings
from blindtaste.core.models import Dataset, TableDetails
from blindtaste.core.storage.stored_tables import load_table
from blindtaste.core.tables.grid import TEXT, batches_of, text_cells
from blindtaste.core.tables.sources import Source
from blindtaste.core.texts import Label
from surveys.building import attaching
from surveys.building.draw_order import FRAME_KIND
from surveys.models import Item, Study
from surveys.models.locks import LockedStudy


@dataclass
class Context:
    """The study that a file is meant for, and what the researcher said of the file.

    Nothing is looked up until a kind of file asks for it.
    """

    study: Study | None = None  # in the quick start, the files come first
    algorithm: str = ""  # whose lists these are
    identifying_columns: Sequence[str] = ()  # of a panel, to be stored all the same

    def algorithm_names(self) -> list[str]:
        if not self.study:
            return []
        return list(self.study.algorithms.values_list("name", flat=True))

    def people(self) -> Dataset | None:
        """The panel: as it was at opening, or else as it is."""
        if not self.study:
            return None
        if frame := self.study.dataset(FRAME_KIND):
            return frame
        return self.study.panel.people if self.study.panel else None

    def catalogues(self) -> list[Dataset]:
        if not self.study:
            return []
        return list(self.study.datasets.filter(kind="catalogue"))

    @cached_property
    def known_items(self) -> pd.Series:
        """The ids in the catalogue. There are none if there is no catalogue."""
        return keys_in([dataset.pk for dataset in self.catalogues()])


def keys_in(dataset_ids: list[int]) -> pd.Series:
    """The ids of these datasets' items."""
    keys = Item.objects.filter(dataset__in=dataset_ids).values_list("key", flat=True).iterator()
    return pd.Series(pa.chunked_array(map(text_cells, batches_of(keys)), TEXT), dtype="str")


def decimal_of_copy(details: TableDetails) -> str:
    """The mark to state for a download in which the numbers are as they were typed."""
    return "comma" if details.decimals == Decimals.LIKELY_COMMA else details.settings.decimal


class FileKind(ABC):
    """By default a study has one file of a kind, stored as a table, which the next replaces."""

    name: str  # in addresses, in `add_file`, and as its datasets' `kind`
    title: Label
    description: Label  # of the columns that it needs
    key: str  # in the study file, as "section.key" if it is in a section

    # The URL name of the admin's page that lists it. Without one, it is listed with the other files
    # about users.
    page = ""
    formats: Label = ""  # that the upload page names, if it is no table
    upload_form: type[forms.Form] = forms.Form  # what the upload page asks beside the file

    per_user = False  # it has rows by `user_id`, which erasing and anonymising must reach
    several_at_once = False  # one upload can have several files
    only_adds_once_open = False  # an open study takes what is new in it, and replaces nothing
    taken_once_anonymised = False

    def parts_of(self, source: Source, context: Context) -> list[Source]:
        """What is staged one by one, each with an account of its own."""
        return [source]

    @abstractmethod
    def stage(self, source: Source, context: Context) -> list[Dataset]:
        """Reads and checks the file, and stores it as datasets that nothing uses yet."""

    def keep(self, study: LockedStudy, dataset: Dataset) -> None:
        """Switches the study to a staged dataset."""
        attaching.attach(study, dataset)

    def datasets_of(self, study: Study) -> list[Dataset]:
        """What the study has of this kind, oldest first."""
        return list(study.datasets.filter(kind=self.name).order_by("pk"))

    def as_frame(self, study: Study, datasets: list[Dataset]) -> pd.DataFrame:
        """Those datasets as one table that `stage` can read again, for a download of the study."""
        return load_table(datasets[0]).frame

    def settings_of_copy(self, study: Study, datasets: list[Dataset]) -> FileSettings:
        """How to read that table again. As a rule, its headers say it all."""
        return FileSettings()
