"""Keeps each study's report up to date.

Web servers import this, so pandas is loaded only inside the jobs.
"""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone, translation
from pydantic import JsonValue

from analysis.models import Drawing, FinalReport, PreparedExport, Report
from blindtaste.core.jobs import ledger, registry
from blindtaste.core.models import Job
from surveys.fieldwork import looks
from surveys.models import Study, Tally, locks

if TYPE_CHECKING:
    import pandas as pd

    from analysis.report.blocks import Chart

AGGREGATE = "aggregate"
EVALUATE = "evaluate-offline"
DRAW = "draw-charts"
PREPARE_EXPORT = "prepare-export"
# A running study's report rests for so many times as long as its last job took.
REST = 4
REST_WHILE_SEALED = 20
LONGEST_REST = timedelta(minutes=5)
REST_AFTER_FAILURE = timedelta(minutes=5)
SECONDS_TO_KEEP_ENDED_JOBS = 600
SECONDS_TO_KEEP_EXPORTS = 3600


@registry.job(AGGREGATE, in_background=True)
def aggregate(study_id: int) -> None:
    from analysis.report.stored_charts import RESULTS, Gallery
    from analysis.study.collected import Collected
    from analysis.study.run import analyse_study, steady
    from analysis.study.series import influence_to_store
    from analysis.study.watching import close_if_decided

    study = Study.objects.filter(pk=study_id).first()
    if study is None:
        return  # deleted while the job waited
    read_at = timezone.now()
    with steady(study):
        tally = Tally.objects.get(study=study)
        tables, results = analyse_study(Collected(study))
    stored = results.to_stored()
    charts = [] if looks.is_sealed(study) else ask_for_charts(study, stored)
    if charts and study.is_running:
        draw(study_id)  # first, or a busy study's page would never be seen with its charts
    is_stored = store(tally, stored, influence_to_store(study, tables, results), read_at)
    close_if_decided(study, results)
    if charts and is_stored:
        Gallery(study_id, RESULTS).keep_only(charts)
    if charts and not study.is_running:
        queue_drawing(study)


def ask_for_charts(study: Study, results: JsonValue) -> list["Chart"]:
    """In the languages in which the page has been read. A closed study's is about to be."""
    from analysis.engine.results import Results
    from analysis.report.document import Document
    from analysis.report.stored_charts import RESULTS, Gallery

    gallery = Gallery(study.pk, RESULTS)
    languages = gallery.languages()
    if not languages and not study.is_running:
        languages = [settings.LANGUAGE_CODE]
    charts = []
    for language in languages:
        with translation.override(language):
            own = Document(Results.from_stored(results)).charts()
            gallery.ask_for(own)
        charts += own
    return charts


@registry.job(DRAW, in_background=True)
def draw(study_id: int) -> None:
    from analysis.report import stored_charts

    stored_charts.draw_waiting(study_id)


def queue_drawing(study: Study) -> bool:
    """Tells whether a job is on its way. After a failure, none is for a while."""
    last = ledger.latest(DRAW, study.scope)
    if last and last.state == Job.State.FAILED and resting(study, last):
        return False
    if not (last and last.pending):
        Job.objects.filter(name=DRAW, scope=study.scope).delete()
        ledger.enqueue(DRAW, study.scope, study_id=study.pk)
    return True


def store(
    tally_when_read: Tally,
    results: JsonValue,
    influence: bytes | None = None,
    read_at: datetime | None = None,
) -> bool:
    """Saves the report, unless it has answers that were erased since, or a newer one is there."""
    study_id = tally_when_read.study_id
    version = tally_when_read.version
    # Erasing takes this lock too, so it cannot come between the check and the saving.
    with locks.holding_still(study_id) as tally:
        if tally is None or tally.erasures != tally_when_read.erasures:
            return False
        overtaken = Report.objects.filter(study=study_id, version__gt=version).exists()
        if not overtaken:
            report = Report.of(results, study_id=study_id, version=version, influence=influence)
            report.created_at = read_at or timezone.now()
            report.save()
    return not overtaken


@registry.job(EVALUATE)
def evaluate(study_id: int) -> None:
    from analysis.report import stored_charts
    from analysis.study import evaluation

    study = Study.objects.filter(pk=study_id).first()
    if study is not None:
        evaluation.refresh_evaluation(study)
        stored_charts.Gallery(study_id, stored_charts.OFFLINE).keep_only([])


@registry.job(PREPARE_EXPORT)
def prepare_export(study_id: int, file_format: str = "") -> object:
    from analysis.exports import prepared

    study = Study.objects.filter(pk=study_id).first()
    return {"export": prepared.prepare(study, file_format)} if study else None


