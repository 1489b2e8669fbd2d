"""Whether a study's stored results will do, and the jobs that renew them."""

from dataclasses import dataclass

from django.db.models import QuerySet

from analysis import tasks
from analysis.exports import prepared
from analysis.models import PreparedExport, Report
from analysis.study import watching
from analysis.study.series import Trend
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job, User
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import looks
from surveys.models import Status, Study

SECONDS_TO_COLLECT = 60
# Up to these, a study is analysed in about a second.
QUICK_PEOPLE = 500
QUICK_SCORES = 50


@dataclass(frozen=True)
class Latest:
    """A study's stored report, and the last job that was to bring it up to date."""

    report: Report | None
    job: Job | None
    stale: bool

    @property
    def failed(self) -> bool:
        return self.stale and self.job is not None and self.job.state == Job.State.FAILED


def is_quick(study: Study) -> bool:
    """Whether a page can wait for its analysis."""
    blueprint = Blueprint(study)
    scores = len(blueprint.conditions) * len(blueprint.constructs)
    started = study.participations.filter(status__in=[Status.STARTED, Status.COMPLETE])
    return scores <= QUICK_SCORES and not started[QUICK_PEOPLE:].exists()


def readable_report(study: Study) -> Report | None:
    """The stored one, stale or not, unless it was made under another rule or blind.

    Its `whole_results` take a second query, so ask for both in one snapshot.
    """
    report = Report.objects.filter(study=study).defer("influence", "subgroups").first()
    if report and report.watched_alpha == watching.alpha_of(study) and report.blind == study.blind:
        return report
    return None


def latest_of(study: Study) -> Latest:
    report = readable_report(study)
    job = ledger.latest(tasks.AGGREGATE, study.scope)
    stale = report is None or report.version != study.tally.version
    return Latest(report, job, stale)


def awaited_for(trend: Trend) -> list[Study]:
    """The studies whose scores are on their way. A running one's may lag, as on its own page."""
    with_scores = {snapshot.study for snapshot in trend.snapshots}
    awaited = []
    for study in trend.studies:
        if looks.is_sealed(study):
            continue
        latest = latest_of(study)
        is_outdated = latest.stale and not study.is_running
        if not latest.failed and (study.slug not in with_scores or is_outdated):
            awaited.append(study)
    return awaited


def renew_reports(studies: list[Study], user: User) -> bool:
    """Tells whether they hold all answers from before the user asked. If not, it queues jobs.

    In a busy study, every report is out of date before it is ready. So a job in the user's name
    stands for their request, until they have had their answer.
    """
    scopes = [study.scope for study in studies]
    their_jobs = Job.objects.filter(name=tasks.AGGREGATE, scope__in=scopes, user=user)
    if their_jobs.filter(state__in=ledger.PENDING).exists():
        return False
    just_ended = their_jobs.filter(due_at__gt=ledger.after(-SECONDS_TO_COLLECT))
    renewed = set(just_ended.values_list("scope", flat=True))
    outdated = [
        study
        for study in studies
        if study.scope not in renewed and not looks.is_sealed(study) and latest_of(study).stale
    ]
    for study in outdated:
        ledger.enqueue(tasks.AGGREGATE, study.scope, user, study_id=study.pk)
    if not outdated:
        their_jobs.update(user=None)
    return not outdated


def claim_export(study: Study, user: User) -> PreparedExport | Job:
    """The export of the answers as they were when the user asked, or else the job that makes it.

    In a busy study, every export is out of date before it is ready. So the job's row stands for the
    user's request, until they have collected what it made.
    """
    their_jobs = export_jobs(study, user, prepared.FOR_THE_API)
    job = their_jobs.order_by("pk").last()
    if job and job.pending:
        return job
    if job:
        their_jobs.filter(pk__lte=job.pk).delete()
        ledger.unless_failed(job)
        has_just_ended = job.due_at > ledger.after(-SECONDS_TO_COLLECT)
        if has_just_ended and (export := prepared.made_by(job, study)):
            return export
    return prepared.up_to_date(study) or queue_export(study, user, prepared.FOR_THE_API)


def export_jobs(study: Study, user: User, file_format: str) -> QuerySet[Job]:
    jobs = Job.objects.filter(name=tasks.PREPARE_EXPORT, scope=study.scope, user=user)
    return jobs.filter(arguments__file_format=file_format)


def queue_export(study: Study, user: User, file_format: str, inline: bool = False) -> Job:
    arguments = {"study_id": study.pk, "file_format": file_format}
    return ledger.enqueue(tasks.PREPARE_EXPORT, study.scope, user, inline=inline, **arguments)
