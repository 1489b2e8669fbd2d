"""Analyses a study in the database: gathers its inputs, and hands them to the one analysis."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime

import numpy as np
import pandas as pd
from django.db.models import F
from pydantic import JsonValue

from analysis.engine import estimate
from analysis.engine.analyse import analyse
from analysis.engine.inputs import Settings, Tables
from analysis.engine.results import Results
from analysis.models import FinalReport, Report
from analysis.stats.margins import Stop
from analysis.study import derived, evaluation, watching
from analysis.study.collected import FEWEST_PEOPLE_PER_ARM, Collected
from analysis.study.inputs import settings_of, tables_of
from blindtaste.core import progress
from blindtaste.core.i18n.translation import Message, gettext_noop
from blindtaste.core.storage.database import snapshot
from surveys.design.blueprint import Blueprint
from surveys.models import Status, Study

READING_SHARE = 0.5  # of the progress bar; the analysis has the rest


@contextmanager
def steady(study: Study) -> Iterator[None]:
    """For reading a study whole: people who answer or withdraw meanwhile change nothing inside."""
    if evaluation.joins_the_results(study):
        with progress.listening(progress.ignore):
            evaluation.refresh_evaluation(study)  # it writes, which a snapshot cannot
    with snapshot():
        study.refresh_from_db()
        yield


def analyse_study(collected: Collected, fresh: Results | None = None) -> tuple[Tables, Results]:
    """`fresh` are stored results of the very same answers, which spare it the estimates."""
    study = collected.study
    with progress.part(0, READING_SHARE):
        tables = tables_of(collected)
    if study.results_final:
        return tables, final_results(study)
    settings = settings_of(collected)
    if collected.arms_withheld:
        return tables, without_decision(without_arms(tables, settings, why_withheld(collected)))
    if fresh and fresh.summary.estimated:
        analysis = estimate.start(tables, settings)
        weights = pd.Series(analysis.weights.a, analysis.people["participant"])
        results = replace(fresh, settings=settings, weights=weights)
    else:
        with progress.part(READING_SHARE, 1):
            results = analyse(tables, settings)
        results = replace(results, worst_items=derived.worst_items(collected))
        results = evaluation.with_evaluation(results, study)
    return tables, without_decision(results) if collected.hides_roles else results


def fresh_results(study: Study) -> Results | None:
    """The stored ones, if nothing has changed since."""
    report = Report.objects.filter(study=study, version=F("study__tally__version")).first()
    if report is None or has_pages_since(study, report.created_at):
        return None
    if report.watched_alpha != watching.alpha_of(study) or report.blind != study.blind:
        return None
    return Results.from_stored(report.whole_results)


def has_pages_since(study: Study, moment: datetime) -> bool:
    """A page in the middle takes no lock, so the tally's version does not tell of it."""
    return study.participations.filter(status=Status.STARTED, seen_at__gt=moment).exists()


def without_decision(results: Results) -> Results:
    """It would tell the baseline's code. Whether it is reached stays, for the study to close by."""
    return replace(
        results,
        settings=replace(results.settings, decision=None),
        decision=pd.DataFrame(),
        decision_gaps=pd.DataFrame(),
    )


def final_results(study: Study) -> Results:
    """Those that were kept when the study was anonymised, under codes while it is blind."""
    kept = FinalReport.objects.get(study=study)
    stored = kept.named
    if study.blind and kept.blind:
        blueprint = Blueprint(study)
        labels = {arm.code: blueprint.arm_label(arm) for arm in blueprint.conditions}
        stored = relabelled(kept.blind, labels)  # its series may have named some arms since
    return replace(Results.from_stored(stored), weights=pd.Series(kept.weights, dtype=float))


def relabelled(stored: JsonValue, labels: dict[str, str]) -> JsonValue:
    if isinstance(stored, dict):
        return {labels.get(key, key): relabelled(value, labels) for key, value in stored.items()}
    if isinstance(stored, list):
        return [relabelled(value, labels) for value in stored]
    return labels.get(stored, stored) if isinstance(stored, str) else stored


def why_withheld(collected: Collected) -> Message:
    if collected.sizes_tell_arms:
        text = gettext_noop(
            "The arms' sizes are so unequal that they would tell which is which, so nothing is "
            "shown by algorithm until the study is unblinded."
        )
        return Message(text)
    if name := collected.attribute_telling_arms:
        text = gettext_noop(
            "“%(name)s” goes with the arm and would tell which is which, so nothing is shown by "
            "algorithm until the study is unblinded."
        )
        return Message(text, {"name": name})
    text = gettext_noop(
        "While the study is blind, nothing is shown by algorithm until %(count)s people have "
        "rated each."
    )
    return Message(text, {"count": FEWEST_PEOPLE_PER_ARM})


def without_arms(tables: Tables, settings: Settings, reason: Message) -> Results:
    """The counts and the weights, and no figure by arm."""
    analysis = estimate.start(tables, settings)
    blank = estimate.blank_results(analysis, settings.algorithms)
    weights = blank.weights
    if len(analysis.people):
        with suppress(Stop):  # it is reported along with the first scores
            weights = pd.Series(analysis.weights.a, analysis.people["participant"])
    # With every arm under one label, the answers cannot tell what the design is.
    summary = blank.summary.model_copy(update={"design": settings.study.design})
    return replace(
        blank,
        scores=blank.scores.assign(n=np.nan),
        summary=summary,
        notes=[*blank.notes, reason],
        weights=weights,
    )
