"""Keeps each study's report up to date.

Web servers import this, so pandas is loaded only inside the job.
"""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone
from pydantic import JsonValue

from analysis.models import FinalReport, Report
from blindtaste.core.jobs import ledger, registry
from blindtaste.core.models import Job
from surveys.fieldwork import looks
from surveys.models import Study, Tally

AGGREGATE = "aggregate"
EVALUATE = "evaluate-offline"
REST, REST_WHILE_SEALED = 4, 20  # times as long as the last job took


@registry.job(AGGREGATE)
def aggregate(study_id: int) -> None:
    from analysis.study.collected import Collected
    from analysis.study.run import analyse_study, steady
    from analysis.study.watching import close_if_decided

    for study in Study.objects.filter(pk=study_id):
        with steady(study):
            before = Tally.objects.get(study=study)
            _tables, results = analyse_study(Collected(study))
        store(before, results.to_stored())
        close_if_decided(study, results)


def store(before: Tally, results: JsonValue) -> None:
    with transaction.atomic():
        now = Tally.objects.select_for_update().filter(pk=before.pk).first()
        overtaken = Report.objects.filter(
            study=before.study_id, version__gt=before.version
        ).exists()
        if now and now.erasures == before.erasures and not overtaken:
            Report(study_id=before.study_id, version=before.version, results=results).save()


@registry.job(EVALUATE)
def evaluate(study_id: int) -> None:
    from analysis.study import evaluation

    for study in Study.objects.filter(pk=study_id):
        evaluation.refresh_evaluation(study)


def keep_final_results(study: Study, crowds: Any, **kwargs: object) -> None:
    from analysis.study import final

    final.keep(study, crowds)


def delete_report(study_id: int, **kwargs: object) -> None:
    Report.objects.filter(study=study_id).delete()
    FinalReport.objects.filter(
        study=study_id, study__results_final=False
    ).delete()  # of an interrupted anonymising


def queue(study: Study, inline: bool = False) -> Job:
    waiting = Job.objects.filter(
        name=AGGREGATE, scope=study.scope, state=Job.State.QUEUED, attempts=0
    ).first()
    return (
        waiting
        if waiting and not inline
        else ledger.enqueue(AGGREGATE, study.scope, inline=inline, study_id=study.pk)
    )


@registry.sweep
def queue_stale_reports() -> None:
    fresh = Report.objects.filter(study=OuterRef("pk"), version=OuterRef("tally__version"))
    for study in Study.objects.exclude(state=Study.State.DRAFT).exclude(Exists(fresh)):
        last = ledger.latest(AGGREGATE, study.scope)
        if last is None or not (last.pending or resting(study, last)):
            Job.objects.filter(name=AGGREGATE, scope=study.scope).exclude(
                state__in=ledger.PENDING
            ).filter(due_at__lt=ledger.after(-600)).delete()
            queue(study)


def resting(study: Study, last: Job) -> bool:
    """A failed job keeps showing its error for a while, and a large running study is not recomputed
    without pause.
    """
    if last.state == Job.State.FAILED:
        pause = timedelta(minutes=5)
    elif study.is_running and Report.objects.filter(study=study).exists():
        unread = looks.is_sealed(study) and not study.close_when_decided
        pause = min(
            (REST_WHILE_SEALED if unread else REST) * (last.due_at - last.created_at),
            timedelta(minutes=5),
        )
    else:
        return False
    return timezone.now() < last.due_at + pause
