"""What every part of the analysis starts from: who counts, their weights and their scores."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.engine import conditions, tabulate
from analysis.engine.inputs import Settings, Tables
from analysis.engine.results import Results, Summary
from analysis.stats import designs
from analysis.stats.margins import Stop
from analysis.stats.scored import Scored
from analysis.stats.scoring import Ratings, codes, ratings_from
from analysis.stats.side_by_side import Strengths
from analysis.stats.weighting import Weights, weigh, weigh_each_arm
from blindtaste.core.i18n.translation import gettext_noop

NO_ARM = -1
COMPLETE = "complete"  # in the participants' column `status`


@dataclass
class Analysis:
    """Each attribute is worked out when it is first needed.

    `wanted`, `included` and those called `everyones_...` cover all participants. The rest cover
    only the people who count.
    """

    tables: Tables
    settings: Settings
    wanted: np.ndarray  # a flag per participant

    @cached_property
    def algorithms(self) -> list[str]:
        """Those in the answers, and those that the settings list."""
        return sorted({*self.settings.algorithms, *conditions.rated_in(self.tables.responses)})

    @cached_property
    def has_factors(self) -> bool:
        return conditions.has_factors(self.tables, self.settings)

    @cached_property
    def levels(self) -> pd.DataFrame:
        """A row per algorithm, and a column per factor if there are some and they are known."""
        levels = conditions.levels_of(self.tables, self.algorithms)
        return levels if self.has_factors else levels[[]]

    @cached_property
    def everyones_ratings(self) -> Ratings:
        """The primary construct comes first."""
        questions = self.tables.questions
        is_secondary = (questions["construct"] != self.settings.primary).to_numpy()
        primary_first = np.argsort(is_secondary, kind="stable")
        return ratings_from(
            self.tables.responses,
            questions.iloc[primary_first],
            self.tables.participants["participant"],
            self.algorithms,
            self.settings.composite,
            conditions.groups_of(self.tables, self.settings, self.algorithms),
        )

    @cached_property
    def everyones_lists(self) -> tuple[np.ndarray, np.ndarray]:
        """The person and the algorithm of every list that a table names."""
        ratings = self.everyones_ratings
        participants = self.tables.participants["participant"]
        people_by_table = [ratings.person]
        arms_by_table = [ratings.arm]
        # These tell the arm of people who answered no graded question.
        for table in (self.tables.assignments, self.tables.measures):
            people_by_table.append(codes(table["participant"], participants))
            arms_by_table.append(codes(table["algorithm"], self.algorithms))
        person = np.concatenate(people_by_table)
        arm = np.concatenate(arms_by_table)
        known = (person >= 0) & (arm >= 0)
        return person[known], arm[known]

    @cached_property
    def in_groups(self) -> bool:
        """Whether people are split into groups of conditions, and see several of their own."""
        ratings = self.everyones_ratings
        if len(ratings.groups) < 2:
            return False
        return ratings.paired or one_each(*self.everyones_lists, ratings.people) is None

    @cached_property
    def everyones_arm(self) -> np.ndarray | None:
        """Between subjects, each participant's algorithm, or NO_ARM if no table tells.

        Where they are `in_groups`, it is their group. Otherwise it is None.
        """
        ratings = self.everyones_ratings
        if (ratings.paired or ratings.within) and not self.in_groups:
            return None
        person, arm = self.everyones_lists
        return one_each(person, ratings.group[arm] if self.in_groups else arm, ratings.people)

    @cached_property
    def samples(self) -> np.ndarray:
        """A number per algorithm. Those with different numbers were rated by different people."""
        if self.everyones_arm is None or self.in_groups:
            return self.everyones_ratings.group
        return np.arange(len(self.algorithms))

    @property
    def arm_names(self) -> list[str]:
        """For the numbers in `arm`."""
        groups = self.everyones_ratings.groups
        return [", ".join(names) for names in groups] if self.in_groups else self.algorithms

    @cached_property
    def included(self) -> np.ndarray:
        """A flag on each participant who counts."""
        if self.everyones_arm is None:
            return self.wanted
        # Someone in no arm is a non-respondent, and must not take a share of the weights.
        return self.wanted & (self.everyones_arm != NO_ARM)

    @cached_property
    def people(self) -> pd.DataFrame:
        return self.tables.participants[self.included].reset_index(drop=True)

    @cached_property
    def arm(self) -> np.ndarray | None:
        return None if self.everyones_arm is None else self.everyones_arm[self.included]

    @cached_property
    def ratings(self) -> Ratings:
        return self.everyones_ratings.of_people(self.included)

    @cached_property
    def weights(self) -> Weights:
        """Raises Stop if the people cannot be weighted as the settings ask."""
        importance = None
        if self.settings.importance:
            importance = self.people[self.settings.importance].astype(float).to_numpy()
            if not importance.any():
                raise Stop(gettext_noop("Every respondent's importance is 0."))
        population = self.tables.population_counts()
        strata = self.settings.strata
        rake = self.settings.rake
        if self.arm is None:
            return weigh(self.people, population, strata, rake, importance)
        return weigh_each_arm(self.people, population, strata, rake, importance, self.arm)

    @cached_property
    def scored(self) -> dict[str, Scored]:
        """By construct."""
        return designs.score_constructs(self.ratings, self.weights)

    @property
    def strengths(self) -> dict[str, Strengths]:
        """By construct; empty unless side by side."""
        return {
            construct: scored
            for construct, scored in self.scored.items()
            if isinstance(scored, Strengths)
        }

    def reweighted(self, settings: Settings) -> "Analysis":
        """The same people, under settings that differ only in the weighting."""
        variant = self._variant(settings, self.included)
        variant.ratings = self.ratings
        return variant

    def of_people(self, wanted: np.ndarray) -> "Analysis":
        """The same settings, for other people."""
        return self._variant(self.settings, wanted)

    def _variant(self, settings: Settings, wanted: np.ndarray) -> "Analysis":
        """It is handed what depends on neither the people nor the weights, which is slow work."""
        variant = Analysis(self.tables, settings, wanted)
        variant.algorithms = self.algorithms
        variant.everyones_ratings = self.everyones_ratings
        variant.everyones_arm = self.everyones_arm
        return variant


def one_each(person: np.ndarray, arm: np.ndarray, people: int) -> np.ndarray | None:
    """Each person's arm, or NO_ARM. None if somebody has two, or nobody has any."""
    own_arm = np.full(people, NO_ARM)
    own_arm[person] = arm
    return own_arm if len(person) and (own_arm[person] == arm).all() else None


