"""Which tables a study's export has.

They carry pseudonyms only, and while the study is blind nothing that names an arm.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

import pandas as pd
from django.utils import timezone

from analysis.engine import persons
from analysis.engine.inputs import Settings
from analysis.exports import records, stamps
from analysis.exports.long_and_wide import (
    beside,
    levels_by_person,
    levels_table,
    ratings_table,
    wide_table,
    with_choices,
    with_people,
)
from analysis.study import behaviour
from analysis.study.collected import Collected
from analysis.study.run import analyse_study, fresh_results, steady
from panels.bands import WITHHELD
from surveys.building.editing import require_opened
from surveys.models import Study
from surveys.models.pending_kinds import require_all_written


class Export:
    """Its tables are read as they are written out, so get it from `exporting`."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.made_at = timezone.now()
        self.collected = Collected(study, for_export=True)
        self.inputs, self.results = analyse_study(self.collected, fresh_results(study))

    @cached_property
    def person_scores(self) -> pd.DataFrame:
        """A row per participant, and a column per construct that is about the person."""
        scores = persons.scores_by_person(persons.ratings_of(self.inputs))
        return self.inputs.participants[["participant"]].join(scores)

    @cached_property
    def people_with_answers(self) -> pd.DataFrame:
        """The participants, with the answers behind those scores."""
        ratings = persons.ratings_of(self.inputs)
        codes = list(ratings.questions["question"])
        answers = pd.DataFrame(ratings.values, ratings.person, codes).astype("Int8")
        return beside(self.participants, answers, "_answer")

    @cached_property
    def participants(self) -> pd.DataFrame:
        """With their own constructs' scores, and the weight of each person who counts."""
        scores = self.person_scores.drop(columns="participant")
        participants = beside(self.inputs.participants, scores, "_score")
        return participants.assign(
            included=participants["included"].astype(int),
            weight=participants["participant"].map(self.results.weights),
        )

    @cached_property
    def ratings(self) -> pd.DataFrame:
        return with_choices(ratings_table(self.inputs, self.results.settings), self.collected)

    def stamped(self, table: pd.DataFrame) -> pd.DataFrame:
        return stamps.stamped(table, self.study, self.made_at)

    def long(self) -> pd.DataFrame:
        """A row per list that was rated by someone who counts."""
        levels = levels_table(self.ratings, self.inputs.conditions)
        return with_people(beside(self.ratings, levels, "_factor"), self.people_with_answers)

    def wide(self) -> pd.DataFrame:
        levels = levels_by_person(self.ratings, self.inputs, self.results.settings)
        people = self.people_with_answers.merge(
            levels, how="left", on="participant", suffixes=("", "_factor")
        )
        return wide_table(self.ratings, people, self.collected)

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
        yield "wide", self.wide()
        yield "other_answers", records.other_answers(collected)
        yield "page_times", records.page_times(collected)
        yield "codebook", records.codebook(collected.blueprint)
        if collected.blueprint.preferences:
            yield "preferences", records.preferences(collected)
        if len(self.inputs.person_questions):
            yield "person_questions", self.inputs.person_questions
            yield "person_responses", self.inputs.person_responses
            yield "person_scores", self.person_scores
        if collected.blueprint.has_choosing and not collected.withheld.choices:
            yield "choices", records.choices(collected)
        if behaviour.anyone_acted(collected) and not collected.withheld.actions:
            yield "actions", records.actions(collected)
        if not collected.hides_roles:
            yield "conditions", self.inputs.conditions
        if self.study.blind:
            return  # free text could name the items, and the last table is the key itself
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
        require_all_written(study)
        yield Export(study)
