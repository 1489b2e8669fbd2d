"""From a panel to a sampling frame: the eligible people, their strata and their margins."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from blindtaste.core.file_settings import Decimals
from blindtaste.core.models import Dataset
from blindtaste.core.storage.stored_tables import load_table
from blindtaste.core.tables.table import Table
from panels import sampling
from panels.attributes import SMALLEST_GROUP, Attributes, attributes_for_study
from panels.bands import WITHHELD
from panels.margins import Counts, Margins, adjusted_sizes, read_margins
from panels.models import PanelDetails
from panels.values import are_amounts, in_plain_numerals
from surveys.arms import gaps
from surveys.building import eligibility
from surveys.building.draw_order import STRATUM_COLUMN
from surveys.building.sample_plan import Headcount, SamplePlan
from surveys.design.blueprint import Blueprint
from surveys.models import RankedList, Study

MOST_STRATA = 500
CLEAR_GAIN = 1.5  # times the effective n, above which another design is worth suggesting
# Production arms are uneven if their sizes differ by more than both of these.
MOST_ARM_RATIO = 1.2
MOST_ARM_DEVIATIONS = 3


@dataclass
class Frame:
    """Everyone who could be invited, with what the sample and the weights need to know of them.

    Call `check` before reading the allocation or the margins.
    """

    study: Study
    people: Table
    numeric: list[str]  # the columns that hold numbers
    given_margins: Margins  # from the researcher's population table
    # In a series, with those who rest. Each study must stand for the same people, or a change
    # could come from who was asked last time.
    whole: "Frame | None" = None

    def check(self) -> None:
        """Refuses a frame from which no sample could be drawn or weighted."""
        if not len(self.people) and self.whole and len(self.whole.people):
            raise Refusal(_("Everyone in the panel was asked recently. Shorten the rest."))
        if not len(self.people):
            raise Refusal(_("Nobody in the panel is eligible."))
        if self.importance is not None and not self.importance.any():
            raise Refusal(_("Everyone's importance is 0."))
        if self.allocation_measure is None:
            if self.study.allocation == Study.Allocation.NEYMAN:
                raise Refusal(_("Neyman allocation needs a numeric column as its spread."))
            if self.study.allocation == Study.Allocation.IMPORTANCE:
                raise Refusal(_("Allocation by importance needs an importance column."))
        if self.strata.nunique() > MOST_STRATA:
            text = _("Stratifying on %(names)s gives more than 500 strata.")
            raise Refusal(text % {"names": some(self.study.strata)})
        for name in self.variables:
            values = self.categories[name]
            unknown = (values != "") & ~values.isin(list(self.margins[name]))
            cause = _("“%(value)s” in “%(column)s” is not in the population table.")
            self.people.refuse(unknown, name, cause)

    # What is known of each person.

    @cached_property
    def attributes(self) -> Attributes:
        kept_as_they_are = [*self.study.panel_columns, *self.rake]
        return attributes_for_study(self.people, self.numeric, kept_as_they_are)

    @cached_property
    def rake(self) -> list[str]:
        """By default, whatever the population table counts and the strata do not cover."""
        if self.study.rake:
            return self.study.rake
        return [name for name in self.given_margins.counts if name not in self.study.strata]

    @cached_property
    def variables(self) -> list[str]:
        """The columns to stratify or rake on. A profile question is not among them."""
        names = dict.fromkeys([*self.study.strata, *self.rake])
        return [name for name in names if name in self.people]

    @cached_property
    def cuts(self) -> dict[str, list[float]]:
        """The cut points of the variables that go in bands."""
        if self.whole:
            return self.whole.cuts
        cuts = {}
        for name in self.variables:
            points = self.cut_points(name)
            if points is not None:
                cuts[name] = points
        return cuts

    def cut_points(self, name: str) -> list[float] | None:
        """The researcher's own, else the population table's, else quantiles; None for no bands."""
        bands = self.study.bands.get(name)  # cut points, or a number of bands
        if isinstance(bands, list):
            return bands
        if name in self.numeric:
            if implied := self.given_margins.implied_cuts(name):
                return implied
            if not bands and self.people.frame[name].nunique() > sampling.MOST_UNBANDED_VALUES:
                bands = sampling.DEFAULT_BANDS
        if not bands:
            return None
        values = self.people.numbers(name, required=False)
        return sampling.quantile_cuts(values, bands, by_total=name == self.study.importance)

    @cached_property
    def categories(self) -> pd.DataFrame:
        """Each person's value, or band, of each variable."""
        banded = {
            name: sampling.banded(self.people.numbers(name, required=False), cuts)
            for name, cuts in self.cuts.items()
        }
        return self.people.frame[self.variables].assign(**banded)

    @cached_property
    def strata(self) -> pd.Series:
        """The label of each person's stratum."""
        return sampling.strata_of(self.categories[self.study.strata])

    @cached_property
    def importance(self) -> pd.Series | None:
        if not self.study.importance:
            return None
        return self.people.numbers(self.study.importance, least=0)

    # The sample.

    @cached_property
    def allocation_measure(self) -> pd.Series | None:
        """Each person's number, for the rules of allocation that need one."""
        if self.study.allocation != Study.Allocation.NEYMAN:
            return self.importance
        return self.people.numbers(self.study.spread) if self.study.spread else None

    def allocate(self, total: int) -> pd.Series:
        rule = self.study.allocation
        return sampling.allocation(self.strata, total, rule, self.allocation_measure)

    @cached_property
    def first_wave(self) -> pd.Series:
        """Invitations per stratum."""
        return self.allocate(self.study.sample_size or self.study.target or len(self.people))

    @cached_property
    def targets(self) -> pd.Series:
        """Completions wanted per stratum."""
        return self.allocate(self.study.target) if self.study.target else self.first_wave

    def in_draw_order(self) -> Table:
        """The table that opening stores. See `draw_order`."""
        keys = sampling.random_keys(self.people.frame["user_id"], self.study.seed)
        order = pd.Series(keys, self.strata.index).sort_values(kind="stable").index
        frame = self.people.frame.drop(columns=self.attributes.left_out)
        frame = frame.assign(**self.attributes.columns, **{STRATUM_COLUMN: self.strata})
        return replace(self.people, frame=frame.loc[order])

    def describe(self) -> SamplePlan:
        """The allocation and its worth, before anything is drawn."""
        self.check()
        sizes = self.strata.value_counts()
        effective = sampling.expected_effective_n(self.strata, self.first_wave, self.importance)
        rows = [
            Headcount(sizes[label], invited, self.targets[label], label)
            for label, invited in self.first_wave.items()
        ]
        return SamplePlan(
            rows=rows,
            totals=Headcount(len(self.people), self.first_wave.sum(), self.targets.sum()),
            effective=effective,
            better=self.with_importance_strata(effective),
            notes=self.attributes.notes,
        )

    def with_importance_strata(self, effective: float) -> float | None:
        """The effective n from stratifying and allocating by importance, if it is clearly more."""
        importance = self.importance
        if importance is None:
            return None
        by_importance = Study.Allocation.IMPORTANCE
        if self.study.importance in self.study.strata and self.study.allocation == by_importance:
            return None
        cuts = sampling.quantile_cuts(importance, sampling.DEFAULT_BANDS, by_total=True)
        strata = self.strata + "/" + sampling.banded(importance, cuts)
        counts = sampling.allocation(strata, int(self.first_wave.sum()), by_importance, importance)
        better = sampling.expected_effective_n(strata, counts, importance)
        return better if better > CLEAR_GAIN * effective else None

    # The population.

    @cached_property
    def margins(self) -> Counts:
        """The population table's counts, or the frame's own for a variable that it lacks."""
        if self.whole:
            return self.whole.margins
        margins = self.given_margins.banded(self.cuts)
        for name in self.variables:
            if not margins.get(name):
                margins[name] = sampling.category_counts(self.categories[name])
        return margins

    def stratum_sizes(self) -> dict[str, float]:
        """The frame's counts, scaled to the population table where that has the variable."""
        if self.whole:
            return self.whole.stratum_sizes()
        counted = [name for name in self.study.strata if name in self.given_margins.counts]
        margins = {name: self.margins[name] for name in counted}
        return adjusted_sizes(self.strata, self.categories, margins)


