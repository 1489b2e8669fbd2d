"""What the analysis gives. No Django."""

import math
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, JsonValue

from analysis.engine.inputs import Settings
from analysis.stats import comparisons
from blindtaste.core.i18n.translation import Message

SCORE_COLUMNS = [
    "construct",
    "algorithm",
    "n",
    "n_eff",
    "estimate",
    "se",
    "df",
    "low",
    "high",
    "sd",
]
DIFFERENCE_COLUMNS = [
    "construct",
    "a",
    "b",
    "estimate",
    "se",
    "df",
    "low",
    "high",
    "p",
    "p_holm",
    "d",
    "clear",
]


class Summary(BaseModel):
    """What the results say outside their tables."""

    n: int = 0  # people analysed
    excluded: int = 0  # people who completed the study and do not count
    constructs: list[str] = []  # the primary one first
    scales: dict[str, tuple[float, float]] = {}  # each construct's lowest and highest value
    design: str = ""  # "within", "between" or "side-by-side"
    algorithms: list[str] = []  # with factors, the conditions
    has_factors: bool = False

    # The rest is known only once the answers have been weighted and scored.
    n_eff: float | None = None
    design_effect: float | None = None
    variants: dict[str, int] = {}  # the people in each of the sensitivity table's analyses
    correlation: float | None = None  # of one person's scores for different algorithms
    outcome: str | None = None  # the construct that the path model explains by the others
    dropout_p: float | None = None  # of the test that drop-out is the same in every arm
    decided: bool = False  # the decision is reached, even if the blind withholds it

    @property
    def completed(self) -> int:
        return self.n + self.excluded

    @property
    def one_arm(self) -> bool:
        """Then there are scores, and nothing to compare."""
        return len(self.algorithms) == 1

    @property
    def side_by_side(self) -> bool:
        return self.design == "side-by-side"

    @property
    def estimated(self) -> bool:
        """False if nobody has finished, the analysis stopped, or figures by arm are withheld."""
        return self.n_eff is not None


def optional_table() -> pd.DataFrame:
    return field(default_factory=pd.DataFrame, repr=False)


