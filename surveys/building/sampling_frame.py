"""From a panel to a sample: who is eligible, their strata, the population's margins and the people
to invite.
"""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property

import pandas as pd
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, some
from blindtaste.core.models import Dataset
from blindtaste.core.storage.stored_tables import load_table
from blindtaste.core.tables.table import Table
from panels import sampling
from panels.attributes import SMALLEST_GROUP, Attributes, attributes_for_study
from panels.bands import WITHHELD
from panels.margins import Margins, adjusted_sizes, read_margins
from panels.models import PanelDetails
from surveys.arms import gaps
from surveys.building import checks
from surveys.building.sample_plan import Headcount, SamplePlan
from surveys.design.blueprint import Blueprint
from surveys.design.questions.number import number_range
from surveys.models import Kind, Participation, RankedList, Study

MOST_STRATA = 500


@dataclass
class Frame:
    """Everyone who could be invited, with what the sample and the weights need to know of them."""

    study: Study
    people: Table
    numeric: list[str]
    given_margins: Margins

    @cached_property
    def attributes(self) -> Attributes:
        return attributes_for_study(
            self.people, self.numeric, [*self.study.panel_columns, *self.rake]
        )

    @cached_property
    def rake(self) -> list[str]:
        return self.study.rake or [
            name for name in self.given_margins.counts if name not in self.study.strata
        ]

    @cached_property
    def variables(self) -> list[str]:
        """A raking variable may also be a profile question, of which the panel knows nothing."""
        return [
            name for name in dict.fromkeys([*self.study.strata, *self.rake]) if name in self.people
        ]

    @cached_property
    def cuts(self) -> dict[str, list[float]]:
        cuts = {}
        for name in self.variables:
            rule = self.study.bands.get(name)
            many = (
                name in self.numeric
                and self.people.frame[name].nunique() > sampling.MOST_UNBANDED_VALUES
            )
            if isinstance(rule, list):
                cuts[name] = rule
            elif name in self.numeric and (implied := self.given_margins.implied_cuts(name)):
                cuts[name] = implied
            elif rule or many:
                values = self.people.numbers(name, required=False)
                cuts[name] = sampling.quantile_cuts(
                    values, rule or sampling.DEFAULT_BANDS, name == self.study.importance
                )
        return cuts

    @cached_property
    def categories(self) -> pd.DataFrame:
        banded = {
            name: sampling.banded(self.people.numbers(name, required=False), cuts)
            for name, cuts in self.cuts.items()
        }
        return self.people.frame[self.variables].assign(**banded)

    @cached_property
    def strata(self) -> pd.Series:
        strata = sampling.strata_of(self.categories[self.study.strata])
        if strata.nunique() > MOST_STRATA:
            raise Refusal(
                _("Stratifying on %(names)s gives more than 500 strata.")
                % {"names": some(self.study.strata)}
            )
        return strata

    @cached_property
    def importance(self) -> pd.Series | None:
        return (
            self.people.numbers(self.study.importance, least=0) if self.study.importance else None
        )

    def allocate(self, total: int) -> pd.Series:
        rule, measure = self.study.allocation, self.importance
        if rule == Study.Allocation.NEYMAN:
            if not self.study.spread:
                raise Refusal(_("Neyman allocation needs a numeric column as its spread."))
            measure = self.people.numbers(self.study.spread)
        elif rule == Study.Allocation.IMPORTANCE and measure is None:
            raise Refusal(_("Allocation by importance needs an importance column."))
        return sampling.allocation(self.strata, total, rule, measure)

    @cached_property
    def first_wave(self) -> pd.Series:
        return self.allocate(self.study.sample_size or self.study.target or len(self.people))

    @cached_property
    def targets(self) -> pd.Series:
        return self.allocate(self.study.target) if self.study.target else self.first_wave

    @cached_property
    def margins(self) -> dict[str, dict[str, float]]:
        given = self.given_margins.banded(self.cuts)
        margins = {}
        for name in self.variables:
            values = self.categories[name]
            margins[name] = given.get(name) or sampling.category_counts(values)
            unknown = (values != "") & ~values.isin(list(margins[name]))
            self.people.refuse(
                unknown, name, _("“%(value)s” in “%(column)s” is not in the population table.")
            )
        return given | margins

    def stratum_sizes(self) -> dict[str, float]:
        given = {
            name: self.margins[name]
            for name in self.study.strata
            if name in self.given_margins.counts
        }
        return adjusted_sizes(self.strata, self.categories, given)

    def in_draw_order(self) -> Table:
        keys = pd.Series(
            sampling.random_keys(self.people.frame["user_id"], self.study.seed), self.strata.index
        )
        frame = self.people.frame.drop(columns=self.attributes.left_out)
        frame = frame.assign(**self.attributes.columns, _stratum=self.strata)
        return replace(self.people, frame=frame.loc[keys.sort_values(kind="stable").index])

    def check(self) -> None:
        if not len(self.people):
            raise Refusal(_("Nobody in the panel is eligible."))
        if self.importance is not None and not self.importance.any():
            raise Refusal(_("Everyone's importance is 0."))
        self.first_wave, self.margins  # noqa: B018  (working them out is the check)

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
        """The effective n from stratifying and allocating by importance, if that is
        clearly more.
        """
        if self.importance is None:
            return None
        bands = sampling.banded(
            self.importance, sampling.quantile_cuts(self.importance, sampling.DEFAULT_BANDS, True)
        )
        strata = self.strata + "/" + bands
        counts = sampling.allocation(
            strata, int(self.first_wave.sum()), "importance", self.importance
        )
        better = sampling.expected_effective_n(strata, counts, self.importance)
        changes = (
            self.study.importance not in self.study.strata
            or self.study.allocation != Study.Allocation.IMPORTANCE
        )
        return better if changes and better > 1.5 * effective else None


