"""What the analysis gives. No Django."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

import numpy as np
import pandas as pd

from analysis.engine.inputs import Settings
from analysis.stats import comparisons
from blindtaste.core.i18n.translation import Message

SCORE_COLUMNS = ["construct", "algorithm", "n", "n_eff", "estimate", "se", "df", "low", "high"]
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
NOTE_LISTS = ["notes", "offline_notes", "outcome_notes"]


def table() -> Any:
    return field(default_factory=pd.DataFrame, repr=False)


@dataclass
class Results:
    """Every table is a DataFrame; docs/analysis.md lists their columns.

    One that does not apply is empty.
    """

    scores: pd.DataFrame = field(default_factory=pd.DataFrame)
    differences: pd.DataFrame = field(default_factory=pd.DataFrame)
    settings: Settings = field(default_factory=Settings, repr=False)
    summary: dict[str, Any] = field(default_factory=dict, repr=False)
    notes: list[Message] = field(default_factory=list)
    offline_notes: list[Message] = field(default_factory=list, repr=False)
    outcome_notes: list[Message] = field(default_factory=list, repr=False)
    stop: Message | None = None
    weights: pd.Series = field(
        default_factory=lambda: pd.Series(dtype=float), repr=False
    )  # by participant; never stored

    questions: pd.DataFrame = table()
    position_bias: pd.DataFrame = table()
    head_to_head: pd.DataFrame = table()
    ranking_fit: pd.DataFrame = table()
    win_shares: pd.DataFrame = table()
    distributions: pd.DataFrame = table()
    balance: pd.DataFrame = table()
    arm_balance: pd.DataFrame = table()
    empty_cells: pd.DataFrame = table()
    sensitivity: pd.DataFrame = table()
    subgroup_scores: pd.DataFrame = table()
    subgroup_differences: pd.DataFrame = table()
    subgroup_tests: pd.DataFrame = table()
    reliability: pd.DataFrame = table()
    item_rest: pd.DataFrame = table()
    correlations: pd.DataFrame = table()
    regression: pd.DataFrame = table()
    gap_parts: pd.DataFrame = table()
    order_effects: pd.DataFrame = table()
    dropout: pd.DataFrame = table()
    measure_scores: pd.DataFrame = table()
    measure_differences: pd.DataFrame = table()
    associations: pd.DataFrame = table()
    worst_items: pd.DataFrame = table()
    offline: pd.DataFrame = table()
    curves: pd.DataFrame = table()
    split: pd.DataFrame = table()
    outcomes: pd.DataFrame = table()
    outcome_differences: pd.DataFrame = table()
    outcome_balance: pd.DataFrame = table()

    def winner(self, construct: str) -> str | None:
        """The algorithm that is clearly better than every other, if there is one."""
        pairs: Any = self.differences[self.differences["construct"] == construct].to_dict("records")
        return comparisons.winner(pairs, self.settings.lower_is_better(construct))

    def tables(self) -> dict[str, pd.DataFrame]:
        found = {known.name: getattr(self, known.name) for known in fields(self)}
        return {
            name: frame
            for name, frame in found.items()
            if isinstance(frame, pd.DataFrame) and frame.shape[1]
        }

    def to_stored(self) -> dict[str, Any]:
        return {
            "tables": {
                name: storable(frame.to_dict("split", index=False))
                for name, frame in self.tables().items()
            },
            "settings": asdict(self.settings),
            "summary": storable(self.summary),
            **{
                name: [storable(asdict(note)) for note in getattr(self, name)]
                for name in NOTE_LISTS
            },
            "stop": self.stop and asdict(self.stop),
        }

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        return cls(
            **{
                name: pd.DataFrame(
                    [[np.nan if cell is None else cell for cell in row] for row in frame["data"]],
                    columns=frame["columns"],
                )
                for name, frame in stored["tables"].items()
            },
            settings=Settings(**stored["settings"]),
            summary=stored["summary"],
            **{name: [Message(**note) for note in stored[name]] for name in NOTE_LISTS},
            stop=stored["stop"] and Message(**stored["stop"]),
        )


def storable(value: Any) -> Any:
    """JSON has neither NaN nor numpy's numbers."""
    if isinstance(value, dict):
        return {key: storable(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [storable(entry) for entry in value]
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not np.isfinite(value) else value