@dataclass
class Results:
    """A table that does not apply is empty. docs/analysis.md lists the tables' columns."""

    scores: pd.DataFrame = field(default_factory=pd.DataFrame)
    differences: pd.DataFrame = field(default_factory=pd.DataFrame)
    settings: Settings = field(default_factory=Settings, repr=False)
    summary: Summary = field(default_factory=Summary, repr=False)
    notes: list[Message] = field(default_factory=list)
    offline_notes: list[Message] = field(default_factory=list, repr=False)
    outcome_notes: list[Message] = field(default_factory=list, repr=False)
    stop: Message | None = None
    # By participant, so never stored.
    weights: pd.Series = field(default_factory=lambda: pd.Series(dtype=float), repr=False)

    questions: pd.DataFrame = optional_table()
    person_questions: pd.DataFrame = optional_table()
    # Tests of several conditions at once.
    omnibus: pd.DataFrame = optional_table()
    effects: pd.DataFrame = optional_table()
    marginal_means: pd.DataFrame = optional_table()
    marginal_differences: pd.DataFrame = optional_table()
    # Against a baseline.
    decision: pd.DataFrame = optional_table()
    decision_gaps: pd.DataFrame = optional_table()
    comments: pd.DataFrame = optional_table()
    # Side by side.
    position_bias: pd.DataFrame = optional_table()
    head_to_head: pd.DataFrame = optional_table()
    ranking_fit: pd.DataFrame = optional_table()
    win_shares: pd.DataFrame = optional_table()
    # The answers as given.
    distributions: pd.DataFrame = optional_table()
    # The weights, and the differences under other choices.
    balance: pd.DataFrame = optional_table()
    arm_balance: pd.DataFrame = optional_table()
    empty_cells: pd.DataFrame = optional_table()
    sensitivity: pd.DataFrame = optional_table()
    # By kind of person.
    subgroup_scores: pd.DataFrame = optional_table()
    subgroup_differences: pd.DataFrame = optional_table()
    subgroup_tests: pd.DataFrame = optional_table()
    # How the questions and the constructs go together.
    reliability: pd.DataFrame = optional_table()
    item_rest: pd.DataFrame = optional_table()
    correlations: pd.DataFrame = optional_table()
    regression: pd.DataFrame = optional_table()
    paths: pd.DataFrame = optional_table()
    # Constructs that are about the person.
    person_constructs: pd.DataFrame = optional_table()
    person_arm_scores: pd.DataFrame = optional_table()
    person_arm_differences: pd.DataFrame = optional_table()
    moderation: pd.DataFrame = optional_table()
    moderated_scores: pd.DataFrame = optional_table()
    # Threats to the verdicts.
    order_effects: pd.DataFrame = optional_table()
    dropout: pd.DataFrame = optional_table()
    # What is scored with the same weights, but is not a construct.
    measure_scores: pd.DataFrame = optional_table()
    measure_differences: pd.DataFrame = optional_table()
    associations: pd.DataFrame = optional_table()
    worst_items: pd.DataFrame = optional_table()
    # From a study's files, not from its participants.
    offline: pd.DataFrame = optional_table()
    curves: pd.DataFrame = optional_table()
    split: pd.DataFrame = optional_table()
    outcomes: pd.DataFrame = optional_table()
    outcome_differences: pd.DataFrame = optional_table()
    outcome_balance: pd.DataFrame = optional_table()

    def winner(self, construct: str) -> str | None:
        """The algorithm that is clearly better than every other, if there is one."""
        differences = self.differences[self.differences["construct"] == construct]
        pairs: Any = differences.to_dict("records")  # the stubs cannot know that columns are text
        return comparisons.winner(pairs, self.settings.lower_is_better(construct))

    @property
    def is_decided(self) -> bool:
        """Whether the decision is reached or, in a study with none, there is a winner."""
        if self.settings.decision or self.settings.study.decides:
            return self.summary.decided
        constructs = self.summary.constructs
        return bool(constructs and self.winner(constructs[0]))

    def tables(self) -> dict[str, pd.DataFrame]:
        """Those that apply, by name."""
        attributes = {known.name: getattr(self, known.name) for known in fields(self)}
        return {
            name: value
            for name, value in attributes.items()
            if isinstance(value, pd.DataFrame) and len(value.columns)
        }

    def to_stored(self) -> JsonValue:
        """For a JSON column."""
        stored = StoredResults(
            version=2,
            tables={name: StoredTable.of(frame) for name, frame in self.tables().items()},
            settings=self.settings,
            summary=self.summary,
            notes=self.notes,
            offline_notes=self.offline_notes,
            outcome_notes=self.outcome_notes,
            stop=self.stop,
        )
        return storable(stored.model_dump())

    @classmethod
    def from_stored(cls, column: JsonValue) -> Self:
        stored = StoredResults.model_validate(column)
        results = cls(
            settings=stored.settings,
            summary=stored.summary,
            notes=stored.notes,
            offline_notes=stored.offline_notes,
            outcome_notes=stored.outcome_notes,
            stop=stored.stop,
        )
        for name, table in stored.tables.items():
            setattr(results, name, table.frame())
        return results


class StoredTable(BaseModel):
    columns: list[str]
    data: list[list[object]]  # row by row, with None for a missing figure

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        return cls.model_validate(frame.to_dict("split", index=False))

    def frame(self) -> pd.DataFrame:
        rows = [[np.nan if cell is None else cell for cell in row] for row in self.data]
        return pd.DataFrame(rows, columns=self.columns)


class StoredResults(BaseModel):
    """Results as the database holds them.

    To change this form, or a table's columns, raise the version and rewrite the stored rows in a
    migration: an anonymised study's results cannot be computed again.
    """

    version: Literal[2]
    tables: dict[str, StoredTable]
    settings: Settings
    summary: Summary
    notes: list[Message]
    offline_notes: list[Message]
    outcome_notes: list[Message]
    stop: Message | None


def storable(value: object) -> JsonValue:
    """JSON has neither NaN nor numpy's numbers."""
    if isinstance(value, dict):
        return {key: storable(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [storable(entry) for entry in value]
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, str | int | None):
        return value
    raise TypeError(f"JSON cannot hold a {type(value).__name__}.")