def eligible(blueprint: Blueprint) -> Frame:
    """The frame of a draft with private links."""
    study = blueprint.study
    population = study.dataset("population")
    if study.panel:
        frame = frame_of(study, study.panel.people, population)
    else:
        frame = frame_of_lists(blueprint, population)
    if not study.series:
        frame.people = eligibility.without_recent(study, frame.people)
    if study.arm_column:
        check_production_arms(blueprint, frame.people)
    if study.only_with_lists:
        lacking = gaps.people_lacking_lists(blueprint, frame.people.frame)
        lacks_a_list = frame.people.frame["user_id"].isin(list(lacking))
        frame.people = frame.people.only(~lacks_a_list)
    if study.series:
        return replace(frame, people=eligibility.without_recent(study, frame.people), whole=frame)
    return frame


def frame_of(study: Study, panel: Dataset, population: Dataset | None) -> Frame:
    """The people of a panel who pass the study's filters."""
    people, new_names = load_table(panel).respelled(study.panel_columns)
    require_columns(study, people)
    numeric = [new_names.get(name, name) for name in PanelDetails.of(panel).numeric]
    margins = read_margins(population, [*people.frame.columns, *study.rake])
    people = with_plain_numbers(study, people, numeric, margins)
    people = eligibility.filtered(study, people, numeric)
    return Frame(study, people, numeric, margins)