def named_columns(study: Study) -> list[str]:
    """Those that the panel must have."""
    return list(Counter(study.panel_columns) - Counter(study.rake))


def frame_of(study: Study, panel: Dataset, population: Dataset | None) -> Frame:
    table, spelled = load_table(panel).respelled(study.panel_columns)
    for name in named_columns(study):
        table.require(name)
    numeric = [spelled.get(name, name) for name in PanelDetails.of(panel).numeric]
    for name, wanted in study.filters.items():
        if name in numeric or any(".." in value for value in wanted):
            values = table.numbers(name, required=False)
            table = table.only(sum(values.between(*number_range(value)) for value in wanted) > 0)
        else:
            if unknown := set(wanted) - set(table.frame[name].unique()):
                raise Refusal(
                    _("Nobody in the panel has “%(value)s” as “%(column)s”.")
                    % {"value": some(unknown), "column": name}
                )
            table = table.only(table.frame[name].isin(wanted))
    margins = read_margins(population, [*table.frame.columns, *study.rake])
    return Frame(study, table, numeric, margins)


def impersonal_filters(study: Study) -> dict[str, list[str]]:
    """An opened study's filters, without the values of one that picks out people, such as a list of
    addresses.
    """
    eligible = study.eligible_people
    return {
        name: wanted if eligible >= SMALLEST_GROUP * len(wanted) else [WITHHELD]
        for name, wanted in study.filters.items()
    }


def without_recent(study: Study, people: Table) -> Table:
    """Leaves out who took the named studies or was contacted lately.

    Only the same team's studies count.
    """
    wanted = Q(study__slug__in=study.skip_studies, consented_at__isnull=False)
    if study.rest_days:
        since = timezone.now() - timedelta(days=study.rest_days)
        wanted |= Q(invited_at__gte=since) | Q(mails__sent_at__gte=since)
    studies = checks.related_studies(study)
    rows = Participation.objects.filter(wanted, kind=Kind.REAL, study__in=studies).values_list(
        "user_id", "email", "study__panel"
    )
    # Ids mean the same only within a panel, unless the researcher names the study; addresses always
    # do.
    named = set(Study.objects.filter(slug__in=study.skip_studies).values_list("panel", flat=True))
    ids = {
        user_id for user_id, email, panel in rows if not email or panel in {study.panel_id, *named}
    }
    emails = {email.lower() for _user_id, email, _panel in rows if email}
    return people.only(
        ~people.frame["user_id"].isin(ids) & ~people.optional("email").str.lower().isin(emails)
    )


def require_even_arms(study: Study, sizes: pd.Series) -> None:
    """Blind results give each arm's n, which would name an arm that is known to be the larger."""
    largest, smallest = sizes.max(), sizes.min()
    beyond_chance = largest - smallest > 3 * (largest + smallest) ** 0.5
    if study.double_blind and largest > 1.2 * smallest and beyond_chance:
        raise Refusal(
            _(
                "Production arms of unequal size give themselves away by their n. Turn off double "
                "blind, or give a panel with equally many from each arm."
            )
        )


def eligible(blueprint: Blueprint) -> Frame:
    study, population = blueprint.study, blueprint.study.dataset("population")
    if study.panel:
        frame = frame_of(study, study.panel.people, population)
    else:
        listed = RankedList.objects.filter(dataset__in=blueprint.list_datasets).exclude(user_id="")
        users = pd.DataFrame(
            {"user_id": sorted(listed.values_list("user_id", flat=True).distinct())}, dtype="str"
        )
        margins = read_margins(population, list(blueprint.profile))
        frame = Frame(study, Table(_("The lists"), users), [], margins)
        for name in named_columns(study):
            frame.people.require(name)
    if study.skip_studies or study.rest_days:
        frame.people = without_recent(study, frame.people)
    if study.arm_column:
        unknown = ~frame.people.frame[study.arm_column].isin(
            [algorithm.name for algorithm in blueprint.algorithms]
        )
        frame.people.refuse(
            unknown, study.arm_column, _("“%(value)s” is not one of the study's algorithms.")
        )
        require_even_arms(study, frame.people.frame[study.arm_column].value_counts())
    if study.only_with_lists:
        lacking = gaps.people_lacking_lists(blueprint, frame.people.frame)
        frame.people = frame.people.only(~frame.people.frame["user_id"].isin(list(lacking)))
    return frame


def first_of_each_stratum(ordered: pd.DataFrame, counts: dict[str, int]) -> pd.DataFrame:
    return ordered[
        ordered.groupby("_stratum").cumcount() < ordered["_stratum"].map(counts).fillna(0)
    ]
