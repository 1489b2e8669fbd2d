"""What an anonymised study keeps of its results, which can no longer be computed."""

from collections.abc import Collection
from copy import copy

import pandas as pd
from django.db import transaction
from django.utils import timezone

from analysis.engine.results import Results, storable
from analysis.models import FinalReport
from analysis.study import evaluation
from analysis.study.collected import ACROSS_ARMS, Collected
from analysis.study.run import analyse_study
from blindtaste.core.storage.database import snapshot
from panels.attributes import SMALLEST_GROUP
from surveys.models import Study


def evened_out(weights: pd.Series, crowds: pd.Series) -> pd.Series:
    """A weight tells a person's stratum and importance, so each gets their crowd's mean; in a tiny
    study, none.
    """
    by_crowd = weights.groupby(crowds.reindex(weights.index))
    return by_crowd.transform("mean")[by_crowd.transform("size") >= SMALLEST_GROUP]


def telling_groups(scores: pd.DataFrame) -> set[str]:
    """An attribute's groups whose scores could be matched with a few people's answers, directly or
    by subtraction.
    """
    sizes = scores[scores["n"] > 0].groupby("group")["n"].min().sort_values()
    small = sizes[sizes < SMALLEST_GROUP]
    return set(sizes.index[: len(small) + 1] if 0 < small.sum() < SMALLEST_GROUP else small.index)


def drop_small_subgroups(results: Results, attributes: Collection[str]) -> None:
    """Their scores would give back the values that anonymising withholds."""
    scores = results.subgroup_scores
    if not len(scores):
        return
    telling = [
        (attribute, group)
        for attribute, rows in scores[scores["attribute"].isin(attributes)].groupby("attribute")
        for group in telling_groups(rows)
    ]

    def without_them(table: pd.DataFrame) -> pd.DataFrame:
        return (
            table[~pd.MultiIndex.from_frame(table[["attribute", "group"]]).isin(telling)]
            if telling
            else table
        )

    results.subgroup_scores = without_them(scores)
    results.subgroup_differences = without_them(results.subgroup_differences)


def results_to_keep(study: Study) -> Results:
    collected = Collected(study)
    _tables, results = analyse_study(collected)
    if names := study.frozen.attributes:
        columns = [
            "stratum",
            ACROSS_ARMS,
            *map(collected.column_for, names),
            *map(collected.category_column, names),
        ]
        drop_small_subgroups(results, columns)
    return results


def keep(study: Study, crowds: pd.Series | None) -> None:
    evaluation.keep_for_anonymous(study)
    unblinded = copy(study)
    unblinded.unblinded_at = study.unblinded_at or timezone.now()
    with snapshot():
        named = results_to_keep(unblinded)
        blind = results_to_keep(study).to_stored() if study.blind else None
    weights = named.weights if crowds is None else evened_out(named.weights, crowds)
    with transaction.atomic():
        # A second run that overlaps the first may have read coarsened attributes.
        if Study.objects.select_for_update().filter(pk=study.pk, results_final=False).exists():
            FinalReport(
                study=study,
                named=named.to_stored(),
                blind=blind,
                weights=storable(weights.to_dict()),
            ).save()