def with_plain_numbers(study: Study, people: Table, numeric: list[str], margins: Margins) -> Table:
    """Rewrites the columns that are used as numbers, while every row is there to tell 1,234."""
    named = {study.importance, study.spread, *study.bands, *study.filters}
    plain_columns = {}
    for name in numeric:
        if name in named or margins.implied_cuts(name) or are_amounts(people.frame[name]):
            plain_columns[name] = in_plain_numerals(people, name)
    return replace(people.with_columns(plain_columns), decimals=Decimals.TYPED)


def frame_of_lists(blueprint: Blueprint, population: Dataset | None) -> Frame:
    """With no panel, everyone who has a personal list."""
    lists = RankedList.objects.filter(dataset__in=blueprint.list_datasets).exclude(user_id="")
    user_ids = sorted(lists.values_list("user_id", flat=True).distinct())
    people = Table(_("The lists"), pd.DataFrame({"user_id": user_ids}, dtype="str"))
    margins = read_margins(population, list(blueprint.profile))
    require_columns(blueprint.study, people)
    return Frame(blueprint.study, people, numeric=[], given_margins=margins)


def require_columns(study: Study, people: Table) -> None:
    """A name that is used only for raking need not be a column: it may be a profile question."""
    other_uses = Counter(study.panel_columns) - Counter(study.rake)
    for name in other_uses:
        people.require(name)


def check_production_arms(blueprint: Blueprint, people: Table) -> None:
    study = blueprint.study
    arms = people.frame[study.arm_column]
    names = [algorithm.name for algorithm in blueprint.algorithms]
    cause = _("“%(value)s” is not one of the study's algorithms.")
    people.refuse(~arms.isin(names), study.arm_column, cause)
    # Blind results give each arm's n, which would name an arm that is known to be the larger.
    if study.double_blind and are_uneven(arms.value_counts()):
        text = _(
            "Production arms of unequal size give themselves away by their n. Turn off double "
            "blind, or give a panel with equally many from each arm."
        )
        raise Refusal(text)


def are_uneven(sizes: pd.Series) -> bool:
    largest = sizes.max()
    smallest = sizes.min()
    # If a coin shares n people between two arms, their difference has a deviation of √n.
    deviation = (largest + smallest) ** 0.5
    beyond_chance = largest - smallest > MOST_ARM_DEVIATIONS * deviation
    return beyond_chance and largest > MOST_ARM_RATIO * smallest


def impersonal_filters(study: Study) -> dict[str, list[str]]:
    """An opened study's filters, with the values withheld where they pick out people.

    A list of addresses does: it has nearly as many values as there are eligible people.
    """
    eligible_people = study.eligible_people
    filters = {}
    for column, wanted in study.filters.items():
        picks_out_people = eligible_people < SMALLEST_GROUP * len(wanted)
        filters[column] = [WITHHELD] if picks_out_people else wanted
    return filters
