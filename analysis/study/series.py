"""The trend of a series, from its studies' stored reports."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd
from django.db.models import Exists, OuterRef

from analysis.engine import estimate, influence, trend
from analysis.engine.inputs import Tables
from analysis.engine.results import Results
from analysis.models import Report
from analysis.study import watching
from blindtaste.core.models import User
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import looks
from surveys.models import COMPLETE_AND_KEPT, Kind, Status, Study
from surveys.taking.series import completers_of

TREND_TABLES = ["trend", "attrition"]
ATTRITION_COLUMNS = [
    *["study", "opened_on", "invited", "started", "complete"],
    *["asked_again", "returned", "attrition"],
]


def influence_to_store(study: Study, tables: Tables, results: Results) -> bytes | None:
    """None outside a series, and where there are no scores."""
    if not (study.in_series_id and results.summary.estimated):
        return None
    settings = results.settings
    if study.results_final:  # the weights are gone, but the correlation hardly depends on them
        settings = replace(settings, strata=None, rake=[], importance=None)
    return influence.table_of(estimate.start(tables, settings)).to_parquet()


@dataclass
class Trend:
    studies: list[Study]  # in the order of opening
    snapshots: list[trend.Snapshot]  # of those whose results were read
    table: pd.DataFrame
    attrition: pd.DataFrame

    def tables(self) -> dict[str, pd.DataFrame]:
        return dict(zip(TREND_TABLES, [self.table, self.attrition], strict=True))


def trend_of(studies: Sequence[Study], user: User | None, how: str) -> Trend:
    """It has no scores of a sealed study, so to read it is no first look."""
    unsealed = [study for study in studies if not looks.is_sealed(study)]
    for study in unsealed:
        watching.before_showing(study, user, how)
    snapshots = [snapshot for snapshot in map(snapshot_of, unsealed) if snapshot]
    return Trend(list(studies), snapshots, trend.table_of(snapshots), attrition_of(studies))


def snapshot_of(study: Study) -> trend.Snapshot | None:
    """None until a job has stored its report."""
    stored = Report.objects.filter(study=study).values_list("results", "influence").first()
    if stored is None:
        return None
    results = Results.from_stored(stored[0])
    parquet = stored[1]
    if parquet is None and results.summary.estimated:
        return None  # it is from before the study joined the series
    table = pd.read_parquet(io.BytesIO(parquet)) if parquet else pd.DataFrame()
    blueprint = Blueprint(study)
    labels = {condition.code: blueprint.arm_label(condition) for condition in blueprint.conditions}
    return trend.Snapshot(study.slug, results, table, labels)


def attrition_of(studies: Sequence[Study]) -> pd.DataFrame:
    """Of those who completed the study before and were asked again, the share who were lost.

    While a study runs, they may still come.
    """
    rows = []
    for last, study in zip([None, *studies], studies, strict=False):
        people = study.participations.filter(kind=Kind.REAL).exclude(status=Status.WAITING)
        completed_last = completers_of(last.pk if last else None)
        again = people.filter(Exists(completed_last.filter(pseudonym=OuterRef("pseudonym"))))
        asked_again = again.count()
        returned = again.filter(COMPLETE_AND_KEPT).count()
        assert study.opened_at
        row = (
            study.slug,
            study.opened_at.date().isoformat(),
            people.count(),
            people.exclude(consented_at=None).count(),
            people.filter(COMPLETE_AND_KEPT).count(),
            asked_again,
            returned,
            1 - returned / asked_again if asked_again and not study.is_running else None,
        )
        rows.append(row)
    return pd.DataFrame(rows, columns=ATTRITION_COLUMNS).astype({"attrition": float})
