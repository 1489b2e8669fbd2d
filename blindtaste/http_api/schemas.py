"""What the API answers with. The client shares these, so they need no Django."""

from datetime import datetime
from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from surveys.status_schemas import StudyStatus

MOST_ROWS = 10_000  # on one page
MOST_WAVES = 10_000

Row = TypeVar("Row")


class FieldError(BaseModel):
    field: str = Field(description="Such as lists.als or attributes.age.")
    message: str


class Error(BaseModel):
    detail: str
    errors: list[FieldError] = []


class Page(BaseModel, Generic[Row]):
    items: list[Row]
    count: int = Field(description="On all pages together.")


class JobStatus(BaseModel):
    id: int
    state: str = Field(description="queued, running, done or failed")
    progress: float = Field(description="From 0 to 1.")
    error: str = Field(description="Why it failed.")
    study: str | None = Field(default=None, description="The slug of the study that it made.")
    notes: list[str] = Field(default=[], description="How the files were read.")
    warnings: list[str] = []


class Waiting(BaseModel):
    detail: str


class Closing(StudyStatus):
    warnings: list[str] = Field(description="What closing it at this moment has cost.")


class Arm(BaseModel):
    code: str
    name: str


class Unblinding(StudyStatus):
    arms: list[Arm]


class Invitation(BaseModel):
    study: str
    link: str | None = Field(description="Null for somebody who is not to be asked.")
    status: str = Field(
        description="With a link, how far they are: invited, started, complete and so on. "
        "With none, why: not-sampled, resting or withdrew-earlier."
    )
    ignored: list[str] = Field(description="Attributes that the study does not name, or keep.")


class Link(BaseModel):
    user_id: str
    email: str
    link: str
    status: str


class Wave(BaseModel):
    model_config = ConfigDict(extra="forbid")

    wave: int = Field(ge=1, le=MOST_WAVES, description="Its number. Each is drawn only once.")
    counts: dict[str, NonNegativeInt] = Field(description="How many to draw, by stratum.")
    warnings: list[str] = Field(default=[], description="What drawing it would cost.")


class Mailed(BaseModel):
    queued: int


class TableList(BaseModel):
    export: int = Field(description="Give it with each table, to have them all from one moment.")
    exported_at: datetime
    tables: list[str]


class LogLine(BaseModel):
    at: datetime
    user: str | None
    action: str
    detail: str
