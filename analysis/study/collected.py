"""A study's people, the lists that they were given, and the pages that they answered."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from django.db.models import Exists, OuterRef, QuerySet

from analysis.stats.dependence import go_together
from analysis.study import fetching
from analysis.study.people import consenting, participants_table
from panels import sampling
from panels.bands import WITHHELD
from surveys.building.sampling_frame import are_uneven
from surveys.design.blueprint import Blueprint
from surveys.design.questions.asked import Asked
from surveys.design.withheld import Withheld
from surveys.models import COMPLETE_AND_KEPT, Exposure, Kind, Page, Participation, Study

FEWEST_PEOPLE_PER_ARM = 5
LEFT = 0  # also the side of a list that is shown alone
RIGHT = 1
# Together these columns name one list that one person was given.
EXPOSURE_KEYS = ["participant", "position", "side"]
PAGE_FIELDS = ["participation", "step", "position", "seconds", "order", "actions", "answers"]


class AnsweredPages(NamedTuple):
    """Two tables with the same index: a row per page, by participant and position."""

    pages: pd.DataFrame  # participant, step, position, seconds, order, actions
    answers: pd.DataFrame  # a column per question's code, with the values as they are stored


class Collected:
    """What a study has collected, under pseudonyms and the arms' labels. Previews never get in.

    It reads as it is asked, so use it inside `run.steady`.
    """

    def __init__(self, study: Study, only_steps: Sequence[str] | None = None) -> None:
        self.study = study
        self.only_steps = only_steps  # whose pages are read
        self.blueprint = Blueprint(study)
        self.withheld = Withheld(self.blueprint)
        self.kind = Kind.counted_in(study)
        self.everyone: QuerySet[Participation] = study.participations.filter(kind=self.kind)
        self.people = consenting(self.everyone)

    @property
    def hides_roles(self) -> bool:
        """Whether nothing may tell which code has which level, or is the baseline.

        A rehearsal's codes are its own.
        """
        return self.study.blind and not self.study.rehearsal_of_id

    @cached_property
    def arms_withheld(self) -> bool:
        """True while the study is blind and some arm has too few people.

        Until then, one try of the link would show which code is which list.
        """
        if not self.study.blind or self.study.simulated:
            return False
        conditions = self.blueprint.conditions
        if len(conditions) == 1 or not self.blueprint.hidden_arms:
            return False
        counted = self.everyone.filter(COMPLETE_AND_KEPT)
        for condition in conditions:
            their_lists = Exposure.objects.filter(participation=OuterRef("pk"), condition=condition)
            raters = counted.filter(Exists(their_lists))
            if raters[:FEWEST_PEOPLE_PER_ARM].count() < FEWEST_PEOPLE_PER_ARM:
                return True
        return self.sizes_tell_arms or self.attribute_telling_arms is not None

    @cached_property
    def posted_arms(self) -> pd.Series:
        """Each person's condition, by their id, in a blind study whose product assigns them."""
        lists = Exposure.objects.filter(participation__in=self.everyone, position=1)
        if not (self.study.blind and self.study.frozen.arms_posted):
            lists = lists.none()
        return pd.Series(dict(lists.values_list("participation", "condition")), dtype=int)

    @property
    def sizes_tell_arms(self) -> bool:
        """Whether the product has posted its arms so unevenly that each n would name one."""
        return len(self.posted_arms) > 0 and are_uneven(self.posted_arms.value_counts())

    @cached_property
    def attribute_telling_arms(self) -> str | None:
        """A posted attribute that follows the arm, such as the bucket of the product's own test."""
        arms = self.posted_arms.reindex(self.people.index).dropna()
        stored = self.people["attributes"][arms.index]
        for name in self.study.frozen.attributes if len(arms) else []:
            values = pd.Series([person.get(name, "") for person in stored], arms.index)
            cuts = self.study.frozen.cuts.get(name)
            if cuts and not self.study.results_final:
                values = sampling.banded(pd.to_numeric(values, errors="coerce"), cuts)
            if go_together(values, arms):
                return name
        return None

    @cached_property
    def arm_labels(self) -> dict[int, str]:
        """By the condition's id: its name, its code, or one word for all while withheld."""
        conditions = self.blueprint.conditions
        if self.arms_withheld:
            return {condition.pk: WITHHELD for condition in conditions}
        return {condition.pk: self.blueprint.arm_label(condition) for condition in conditions}

    @cached_property
    def questions(self) -> list[Asked]:
        """Those whose answers may be read."""
        asked_in_order = self.blueprint.questions.values()
        return [asked for asked in asked_in_order if asked.code not in self.withheld.questions]

    @cached_property
    def participants(self) -> pd.DataFrame:
        participants = participants_table(self.blueprint, self.people)
        return participants.assign(seconds=np.nan) if self.withheld.times else participants

    def under_pseudonyms(self, table: pd.DataFrame) -> pd.DataFrame:
        """Puts pseudonyms in place of ids, and drops the rows of anyone not among the people.

        It changes `table`, to save a copy. A pseudonym's category code is its row in `people`.
        """
        person = self.people.index.get_indexer(table.pop("participation"))
        pseudonyms = pd.Categorical.from_codes(person, self.people["pseudonym"].astype("str"))
        table.insert(0, "participant", pseudonyms)
        return table[person >= 0]

    def exposure_chunks(self, *extra_fields: str) -> Iterator[pd.DataFrame]:
        """A row per list that a person was given, in the order of pseudonym, position and side.

        In chunks: with their items, all of a large study's lists would fill the memory.
        """
        exposures = Exposure.objects.filter(
            participation__study=self.study, participation__kind=self.kind
        )
        in_order = exposures.order_by("participation__pseudonym", "position", "side")
        fields = ["participation", "position", "side", "condition", *extra_fields]
        outside = [arm.pk for arm in self.blueprint.conditions if arm.algorithm.is_outside]
        for chunk in fetching.chunks(in_order, fields):
            chunk = chunk.rename(columns={"condition": "algorithm"})  # its name in every table
            lists = self.under_pseudonyms(chunk).astype({"position": int, "side": int})
            # Every chunk has all the categories, so they stay categories when they are joined.
            categories = sorted(set(self.arm_labels.values()))
            arms = pd.Categorical(lists["algorithm"].map(self.arm_labels), categories)
            yield lists.assign(algorithm=arms, outside=lists["algorithm"].isin(outside))

    @cached_property
    def exposures(self) -> pd.DataFrame:
        """All the lists, without their items."""
        return pd.concat(self.exposure_chunks("round", "latency"), ignore_index=True)

    def exposures_with_items(self) -> Iterator[pd.DataFrame]:
        """Never while the study is blind: the items would tell the arms apart."""
        assert not self.study.blind
        content = ["items", "explanations", "context", "rows", "own_items"]
        return self.exposure_chunks("round", *content, "shared")

    @cached_property
    def answered(self) -> AnsweredPages:
        stored = Page.objects.filter(participation__study=self.study, participation__kind=self.kind)
        if self.only_steps is not None:
            stored = stored.filter(step__in=self.only_steps)
        page_chunks = []
        answer_chunks = []
        for chunk in fetching.chunks(stored, PAGE_FIELDS):
            answer_chunks.append(pd.DataFrame(chunk.pop("answers").tolist(), chunk.index))
            # Most pages are not shuffled, and None takes less memory than an empty dict each.
            orders = [order or None for order in chunk["order"]]
            page_chunks.append(chunk.assign(order=orders))
        pages = self.under_pseudonyms(pd.concat(page_chunks, ignore_index=True))
        pages = pages.astype({"position": int})
        pages = pages.sort_values(["participant", "position"], kind="stable")
        answers = pd.concat(answer_chunks, ignore_index=True).loc[pages.index]
        return AnsweredPages(pages, answers)

    @property
    def pages(self) -> pd.DataFrame:
        return self.answered.pages
