"""A study's state and counts, for programs. It names no person, and has no figure by arm."""

from datetime import datetime

from pydantic import BaseModel, Field

from surveys.building import checks, unblinding
from surveys.fieldwork import looks, schedule
from surveys.fieldwork.progress import Counts, Fieldwork
from surveys.models import Study


class StudySummary(BaseModel):
    slug: str
    title: str
    state: Study.State
    blind: bool
    series: str
    opened_at: datetime | None
    closed_at: datetime | None

    @classmethod
    def of(cls, study: Study) -> "StudySummary":
        return cls(
            slug=study.slug,
            title=str(study),
            state=Study.State(study.state),
            blind=study.blind,
            series=study.series,
            opened_at=study.opened_at,
            closed_at=study.closed_at,
        )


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


def status_of(study: Study) -> StudyStatus:
    fieldwork = Fieldwork(study)
    everyone = Counts("", fieldwork.total.target)
    for group in fieldwork.groups:  # also those who have no stratum yet
        everyone.add(group)
    strata = [
        StratumStatus(
            stratum=counts.label,
            population=counts.population,
            target=counts.target,
            invited=counts.invited,
            started=counts.started,
            complete=counts.complete,
        )
        for counts in fieldwork.strata
    ]
    problems = checks.problems(fieldwork.blueprint) if study.is_draft else []
    following = schedule.next_of(study)
    return StudyStatus(
        **dict(StudySummary.of(study)),
        invited=everyone.invited,
        started=everyone.started,
        complete=everyone.complete,
        excluded=sum(group.excluded for group in fieldwork.groups),
        waiting=everyone.waiting,
        target=everyone.target,
        strata=strata,
        sealed=looks.is_sealed(study),
        problems=[problem.text for problem in problems],
        next=following.slug if following else None,
        also_unblinds=[other.slug for other in unblinding.also_unblinded(study)],
    )
