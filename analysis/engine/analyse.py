"""The one analysis: the job, `export`, `analyze` and notebooks all come through here.

Each part is a module whose `tables_of` takes the `Analysis`, and returns its tables and notes.
This module puts them together as `Results`.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from analysis.engine import (
    balance,
    decision,
    dropout,
    effects,
    measurement,
    measures,
    moderators,
    order,
    pairs,
    paths,
    persons,
    scores,
    sensitivity,
    subgroups,
)
from analysis.engine.estimate import Analysis, blank_results, start, summary_of
from analysis.engine.inputs import Settings, Tables
from analysis.engine.results import Results
from analysis.stats.margins import Stop
from analysis.stats.scoring import Ratings
from analysis.stats.side_by_side import unconnected
from analysis.stats.weighting import Weights
from blindtaste.core import progress
from blindtaste.core.errors import some
from blindtaste.core.i18n.translation import Message, gettext_noop

THREADS = 2

PartTables = TypeVar("PartTables")


def analyse(tables: Tables, settings: Settings) -> Results:
    """A stop is part of the results, not an exception."""
    analysis = start(tables, settings)
    if not len(analysis.people):
        return without_figures(analysis, stop=None)
    try:
        require_connected(analysis.ratings)
        weights = analysis.weights
    except Stop as stop:
        return without_figures(analysis, stop.message)
    return with_figures(analysis, weights)


def require_connected(ratings: Ratings) -> None:
    """Side by side, strengths can only be compared along a chain of comparisons."""
    if ratings.left is None or not len(ratings.person):
        return
    apart = unconnected(ratings.left, ratings.arm, ratings.group)
    # A group in which nothing was rated has no strengths, and takes none from the others.
    apart = apart[np.isin(ratings.group[apart], ratings.group[ratings.arm])]
    if len(apart):
        text = gettext_noop(
            "The comparisons do not connect all algorithms: nothing links %(names)s to the others."
        )
        raise Stop(text, names=some(ratings.algorithms[k] for k in apart))


def without_figures(analysis: Analysis, stop: Message | None) -> Results:
    """For an analysis that was stopped, or has nobody yet. Drop-out needs no weights."""
    results = blank_results(analysis, analysis.algorithms)
    if stop:
        results.stop = stop
        results.scores["n"] = np.nan
    else:
        results.notes.append(Message(gettext_noop("Nobody has completed the study yet.")))
    leaving = dropout.tables_of(analysis)
    results.dropout = leaving.rates
    results.summary.dropout_p = leaving.p
    results.notes += leaving.notes
    return results


def with_figures(analysis: Analysis, weights: Weights) -> Results:
    main = scores.tables_of(analysis)
    leaving = dropout.tables_of(analysis)
    deciding = decision.tables_of(analysis)
    people = persons.tables_of(analysis)
    # These only read the analysis, and spend their time in numpy, which lets other threads run.
    with ThreadPoolExecutor(THREADS) as pool:
        steps: list[Future[Any]] = []

        def step(tables_of: Callable[[Analysis], PartTables]) -> Future[PartTables]:
            steps.append(pool.submit(tables_of, analysis))
            return steps[-1]

        by_group = step(subgroups.tables_of)
        order_effects = step(order.table_of)
        model = step(paths.tables_of)
        measured = step(measures.tables_of)
        questions = step(measurement.tables_of)
        variants = step(sensitivity.tables_of)
        by_pair = step(pairs.tables_of)
        balanced = step(balance.tables_of)
        terms = step(effects.tables_of)
        moderated = step(moderators.tables_of)
        for done, _step in enumerate(as_completed(steps), 1):
            progress.report(done / len(steps))

    summary = summary_of(analysis, analysis.algorithms)
    summary.n_eff = weights.n_eff
    summary.design_effect = weights.design_effect
    summary.variants = variants.result().people
    summary.correlation = questions.result().between_algorithms
    summary.outcome = model.result().outcome
    summary.decided = deciding.is_reached
    summary.dropout_p = leaving.p
    return Results(
        scores=main.scores,
        differences=main.differences,
        settings=analysis.settings,
        summary=summary,
        notes=[
            *analysis.tables.notes,
            *main.notes,
            *leaving.notes,
            *questions.result().notes,
            *by_group.result().notes,
        ],
        weights=pd.Series(weights.a, analysis.people["participant"]),
        questions=analysis.tables.questions,
        person_questions=analysis.tables.person_questions,
        omnibus=terms.result().omnibus,
        effects=terms.result().effects,
        marginal_means=terms.result().marginal_means,
        marginal_differences=terms.result().marginal_differences,
        decision=deciding.decisions,
        decision_gaps=deciding.gaps,
        comments=deciding.comments,
        position_bias=by_pair.result().position_bias,
        head_to_head=by_pair.result().head_to_head,
        ranking_fit=by_pair.result().ranking_fit,
        win_shares=by_pair.result().win_shares,
        balance=balanced.result().overall,
        arm_balance=balanced.result().by_arm,
        empty_cells=balanced.result().empty_cells,
        sensitivity=variants.result().differences,
        subgroup_scores=by_group.result().scores,
        subgroup_differences=by_group.result().differences,
        subgroup_tests=by_group.result().tests,
        reliability=questions.result().reliability,
        item_rest=pd.concat([questions.result().item_rest, people.questions], ignore_index=True),
        correlations=questions.result().correlations,
        distributions=questions.result().distributions,
        regression=model.result().regression,
        paths=model.result().paths,
        person_constructs=people.scales,
        person_arm_scores=people.arm_scores,
        person_arm_differences=people.arm_differences,
        moderation=moderated.result().tests,
        moderated_scores=moderated.result().scores,
        order_effects=order_effects.result(),
        dropout=leaving.rates,
        measure_scores=measured.result().scores,
        measure_differences=measured.result().differences,
        associations=measured.result().associations,
    )