def start(tables: Tables, settings: Settings) -> Analysis:
    return Analysis(tables, settings, tables.participants["included"].to_numpy(bool))


def design_of(ratings: Ratings) -> str:
    if ratings.paired:
        return "side-by-side"
    return "within" if ratings.within else "between"


def summary_of(analysis: Analysis, algorithms: list[str]) -> Summary:
    """As much of the summary as is known before any weighting."""
    ratings = analysis.everyones_ratings
    participants = analysis.tables.participants
    constructs = list(ratings.scores)
    excluded = ~analysis.included
    if "status" in participants:
        excluded &= (participants["status"] == COMPLETE).to_numpy()
    return Summary(
        n=len(analysis.people),
        excluded=int(excluded.sum()),
        constructs=constructs,
        scales={construct: ratings.scale(construct) for construct in constructs},
        design=design_of(ratings),
        algorithms=algorithms,
        has_factors=analysis.has_factors,
    )


def blank_results(analysis: Analysis, algorithms: list[str]) -> Results:
    """Every row that a reader expects, with no figures in it."""
    summary = summary_of(analysis, algorithms)
    return Results(
        scores=tabulate.blank_scores(summary.constructs, algorithms),
        differences=tabulate.blank_differences(summary.constructs, algorithms),
        settings=analysis.settings,
        summary=summary,
        notes=list(analysis.tables.notes),
        questions=analysis.tables.questions,
    )