@registry.sweep
def forget_old_exports() -> None:
    PreparedExport.objects.filter(created_at__lt=ledger.after(-SECONDS_TO_KEEP_EXPORTS)).discard()


def keep_final_results(study: Study, crowds: "pd.Series | None", **kwargs: object) -> None:
    """Receives the signal `anonymising`."""
    from analysis.study import final

    final.keep(study, crowds)


def delete_report(study_id: int, **kwargs: object) -> None:
    """Receives the signal `answers_erased`."""
    Report.objects.filter(study=study_id).delete()
    Drawing.objects.filter(study=study_id).delete()
    Drawing.objects.filter(study__in_series__studies=study_id, page=Drawing.OF_SERIES).delete()
    exports = PreparedExport.objects.filter(study=study_id)
    withdrawn = exports.filter(pk__in=list(exports.values_list("pk", flat=True)))
    withdrawn.update(tables=[])
    transaction.on_commit(withdrawn.discard)
    # An anonymising that was interrupted may have left one behind.
    FinalReport.objects.filter(study=study_id, study__results_final=False).delete()


def queue(study: Study, inline: bool = False) -> Job:
    """The job that will make a fresh report. With `inline`, the caller runs it at once."""
    if not inline:
        jobs = Job.objects.filter(name=AGGREGATE, scope=study.scope)
        # One that has not begun will read the latest answers anyway.
        if waiting := jobs.filter(state=Job.State.QUEUED, attempts=0).first():
            return waiting
    return ledger.enqueue(AGGREGATE, study.scope, inline=inline, study_id=study.pk)


def queue_unless_under_way(study: Study) -> None:
    last = ledger.latest(AGGREGATE, study.scope)
    if not (last and last.pending):
        queue(study)


def await_report(study: Study) -> None:
    """Runs jobs until one leaves a report that is true of the study.

    A job that an erasure overtakes stores nothing, and one that finds a winner may close the study.
    """
    while True:
        was_running = study.is_running
        ledger.wait(queue(study))
        study.refresh_from_db()
        closed_meanwhile = was_running and not study.is_running
        if Report.objects.filter(study=study).exists() and not closed_meanwhile:
            return


@registry.sweep
def queue_stale_reports() -> None:
    fresh_report = Report.objects.filter(study=OuterRef("pk"), version=OuterRef("tally__version"))
    stale = Study.objects.exclude(state=Study.State.DRAFT).exclude(Exists(fresh_report))
    for study in stale.exclude(unread_and_recent()):
        queue_when_rested(study)


def unread_and_recent() -> Q:
    """Sealed studies that can wait. Their pages ask for a report when somebody comes to them."""
    since = timezone.now() - LONGEST_REST
    was_looked_at = Exists(looks.all_by_people().filter(study=OuterRef("pk")))
    has_recent_report = Exists(Report.objects.filter(study=OuterRef("pk"), created_at__gt=since))
    is_unread = Q(~was_looked_at, state=Study.State.OPEN, close_when_decided=False)
    return is_unread & (Q(opened_at__gt=since) | Q(has_recent_report))


def renew_if_stale(study: Study) -> None:
    if not Report.objects.filter(study=study, version=F("study__tally__version")).exists():
        queue_when_rested(study)


def queue_when_rested(study: Study) -> None:
    last = ledger.latest(AGGREGATE, study.scope)
    if not (last and (last.pending or resting(study, last))):
        delete_old_jobs(study)
        queue(study)


def delete_old_jobs(study: Study) -> None:
    """A running study would pile them up."""
    ended = Job.objects.filter(name=AGGREGATE, scope=study.scope).exclude(state__in=ledger.PENDING)
    ended.filter(due_at__lt=ledger.after(-SECONDS_TO_KEEP_ENDED_JOBS)).delete()


def resting(study: Study, last: Job) -> bool:
    """Whether it is too soon after the last job for another.

    A failed job keeps showing its error for a while, and a large running study is not recomputed
    without pause.
    """
    ended_at = last.due_at  # for a job that is over, this is when it ended
    if last.state == Job.State.FAILED:
        rest = REST_AFTER_FAILURE
    elif study.is_running and Report.objects.filter(study=study).exists():
        verdicts_unread = looks.is_sealed(study) and not study.close_when_decided
        factor = REST_WHILE_SEALED if verdicts_unread else REST
        rest = min(factor * (ended_at - last.created_at), LONGEST_REST)
    else:
        return False
    return timezone.now() < ended_at + rest
