"""A study's offline measures and A/B outcomes, which are kept until its files or settings change.

They go by the algorithms' names, so they join what people said only after unblinding.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from analysis.engine.inputs import MEASURE_COLUMNS
from analysis.engine.measures import OFFLINE
from analysis.engine.results import Results
from analysis.models import Evaluation
from analysis.study import ab_test, list_measures
from analysis.study.collected import EXPOSURE_KEYS, Collected
from blindtaste.core import progress
from blindtaste.core.storage.database import snapshot
from blindtaste.core.storage.stored_tables import from_parquet
from surveys.building import editing
from surveys.design.blueprint import Blueprint
from surveys.models import Study

EVALUATED_KINDS = ["history", "holdout", "predictions", "outcomes"]


def evaluated(study: Study) -> Results:
    """Computed from the files, and not stored."""
    metrics = list_measures.of_imported_lists(Blueprint(study))
    findings = ab_test.findings_of(study)
    return Results(
        offline=metrics.values,
        curves=metrics.curves,
        offline_notes=metrics.notes,
        split=findings.split,
        outcomes=findings.scores,
        outcome_differences=findings.differences,
        outcome_balance=findings.balance,
        outcome_notes=findings.weighting_notes,
        notes=findings.warnings,
    )


def digest_of_inputs(study: Study) -> str:
    """It changes with any file or setting that the evaluation depends on."""
    files = sorted((dataset.pk, dataset.rows) for dataset in editing.datasets_of(study))
    algorithms = list(study.algorithms.values_list("name", "source"))
    experiment = [study.arm_column, study.planned_split]
    settings = [study.list_length, study.relevant_rating, experiment, algorithms]
    presentation = [study.layout, study.factors]  # it can change the lists' length
    return hashlib.sha256(repr([files, settings, presentation]).encode()).hexdigest()


def stored_evaluation(study: Study) -> Results | None:
    """The stored one, if it is up to date. An anonymised study's can never be made again."""
    usable = Evaluation.objects.filter(study=study)
    if not study.anonymised_at:
        usable = usable.filter(inputs=digest_of_inputs(study))
    stored = usable.values_list("results", flat=True).first()
    return Results.from_stored(stored) if stored else None


def refresh_evaluation(study: Study) -> None:
    if study.anonymised_at or stored_evaluation(study):
        return
    with snapshot():
        inputs = digest_of_inputs(study)
        results = evaluated(study)
    Evaluation.objects.get_or_create(study=study, defaults={"results": {}})
    # A job that began before the study was anonymised must not replace what was kept.
    replaceable = Evaluation.objects.filter(study=study, study__anonymised_at=None)
    replaceable.update(inputs=inputs, results=results.to_stored())


def has_files(study: Study) -> bool:
    """Whether it has files to evaluate, or had them until it was anonymised."""
    if study.datasets.filter(kind__in=EVALUATED_KINDS).exists():
        return True
    return Evaluation.objects.filter(study=study).exclude(shown=None).exists()


def joins_the_results(study: Study) -> bool:
    """Never while blind: the same figures under codes and under names would match the two up."""
    return not study.blind and has_files(study)


def with_evaluation(results: Results, study: Study) -> Results:
    """What people said, with the evaluation beside it if that may be shown."""
    if not joins_the_results(study):
        return results
    with progress.listening(progress.ignore):
        evaluation = stored_evaluation(study) or evaluated(study)
    return replace(
        results,
        offline=evaluation.offline,
        curves=evaluation.curves,
        offline_notes=evaluation.offline_notes,
        split=evaluation.split,
        outcomes=evaluation.outcomes,
        outcome_differences=evaluation.outcome_differences,
        outcome_balance=evaluation.outcome_balance,
        outcome_notes=evaluation.outcome_notes,
        notes=[*results.notes, *evaluation.notes],
    )


def shown_measures(collected: Collected) -> Iterator[pd.DataFrame]:
    """Parts of the table of measures: one for each offline measure of the lists that people saw."""
    if not joins_the_results(collected.study):
        return
    measured = measured_lists(collected)
    exposures = collected.exposures[[*EXPOSURE_KEYS, "algorithm"]]
    lists = exposures.merge(measured.astype({"participant": exposures["participant"].dtype}))
    for measure in lists.columns.difference(exposures.columns, sort=False):
        part = lists.assign(measure=measure, kind=OFFLINE, value=lists[measure])[MEASURE_COLUMNS]
        part = part.dropna(subset="value")
        yield part.astype({"measure": "category", "kind": "category"})


def measured_lists(collected: Collected) -> pd.DataFrame:
    """A row per list that was shown, and a column per measure."""
    study = collected.study
    if study.anonymised_at:
        kept = Evaluation.objects.filter(study=study).values_list("shown", flat=True).first()
        if kept:
            return from_parquet(bytes(kept))
    return list_measures.of_shown_lists(collected)


def keep_for_anonymous(study: Study) -> None:
    """Stores all of these figures, since the lists and files that they come from are to go."""
    refresh_evaluation(study)
    if has_files(study) and not study.anonymised_at:
        with snapshot():
            shown = list_measures.of_shown_lists(Collected(study)).to_parquet()
        Evaluation.objects.filter(study=study, study__anonymised_at=None).update(shown=shown)
