"""Which tables a study's export has.

They carry pseudonyms only, and while the study is blind nothing that names an arm.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

import pandas as pd

from analysis.engine.inputs import Settings
from analysis.exports import records
from analysis.exports.long_and_wide import ratings_table, wide_table, with_people
from analysis.study.collected import Collected
from analysis.study.run import analyse_study, steady
from panels.bands import WITHHELD
from surveys.building.editing import require_opened
from surveys.models import Study


class Export:
    """Its tables are read as they are written out, so get it from `exporting`."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.collected = Collected(study)
        self.inputs, self.results = analyse_study(self.collected)

    @cached_property
    def participants(self) -> pd.DataFrame:
        """With the weight of each person who counts."""
        participants = self.inputs.participants
        return participants.assign(
            included=participants["included"].astype(int),
            weight=participants["participant"].map(self.results.weights),
        )

    @cached_property
    def ratings(self) -> pd.DataFrame:
        return ratings_table(self.inputs, self.results.settings)

    def long(self) -> pd.DataFrame:
        """A row per list that was rated by someone who counts."""
        return with_people(self.ratings, self.participants)

    def tables(self) -> Iterator[tuple[str, Iterable[pd.DataFrame]]]:
        """Each table's name, and its rows in one or more parts."""
        for name, table in self.whole_tables():
            yield name, [table]
        if not self.study.blind:  # the items would tell the arms apart
            yield "items_shown", records.items_shown(self.collected)

    def whole_tables(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """Made one at a time, so that the large ones are not all in memory together.

        A table that only some studies have belongs in `folders.OPTIONAL_FILES` too.
        """
        collected = self.collected
        yield "responses", self.inputs.responses
        yield "questions", self.inputs.questions
        yield "participants", self.participants
        yield "population", self.inputs.population
        yield "measures", self.inputs.measures
        yield "assignments", self.inputs.assignments
        yield "long", self.long()
        yield "wide", wide_table(self.ratings, self.participants, collected)
        yield "other_answers", records.other_answers(collected)
        yield "page_times", records.page_times(collected)
        yield "codebook", records.codebook(collected.blueprint)
        if collected.blueprint.preferences:
            yield "preferences", records.preferences(collected)
        if self.study.blind:
            return  # free text could name the items, and the arms' table is the key itself
        yield "free_text", records.free_text(collected)
        if self.study.double_blind:
            yield "arms", records.arms(collected.blueprint)

    def settings(self) -> Settings:
        """Those with which `analyze` scores this export.

        After anonymising, the weights may be all that is left to go by.
        """
        settings = self.results.settings
        if not self.study.results_final:
            return settings
        weighting_columns = [name for name in [settings.strata, *settings.rake] if name]
        some_withheld = (self.participants[weighting_columns] == WITHHELD).any(axis=None)
        if not (some_withheld or settings.importance):
            return settings
        importance = "weight" if len(self.results.weights) else None
        return replace(settings, strata=None, rake=[], importance=importance)


@contextmanager
def exporting(study: Study) -> Iterator[Export]:
    require_opened(study)
    with steady(study):
        yield Export(study)
