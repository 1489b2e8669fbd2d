"""The table of records is the one place that knows the measures."""

import pandas as pd
import pytest
from django.utils import translation

from analysis.metrics import evaluation
from analysis.metrics.evidence import Need
from analysis.metrics.measures import MEASURES, PerList
from analysis.report import measure_names
from blindtaste.api import list_metrics
from surveys.directions import HIGHER, LOWER
from tests.support.services import ROOT

LISTS = pd.DataFrame({"user_id": "ann", "item_id": ["a", "b"]})
RATINGS = LISTS.assign(rating=[5, 1])
CATALOGUE = pd.DataFrame({"item_id": ["a", "b"], "genres": ["X", "Y"]})


def keys_measured(**files):
    return list(list_metrics(LISTS, **files).values["measure"])


def test_with_every_file_each_record_gives_one_row():
    predictions = LISTS.assign(algorithm="lists", prediction=[4, 2])
    keys = keys_measured(
        holdout=RATINGS, history=LISTS, catalogue=CATALOGUE, predictions=predictions
    )
    assert sorted(keys) == sorted({measure.key for measure in MEASURES})
    assert keys.index("prediction_coverage") + 1 == keys.index("rmse")


def test_predictions_outside_the_holdout_give_a_coverage_and_no_errors():
    predictions = LISTS.assign(user_id="bo", algorithm="lists", prediction=[4, 2])
    keys = keys_measured(holdout=RATINGS, predictions=predictions)
    assert "prediction_coverage" in keys
    assert "rmse" not in keys


def test_a_new_measure_is_one_function_and_one_record(monkeypatch):
    def hits(run):
        return run.where_judged(run.hits)

    record = PerList(key="hits", label="Hits", better=HIGHER, compute=hits, needs=Need.HOLDOUT)
    monkeypatch.setattr(evaluation, "MEASURES", [*MEASURES, record])
    values = list_metrics(LISTS, RATINGS).values.set_index("measure")["value"]
    assert values["hits"] == 1
    assert "hits" not in keys_measured(history=LISTS)


def test_the_manual_defines_every_measure():
    manual = (ROOT / "docs/offline.md").read_text(encoding="utf-8")
    assert [measure.key for measure in MEASURES if f"`{measure.key}`" not in manual] == []


@pytest.mark.parametrize(
    ("measure", "better"),
    [("ndcg", HIGHER), ("gini", LOWER), ("popularity", None), ("q7: first pick", LOWER)],
)
def test_a_report_takes_the_direction_from_the_record(measure, better):
    assert measure_names.direction_of(measure) == better


def test_a_label_is_translated_where_it_is_shown():
    assert measure_names.of_all_lists("recall") == "Recall of all lists"
    with translation.override("zh-hans"):
        assert "召回率" in measure_names.of_all_lists("recall")
