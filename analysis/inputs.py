"""What the analysis takes: the tables of answers, and how to weight them. No Django."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

import pandas as pd

from blindtaste.core.errors import Refusal
from blindtaste.core.sources import Source
from blindtaste.core.translation import Message
from blindtaste.core.translation import gettext as _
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


@dataclass(frozen=True)
class Settings:
    strata: str | None = None
    rake: list[str] = field(default_factory=list)
    importance: str | None = None
    primary: str | None = None
    composite: dict[str, float] = field(default_factory=dict)
    algorithms: list[str] = field(default_factory=list)  # so that an arm that nobody rated is still reported
    better: dict[str, str] = field(default_factory=dict)  # "higher" or "lower", by construct
    watched_alpha: float | None = None  # of the boundary, for a study whose results were looked at while it ran
    study: dict[str, Any] = field(default_factory=dict)  # what the report says of the study; no figure depends on it

    def lower_is_better(self, construct: str) -> bool:
        return self.better.get(construct, of_construct(construct)) == LOWER

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2, ensure_ascii=False)

    @classmethod
    def from_json(cls, source: Source) -> Self:
        try:
            given = dict(json.loads(source.text()))
        except (ValueError, TypeError, RecursionError) as error:
            raise Refusal(_("%(file)s cannot be read: %(cause)s.") % {"file": source.name, "cause": error}) from None
        shapes = {
            "rake": (list, str),
            "algorithms": (list, str),
            "composite": (dict, int | float),
            "better": (dict, str),
            "watched_alpha": (float | None, None),
            "study": (dict, object),
        }
        for key, value in given.items():
            outer, inner = shapes.get(key, (str | None, None))
            sound = isinstance(value, outer) and (
                inner is None or all(isinstance(entry, inner) for entry in (value.values() if outer is dict else value))
            )
            if sound and key == "better":
                sound = set(value.values()) <= {HIGHER, LOWER}
            if sound and key == "watched_alpha":
                sound = value is None or 0 < value < 1
            if key not in {known.name for known in fields(cls)} or not sound:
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
    assignments: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=ASSIGNMENT_COLUMNS))
    notes: list[Message] = field(default_factory=list)  # from reading them

    def population_counts(self) -> Mapping[str, Mapping[str, float]]:
        return {
            str(name): dict(zip(rows["category"], rows["count"], strict=True))
            for name, rows in self.population.groupby("variable")
        }
