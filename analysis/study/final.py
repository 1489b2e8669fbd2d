"""What an anonymised study keeps of its results, which can no longer be computed."""

from collections.abc import Collection
from copy import copy
from dataclasses import replace

import pandas as pd
from django.db import transaction
from django.utils import timezone

from analysis.engine.results import Results, storable
from analysis.models import FinalReport
from analysis.study import evaluation, people
from analysis.study.collected import Collected
from analysis.study.run import analyse_study
from blindtaste.core.storage.database import snapshot
from panels.attributes import SMALLEST_GROUP
from surveys.models import Study


def keep(study: Study, crowds: pd.Series | None) -> None:
    """Stores the results under names and, for a study that is still blind, under codes too.

    `crowds` says by pseudonym who will look alike; None if no attribute came from a panel.
    """
    evaluation.keep_for_anonymous(study)
    as_if_unblinded = copy(study)  # never saved
    as_if_unblinded.unblinded_at = study.unblinded_at or timezone.now()
    with snapshot():
        named = results_to_keep(as_if_unblinded)
        blind = results_to_keep(study).to_stored() if study.blind else None
    weights = named.weights if crowds is None else evened_out(named.weights, crowds)
    final_report = FinalReport(
        study=study, named=named.to_stored(), blind=blind, weights=storable(weights.to_dict())
    )
    with transaction.atomic():
        # A second run that overlaps the first may have read coarsened attributes.
        if Study.objects.select_for_update().filter(pk=study.pk, results_final=False).exists():
            final_report.save()


def evened_out(weights: pd.Series, crowds: pd.Series) -> pd.Series:
    """Gives each person their crowd's mean, since a weight tells their stratum and importance.

    In a tiny study even a crowd is too small to hide in, and its people get no weight.
    """
    by_crowd = weights.groupby(crowds.reindex(weights.index))
    large_enough = by_crowd.transform("size") >= SMALLEST_GROUP
    return by_crowd.transform("mean")[large_enough]


def results_to_keep(study: Study) -> Results:
    _tables, results = analyse_study(Collected(study))
    if not study.frozen.attributes:
        return results
    panel_columns = [people.STRATUM, people.ACROSS_ARMS]
    for attribute in study.frozen.attributes:
        panel_columns.append(people.attribute_column(attribute))
        panel_columns.append(people.category_column(study, attribute))
    return without_small_subgroups(results, panel_columns)


def without_small_subgroups(results: Results, attributes: Collection[str]) -> Results:
    """Their scores would give back the values that anonymising withholds."""
    scores = results.subgroup_scores
    if not len(scores):
        return results
    telling = []
    at_risk = scores[scores["attribute"].isin(attributes)]
    for attribute, its_scores in at_risk.groupby("attribute"):
        telling += [(attribute, group) for group in telling_groups(its_scores)]
    if not telling:
        return results

    def without_them(table: pd.DataFrame) -> pd.DataFrame:
        if table.empty:  # one arm has no differences
            return table
        subgroups = pd.MultiIndex.from_frame(table[["attribute", "group"]])
        return table[~subgroups.isin(telling)]

    return replace(
        results,
        subgroup_scores=without_them(scores),
        subgroup_differences=without_them(results.subgroup_differences),
    )


def telling_groups(scores: pd.DataFrame) -> set[str]:
    """Those of one attribute's groups whose scores could be matched with a few people's answers."""
    sizes = scores[scores["n"] > 0].groupby("group")["n"].min().sort_values()
    small = sizes[sizes < SMALLEST_GROUP]
    if 0 < small.sum() < SMALLEST_GROUP:
        # Subtracting the other groups from the whole would give these few people's scores back,
        # so the next smallest group goes with them.
        return set(sizes.index[: len(small) + 1])
    return set(small.index)
