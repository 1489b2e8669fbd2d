"""The sampling frame, its order, and who stands in for a preview."""

import pandas as pd
import pytest

from blindtaste.core.errors import Refusal
from surveys.building import draw_order, lifecycle, sampling_frame
from surveys.building.draw_order import STRATUM_COLUMN
from surveys.design.blueprint import Blueprint
from surveys.models import Kind, RankedList, Study


def test_a_wave_takes_the_first_of_each_stratum_and_nobody_from_one_that_is_not_named():
    ordered = pd.DataFrame({STRATUM_COLUMN: ["a", "b", "a", "c", "a", "b"]})
    assert draw_order.places(ordered).tolist() == [0, 0, 1, 0, 2, 1]
    wave = draw_order.first_of_each_stratum(ordered, {"a": 2, "b": 5})
    assert wave.index.tolist() == [0, 1, 2, 5]


def test_the_plan_has_what_opening_draws(studies):
    study = studies.draft(sample={"strata": ["activity"], "size": 6, "target": 3})
    plan = sampling_frame.eligible(Blueprint(study)).describe()
    lifecycle.open_study(study)
    planned = [(row.label, row.population, row.invited, row.target) for row in plan.rows]
    assert planned == list(study.cells.values_list("label", "population", "drawn", "target"))
    assert plan.totals.invited == study.participations.count()


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("allocation", Study.Allocation.NEYMAN, "needs a numeric column as its spread"),
        ("allocation", Study.Allocation.IMPORTANCE, "needs an importance column"),
        ("strata", ["user_id"], "more than 500 strata"),
    ],
)
def test_the_check_refuses_a_frame_that_could_not_be_drawn_from(studies, setting, value, cause):
    study = studies.draft(people=501, personal=False)
    setattr(study, setting, value)
    frame = sampling_frame.eligible(Blueprint(study))
    with pytest.raises(Refusal, match=cause):
        frame.check()


def test_the_check_refuses_a_value_that_the_population_table_lacks(studies):
    files = {"p.csv": "variable,category,count\ngender,F,10\ngender,X,10\n"}
    with pytest.raises(Refusal, match="“M” in “gender” is not in the population table"):
        studies.draft(files=files, weighting={"population": "p.csv"})


def test_a_preview_has_the_lists_of_somebody_who_has_them_all(studies):
    study = studies.draft()
    second_arm = RankedList.objects.filter(dataset__algorithms__name="beta-knn")
    second_arm.exclude(user_id="u004").delete()
    preview = lifecycle.start_preview(study)
    assert preview == study.participations.get(kind=Kind.PREVIEW, user_id="u004")
