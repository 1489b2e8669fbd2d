"""A study's state and counts, as `status --json` and the HTTP API give them.

The client shares these, so they need no Django.
"""

from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel, Field


class State(StrEnum):
    DRAFT = "draft"
    OPEN = "open"
    CLOSED = "closed"


class StudySummary(BaseModel):
    slug: str
    title: str
    state: State
    blind: bool
    series: str
    opened_at: datetime | None
    closed_at: datetime | None


class StratumStatus(BaseModel):
    stratum: str
    population: int = Field(description="In the panel, or posted so far.")
    target: int
    invited: int
    started: int
    complete: int


class StudyStatus(StudySummary):
    invited: int = Field(description="With an open link, those who have entered.")
    started: int = Field(description="All who consented, also those who have finished.")
    complete: int = Field(description="Without those who are excluded.")
    excluded: int
    waiting: int = Field(description="Drawn, and still without lists.")
    target: int
    strata: list[StratumStatus]
    sealed: bool = Field(description="It is running, and nobody has looked at its results.")
    problems: list[str] = Field(
        description="What keeps a draft from opening, apart from its files."
    )
    next: str | None = Field(description="The study that repeats it.")
    also_unblinds: list[str] = Field(description="The studies that unblinding it would reach.")
