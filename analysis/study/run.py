"""Analyses a study in the database: gathers its tables and facts, and hands them to the one
analysis.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np
import pandas as pd

from analysis.engine import estimate
from analysis.engine.analyse import analyse
from analysis.engine.inputs import MEASURE_COLUMNS, Settings, Tables
from analysis.engine.results import Results
from analysis.models import FinalReport
from analysis.stats.margins import Stop
from analysis.study import derived, evaluation, targets, watching
from analysis.study.collected import ACROSS_ARMS, FEWEST_PEOPLE_PER_ARM, Collected
from analysis.study.facts import facts_of
from blindtaste.core import progress
from blindtaste.core.i18n.translation import Message, gettext_noop
from blindtaste.core.storage.database import snapshot
from surveys.models import Study


def settings_of(collected: Collected) -> Settings:
    study = collected.study
    constructs = collected.blueprint.constructs
    strata = ACROSS_ARMS if targets.strata_cross_arms(study) else "stratum"
    return Settings(
        strata=strata if study.frozen.sizes and targets.strata_names(study) else None,
        rake=[collected.category_column(name) for name in targets.raking_names(study)],
        importance=collected.column_for(study.importance) if study.importance else None,
        primary=next(iter(constructs), None),
        composite=study.composite,
        algorithms=sorted(map(collected.blueprint.arm_label, collected.blueprint.conditions)),
        better=dict(
            study.constructs.filter(name__in=constructs)
            .exclude(better="")
            .values_list("name", "better")
        ),
        watched_alpha=watching.alpha_of(study),
        study=facts_of(collected),
    )


def stacked(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """With the words as categories: a large study has millions of rows."""
    if not (frames := [frame for frame in frames if len(frame)]):
        return pd.DataFrame(columns=MEASURE_COLUMNS)
    words = {
        name: pd.CategoricalDtype(
            pd.Index(
                sorted({word for frame in frames for word in frame[name].unique()}), dtype="str"
            )
        )
        for name in ("algorithm", "measure", "kind")
    }
    return pd.concat([frame.astype(words) for frame in frames], ignore_index=True)


def tables_of(collected: Collected) -> Tables:
    measures = stacked([*derived.measures(collected), *evaluation.shown_measures(collected)])
    return Tables(
        collected.responses,
        collected.questions,
        collected.participants,
        collected.population,
        measures,
        collected.assignments,
    )


@contextmanager
def steady(study: Study) -> Iterator[None]:
    """For reading a study whole: people who answer or withdraw meanwhile change nothing that is
    read inside.
    """
    if not study.blind and evaluation.has_files(study):
        with progress.listening(lambda share: None):
            evaluation.refresh_evaluation(study)  # it writes, which a snapshot cannot
    with snapshot():
        study.refresh_from_db()
        yield


def without_arms(tables: Tables, settings: Settings) -> Results:
    """The counts and the weights, and no figure by arm."""
    analysis = estimate.start(tables, settings)
    results = estimate.blank_results(analysis, settings.algorithms)
    results.scores["n"] = np.nan
    results.summary.design = settings.study.design
    text = gettext_noop(
        "While the study is blind, nothing is shown by algorithm until %(count)s people have "
        "rated each."
    )
    results.notes.append(Message(text, {"count": FEWEST_PEOPLE_PER_ARM}))
    if len(analysis.people):
        with suppress(Stop):  # it is reported along with the first scores
            results.weights = pd.Series(analysis.weights.a, analysis.people["participant"])
    return results


def final_results(study: Study) -> Results:
    kept = FinalReport.objects.get(study=study)
    results = Results.from_stored(kept.blind if study.blind and kept.blind else kept.named)
    results.weights = pd.Series(kept.weights, dtype=float)
    return results


def analyse_study(collected: Collected) -> tuple[Tables, Results]:
    with progress.part(0, 0.5):
        tables = tables_of(collected)
    if collected.study.results_final:
        return tables, final_results(collected.study)
    if collected.arms_withheld:
        return tables, without_arms(tables, settings_of(collected))
    with progress.part(0.5, 1):
        results = analyse(tables, settings_of(collected))
    results.worst_items = derived.worst_items(collected)
    evaluation.join(collected.study, results)
    return tables, results
