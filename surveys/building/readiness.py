"""What opening would refuse or warn of, found by reading the panel, the lists and the items.

A job does it once for each state of a draft.
"""

from typing import TypedDict

from django.db.models import QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job, User
from surveys.building import (
    drawing,
    identical_levels,
    identical_lists,
    lifecycle,
    missing_media,
    weighting,
)
from surveys.building.checks import Problem
from surveys.building.similar_tables import require_known_items
from surveys.design import languages
from surveys.design.blueprint import Blueprint
from surveys.models import JobName, Study

ROWS_READ_AT_ONCE = 100_000


class Findings(TypedDict):
    """The result of the job that checks a draft."""

    problems: list[list[str]]  # each a section and a text
    warnings: list[str]


def is_small(blueprint: Blueprint) -> bool:
    """Whether its files can be read while a page waits."""
    study = blueprint.study
    datasets = [file for algorithm in study.algorithms.all() for file in algorithm.files()]
    datasets += study.datasets.filter(kind="catalogue")
    if study.panel:
        datasets.append(study.panel.people)
    return sum(dataset.rows for dataset in datasets) < ROWS_READ_AT_ONCE


def queue_opening(blueprint: Blueprint, user: User) -> Job:
    study = blueprint.study
    return ledger.enqueue(
        JobName.OPEN,
        study.scope,
        user,
        inline=is_small(blueprint),
        study_id=study.pk,
        user_id=user.pk,
    )


def problems_in_files(blueprint: Blueprint) -> list[Problem]:
    """For a draft that `checks.problems` passes."""
    try:
        frame, people = drawing.first_wave(blueprint)
        weighting.facts(blueprint, frame)
    except Refusal as refusal:
        return [Problem("sample", str(refusal))]
    try:
        drawing.require_lists(blueprint, people)
        require_known_items(blueprint)
    except Refusal as refusal:
        return [Problem("lists", str(refusal))]
    try:
        missing_media.require_none(blueprint)
    except Refusal as refusal:
        return [Problem("appearance", str(refusal))]
    return []


def warnings_in_files(blueprint: Blueprint) -> list[str]:
    return [
        *identical_lists.warnings(blueprint),
        *identical_levels.warnings(blueprint),
        *missing_media.warnings(blueprint),
        *language_warnings(blueprint.study),
    ]


def language_warnings(study: Study) -> list[str]:
    if languages.closest(study.language) or study.labels:
        return []
    text = _(
        "There are no buttons or standard texts in “%(language)s”, so they will be in English. "
        "They exist in: %(known)s."
    )
    return [text % {"language": study.language, "known": ", ".join(languages.KNOWN)}]


def findings(study_id: int) -> Findings:
    """Finds nothing in a study that was opened or deleted while the job waited."""
    draft = Study.objects.filter(pk=study_id, state=Study.State.DRAFT).first()
    if not draft:
        return {"problems": [], "warnings": []}
    blueprint = Blueprint(draft)
    problems = [[problem.section, problem.text] for problem in problems_in_files(blueprint)]
    return {"problems": problems, "warnings": warnings_in_files(blueprint)}


def checks_of(study: Study) -> QuerySet[Job]:
    return Job.objects.filter(name=JobName.CHECK_DRAFT, scope=study.scope)


def forget_findings(study: Study) -> None:
    """Deletes what a check or a refused job found, because it can name people."""
    checks_of(study).delete()
    Job.objects.filter(scope=study.scope, state=Job.State.FAILED).delete()


def current_check(blueprint: Blueprint) -> Job:
    """Starts one if the draft as it stands has had none."""
    study = blueprint.study
    inputs = f"{lifecycle.inputs_of(study)}/{get_language()}"  # findings are stored translated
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
    return job


def known_warnings(blueprint: Blueprint) -> list[str]:
    job = current_check(blueprint)
    if job.pending:
        return [_("The lists are still being compared. Reload this page to see what is found.")]
    found = job.result or {}
    return found.get("warnings", [])  # an earlier release stored none


def known_problems(blueprint: Blueprint) -> list[Problem] | None:
    """None while the check is running."""
    job = current_check(blueprint)
    if job.state == Job.State.FAILED:
        return [Problem("lists", job.error)]
    if not job.result:
        return None
    return [Problem(section, text) for section, text in job.result["problems"]]
