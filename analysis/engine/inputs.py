"""What the analysis takes: the tables of answers, and how to weight them. No Django."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

import pandas as pd
from pydantic import (
    ConfigDict,
    Field,
    StrictFloat,
    StrictInt,
    TypeAdapter,
    ValidationError,
    with_config,
)

from analysis.engine.facts import Facts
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
CONDITION_COLUMNS = ["condition", "factor", "level"]
QUESTION_COLUMNS = ["question", "construct", "reversed", "min", "max", "text", "labels"]
PERSON_QUESTION_COLUMNS = [*QUESTION_COLUMNS, "place"]
PERSON_RESPONSE_COLUMNS = ["participant", "question", "value"]
COMMENT_COLUMNS = ["participant", "algorithm", "question", "value"]

Alpha = Annotated[StrictFloat, Field(gt=0, lt=1)]
Direction = Annotated[str, Field(pattern=f"^({HIGHER}|{LOWER})$")]


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Decision:
    """Every other algorithm is a candidate to replace the baseline."""

    baseline: str
    margin: float  # the points that a candidate may lose
    guardrails: list[str] = field(default_factory=list)  # constructs that must be no worse too


def decision_from(
    baseline: str | None, margin: float | None, guardrails: list[str]
) -> Decision | None:
    """None if none of it is given."""
    if baseline is not None and margin is not None:
        return Decision(baseline, margin, guardrails)
    if baseline is not None or margin is not None or guardrails:
        raise Refusal(_("A decision needs a baseline and a margin."))
    return None


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Settings:
    """How to score the answers. An export holds them as analysis.json."""

    # Columns of the participants' table to weight by.
    strata: str | None = None
    rake: list[str] = field(default_factory=list)
    importance: str | None = None

    primary: str | None = None
    # Each construct's weight. A whole number stays one, and so is written back as it was given.
    composite: dict[str, StrictInt | StrictFloat] = field(default_factory=dict)
    # Listed so that an arm that nobody rated is still reported.
    algorithms: list[str] = field(default_factory=list)
    # Where only some factors vary between people: each person's conditions are from one of these.
    groups: list[list[str]] = field(default_factory=list)
    better: dict[str, Direction] = field(default_factory=dict)  # by construct
    # That of the boundary, for a study whose results were looked at while it ran.
    watched_alpha: Alpha | None = None
    model: dict[str, list[str]] = field(default_factory=dict)  # see `surveys.path_model`
    decision: Decision | None = None
    subgroups: list[str] = field(default_factory=list)  # columns; by default those weighted by
    study: Facts = field(default_factory=Facts)

    @property
    def weighted(self) -> bool:
        return bool(self.strata or self.rake or self.importance)

    def lower_is_better(self, construct: str) -> bool:
        return self.better.get(construct, of_construct(construct)) == LOWER

    @property
    def variable_names(self) -> dict[str, str]:
        """What readers call the one column, `stratum`, that holds all of a study's strata."""
        if not self.study.strata:
            return {}
        return {"stratum": " / ".join(self.study.strata)}

    def to_json(self) -> str:
        return json.dumps(SCHEMA.dump_python(self), indent=2, ensure_ascii=False)

    @staticmethod
    def from_json(source: Source) -> "Settings":
        try:
            entries = dict(json.loads(source.text()))
        except (ValueError, TypeError, RecursionError) as error:
            text = _("%(file)s cannot be read: %(cause)s.")
            raise Refusal(text % {"file": source.name, "cause": error}) from None
        # One at a time, so that the refusal names the first faulty key in the file.
        for key, value in entries.items():
            try:
                SCHEMA.validate_python({key: value})
            except ValidationError as error:
                text = _("%(file)s: “%(key)s” is not a setting, or has the wrong form.")
                raise Refusal(text % {"file": source.name, "key": faulty_key(error)}) from None
        return SCHEMA.validate_python(entries)


SCHEMA = TypeAdapter(Settings)


def faulty_key(error: ValidationError) -> str:
    """The setting's name, and for one of the study's many facts that fact's too."""
    place = error.errors()[0]["loc"]
    depth = 2 if place[0] == "study" else 1
    return ".".join(map(str, place[:depth]))


def no_rows(columns: list[str]) -> pd.DataFrame:
    """The default of an optional table."""
    return field(default_factory=lambda: pd.DataFrame(columns=columns))


@dataclass(frozen=True)
class Tables:
    """Checked, and with every id as text. Attributes are text too, with "" for no value."""

    responses: pd.DataFrame
    questions: pd.DataFrame
    participants: pd.DataFrame
    population: pd.DataFrame
    # Anything else that can be averaged per person and algorithm; with no algorithm, over everyone.
    measures: pd.DataFrame = no_rows(MEASURE_COLUMNS)
    assignments: pd.DataFrame = no_rows(ASSIGNMENT_COLUMNS)
    conditions: pd.DataFrame = no_rows(CONDITION_COLUMNS)
    # Of the constructs that are about the person, and not about a list.
    person_questions: pd.DataFrame = no_rows(PERSON_QUESTION_COLUMNS)
    person_responses: pd.DataFrame = no_rows(PERSON_RESPONSE_COLUMNS)
    comments: pd.DataFrame = no_rows(COMMENT_COLUMNS)  # free text, which only a decision shows
    notes: list[Message] = field(default_factory=list)  # from reading them

    def population_counts(self) -> Mapping[str, Mapping[str, float]]:
        """By variable, then by category."""
        return {
            str(variable): dict(zip(margin["category"], margin["count"], strict=True))
            for variable, margin in self.population.groupby("variable")
        }
