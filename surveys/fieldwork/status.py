"""A study's state and counts, for programs. It names no person, and has no figure by arm."""

from surveys.building import checks, unblinding
from surveys.fieldwork import asking, looks
from surveys.fieldwork.progress import Counts, Fieldwork
from surveys.models import Study
from surveys.status_schemas import State, StratumStatus, StudyStatus, StudySummary
from surveys.taking import closing


def summary_of(study: Study) -> StudySummary:
    return StudySummary(
        slug=study.slug,
        title=str(study),
        state=State(study.state),
        blind=study.blind,
        series=study.series,
        opened_at=study.opened_at,
        closed_at=study.closed_at,
    )


def status_of(study: Study) -> StudyStatus:
    closing.close_if_due(study)  # with no server running, a date can pass unnoticed
    study.refresh_from_db()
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
    following = study.next_study()
    return StudyStatus(
        **dict(summary_of(study)),
        invited=everyone.invited,
        started=everyone.started,
        complete=everyone.complete,
        excluded=sum(group.excluded for group in fieldwork.groups),
        waiting=everyone.waiting,
        target=everyone.target,
        strata=strata,
        sealed=looks.is_sealed(study),
        problems=[*(problem.text for problem in problems), *asking.idle_rates(study)],
        next=following.slug if following else None,
        also_unblinds=[other.slug for other in unblinding.also_unblinded(study)],
    )
