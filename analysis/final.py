"""What an anonymised study keeps of its results, which can no longer be computed."""

from copy import copy

import pandas as pd
from django.utils import timezone

from analysis import offline
from analysis.frames import Collected
from analysis.models import FinalReport
from analysis.results import storable
from analysis.studies import analyse_study
from blindtaste.core.database import snapshot
from panels.attributes import SMALLEST_GROUP
from surveys.models import Study


def evened_out(weights: pd.Series, crowds: pd.Series) -> pd.Series:
    """A weight tells a person's stratum and importance, so each gets their crowd's mean; in a tiny study, none."""
    by_crowd = weights.groupby(crowds.reindex(weights.index))
    return by_crowd.transform("mean")[by_crowd.transform("size") >= SMALLEST_GROUP]


def keep(study: Study, crowds: pd.Series | None) -> None:
    offline.keep_for_anonymous(study)
    unblinded = copy(study)
    unblinded.unblinded_at = study.unblinded_at or timezone.now()
    with snapshot():
        named = analyse_study(Collected(unblinded))[1]
        blind = analyse_study(Collected(study))[1].to_stored() if study.blind else None
    weights = named.weights if crowds is None else evened_out(named.weights, crowds)
    FinalReport(study=study, named=named.to_stored(), blind=blind, weights=storable(weights.to_dict())).save()
