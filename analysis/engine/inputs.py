"""What the analysis takes: the tables of answers, and how to weight them. No Django."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import pandas as pd

from blindtaste.core.errors import Refusal
from blindtaste.core.i18n.translation import Message
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.sources import Source
from surveys.directions import HIGHER, LOWER, of_construct

# Columns of the participants' table that are bookkeeping, not something to split people by.
BOOKKEEPING = [
    "participant",
    "included",
    "status",
    "weight",
    "flags",
    "exclusion",
    "consent_version",
    "consented_on",
    "seconds",
]
MEASURE_COLUMNS = ["participant", "algorithm", "position", "measure", "kind", "value"]
ASSIGNMENT_COLUMNS = ["participant", "position", "algorithm", "reached"]


def is_name(value: Any) -> bool:
    return isinstance(value, str | None)


def is_names(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(entry, str) for entry in value)


def mapping_of(is_sound: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, dict) and all(map(is_sound, value.values()))


# What each key of analysis.json may hold.
SOUND: dict[str, Callable[[Any], bool]] = {
    "strata": is_name,
    "rake": is_names,
    "importance": is_name,
    "primary": is_name,
    "composite": mapping_of(lambda weight: isinstance(weight, int | float)),
    "algorithms": is_names,
    "better": mapping_of(lambda direction: direction in (HIGHER, LOWER)),
    "watched_alpha": lambda alpha: alpha is None or (isinstance(alpha, float) and 0 < alpha < 1),
    "study": lambda facts: isinstance(facts, dict),
}


@dataclass(frozen=True)
class Settings:
    strata: str | None = None
    rake: list[str] = field(default_factory=list)
    importance: str | None = None
    primary: str | None = None
    composite: dict[str, float] = field(default_factory=dict)
    algorithms: list[str] = field(
        default_factory=list
    )  # so that an arm that nobody rated is still reported
    better: dict[str, str] = field(default_factory=dict)  # "higher" or "lower", by construct
    watched_alpha: float | None = (
        None  # of the boundary, for a study whose results were looked at while it ran
    )
    study: dict[str, Any] = field(
        default_factory=dict
    )  # what the report says of the study; no figure depends on it

    def lower_is_better(self, construct: str) -> bool:
        return self.better.get(construct, of_construct(construct)) == LOWER

    @property
    def variable_names(self) -> dict[str, str]:
        """For readers: a study's tables hold all that it stratified on in the one
        column `stratum`.
        """
        return {"stratum": " / ".join(self.study["strata"])} if self.study.get("strata") else {}

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2, ensure_ascii=False)

    @classmethod
    def from_json(cls, source: Source) -> Self:
        try:
            given = dict(json.loads(source.text()))
        except (ValueError, TypeError, RecursionError) as error:
            raise Refusal(
                _("%(file)s cannot be read: %(cause)s.") % {"file": source.name, "cause": error}
            ) from None
        for key, value in given.items():
            if key not in SOUND or not SOUND[key](value):
                raise Refusal(
                    _("%(file)s: “%(key)s” is not a setting, or has the wrong form.")
                    % {"file": source.name, "key": key}
                )
        return cls(**given)


@dataclass(frozen=True)
class Tables:
    """Checked, and with every id as text. Attributes are text too, with "" for no value."""

    responses: pd.DataFrame
    questions: pd.DataFrame
    participants: pd.DataFrame
    population: pd.DataFrame
    # Anything else that can be averaged per person and algorithm; with no algorithm, over everyone.
    measures: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=MEASURE_COLUMNS))
    assignments: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=ASSIGNMENT_COLUMNS)
    )
    notes: list[Message] = field(default_factory=list)  # from reading them

    def population_counts(self) -> Mapping[str, Mapping[str, float]]:
        return {
            str(name): dict(zip(rows["category"], rows["count"], strict=True))
            for name, rows in self.population.groupby("variable")
        }
