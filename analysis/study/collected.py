"""A study's people, the lists that they were given, and the pages that they answered."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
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
from surveys.models.answers import CHOSEN_CODE, PREFERENCES_CODE

FEWEST_PEOPLE_PER_ARM = 5
LISTS_PER_CHUNK = 100_000
LEFT = 0  # also the side of a list that is shown alone
RIGHT = 1
# Together these columns name one list that one person was given.
EXPOSURE_KEYS = ["participant", "position", "side"]
CONTENT_FIELDS = ["items", "explanations", "context", "rows", "own_items", "shared"]
PAGE_FIELDS = ["pk", "participation", "step", "position", "seconds", "order", "actions", "answers"]


class AnsweredPages(NamedTuple):
    """Two tables with the same index: a row per page, by participant and position."""

    pages: pd.DataFrame  # participant, step, position, seconds, order, actions
    answers: pd.DataFrame  # a column per question's code, with the values as they are stored


def in_chunks(lists: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Always at least one. With a row per item, all the lists would fill the memory."""
    for start in range(0, max(len(lists), 1), LISTS_PER_CHUNK):
        yield lists.iloc[start : start + LISTS_PER_CHUNK]


def is_plain_number(asked: Asked) -> bool:
    return bool(asked.construct or asked.person_construct) and not asked.question.dont_know


class Collected:
    """What a study has collected, under pseudonyms and the arms' labels. Previews never get in.

    It reads as it is asked, so use it inside `run.steady`.
    """

    def __init__(
        self, study: Study, only_steps: Sequence[str] | None = None, for_export: bool = False
    ) -> None:
        self.for_export = for_export  # which needs the lists twice, and so reads them whole
        self.study = study
        self.only_steps = only_steps  # whose pages are read
        self.blueprint = Blueprint(study)
        self.withheld = Withheld(self.blueprint)
        self.kind = Kind.counted_in(study)
        self.everyone: QuerySet[Participation] = study.participations.filter(kind=self.kind)
        # An index has these by itself. `under_pseudonyms` drops the previews among them.
        self.ids_in_study = study.participations.values("pk")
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

    @cached_property
    def pseudonyms(self) -> pd.CategoricalDtype:
        return pd.CategoricalDtype(self.people["pseudonym"].astype("str"))

    def under_pseudonyms(self, table: pd.DataFrame) -> pd.DataFrame:
        """Puts pseudonyms in place of ids, and drops the rows of anyone not among the people.

        It changes `table`, to save a copy. A pseudonym's category code is its row in `people`.
        """
        person = self.people.index.get_indexer(table.pop("participation"))
        pseudonyms = pd.Categorical.from_codes(person, dtype=self.pseudonyms)
        table.insert(0, "participant", pseudonyms)
        return table if (person >= 0).all() else table[person >= 0]

    def lists(self, *extra_fields: str) -> pd.DataFrame:
        """A row per list that a person was given, in the order of pseudonym, position and side.

        JSON stays text: as objects, all of a large study's items would fill the memory.
        """
        blueprint = self.blueprint
        exposures = Exposure.objects.filter(participation__in=self.ids_in_study).order_by()
        fields = ["participation", "position", "side", "condition", *extra_fields]
        lists = self.under_pseudonyms(fetching.whole(exposures, fields, as_text=extra_fields))
        lists = lists.astype({"position": int, "side": int})
        order = np.lexsort([lists["side"], lists["position"], lists["participant"].cat.codes])
        lists = lists.take(order).reset_index(drop=True)
        lists = lists.rename(columns={"condition": "algorithm"})  # its name in every table
        outside = [arm.pk for arm in blueprint.conditions if arm.algorithm.is_outside]
        labels = sorted(set(self.arm_labels.values()))
        codes = {pk: labels.index(label) for pk, label in self.arm_labels.items()}
        arms = pd.Categorical.from_codes(lists["algorithm"].map(codes).astype(int), labels)
        return lists.assign(algorithm=arms, outside=lists["algorithm"].isin(outside))

    @cached_property
    def whole_lists(self) -> pd.DataFrame:
        """Never while the study is blind: the items would tell the arms apart."""
        assert not self.study.blind
        return self.lists("round", "latency", *CONTENT_FIELDS)

    @cached_property
    def exposures(self) -> pd.DataFrame:
        """All the lists, without their items."""
        if self.for_export and not self.study.blind:
            return self.whole_lists.drop(columns=CONTENT_FIELDS)
        return self.lists("round", "latency")

    def exposures_with_items(self) -> Iterator[pd.DataFrame]:
        return in_chunks(self.whole_lists.drop(columns="latency"))

    @cached_property
    def answered(self) -> AnsweredPages:
        stored = Page.objects.filter(participation__in=self.ids_in_study)
        if self.only_steps is not None:
            stored = stored.filter(step__in=self.only_steps)
        pages = self.under_pseudonyms(fetching.whole(stored, PAGE_FIELDS, as_text=["answers"]))
        pages = pages.astype({"position": int})
        pages = pages.take(
            np.lexsort([pages["pk"], pages["position"], pages["participant"].cat.codes])
        )
        return AnsweredPages(
            pages.drop(columns=["pk", "answers"]), self.as_columns(pages["answers"])
        )

    def as_columns(self, answers: pd.Series) -> pd.DataFrame:
        """Most answers are points on a scale, which pyarrow reads ten times as fast as Python."""
        blueprint = self.blueprint
        plain = [code for code, asked in blueprint.questions.items() if is_plain_number(asked)]
        numbers = fetching.parsed(answers, pa.struct(dict.fromkeys(plain, pa.float64())))
        columns = {code: numbers.field(code).to_numpy(zero_copy_only=False) for code in plain}
        others = [code for code in blueprint.questions if code not in columns]
        others += [CHOSEN_CODE] if blueprint.has_choosing else []
        others += [PREFERENCES_CODE] if blueprint.preferences else []
        pages = fetching.decoded(answers).tolist() if others else []
        for code in others:
            columns[code] = np.fromiter((page.get(code) for page in pages), object, len(pages))
        return pd.DataFrame(columns, answers.index)

    @property
    def pages(self) -> pd.DataFrame:
        return self.answered.pages
