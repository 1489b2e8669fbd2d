"""What opening would refuse, found by reading the panel and the lists.

A job does it once for each state of a draft.
"""

from django.db.models import QuerySet
from django.utils.translation import get_language

from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job
from surveys.building import lifecycle
from surveys.building.checks import Problem
from surveys.design.blueprint import Blueprint
from surveys.models import JobName, Study

ROWS_READ_AT_ONCE = 100_000


def is_small(blueprint: Blueprint) -> bool:
    """Whether its files can be read while a page waits."""
    study = blueprint.study
    datasets = [*blueprint.list_datasets, *study.datasets.filter(kind="catalogue")]
    return (
        sum(dataset.rows for dataset in datasets) + (study.panel.people.rows if study.panel else 0)
        < ROWS_READ_AT_ONCE
    )


def problems_in_files(blueprint: Blueprint) -> list[Problem]:
    """For a draft that `checks.problems` passes."""
    try:
        frame, people = lifecycle.first_people(blueprint)
        lifecycle.weighting_facts(blueprint, frame)
    except Refusal as refusal:
        return [Problem("sample", str(refusal))]
    try:
        lifecycle.require_lists(blueprint, people)
    except Refusal as refusal:
        return [Problem("lists", str(refusal))]
    return []


def findings(study_id: int) -> dict[str, list[list[str]]]:
    """The result of the job that checks a draft."""
    drafts = Study.objects.filter(pk=study_id, state=Study.State.DRAFT)
    problems = [problem for study in drafts for problem in problems_in_files(Blueprint(study))]
    return {"problems": [[problem.section, problem.text] for problem in problems]}


def checks_of(study: Study) -> QuerySet[Job]:
    return Job.objects.filter(name=JobName.CHECK_DRAFT, scope=study.scope)


def forget_findings(study: Study) -> None:
    """What a check or a refused job found can name people."""
    checks_of(study).delete()
    Job.objects.filter(scope=study.scope, state=Job.State.FAILED).delete()


def known_problems(blueprint: Blueprint) -> list[Problem] | None:
    """None while the check is running."""
    study = blueprint.study
    inputs = f"{lifecycle.inputs_of(study)}/{get_language()}"
    job = checks_of(study).filter(arguments__inputs=inputs).last()
    if job is None:
        checks_of(study).exclude(state=Job.State.RUNNING).delete()
        job = ledger.enqueue(
            JobName.CHECK_DRAFT,
            study.scope,
            inline=is_small(blueprint),
            study_id=study.pk,
            inputs=inputs,
        )
    if job.state == Job.State.FAILED:
        return [Problem("lists", job.error)]
    return [Problem(*problem) for problem in job.result["problems"]] if job.result else None
