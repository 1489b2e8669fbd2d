"""Equal weights count as that many people, however their sum is rounded."""

import pandas as pd
import pytest

from analysis.report.estimates import rests_on_few
from analysis.report.rows import Score, rows_of
from blindtaste.api import analyze
from tests.support.answers import questions, within


@pytest.mark.parametrize("population", [114, 119, 128])  # each gives 4.999…
def test_subgroups_of_five_take_part_in_the_interaction_test(population):
    responses = within(a=[1, 2, 3, 4, 5, 2, 3, 1, 4, 2], b=[2, 2, 5, 3, 4, 5, 5, 4, 5, 3])
    people = pd.DataFrame(
        {"participant": [f"p{n}" for n in range(10)], "age": ["young"] * 5 + ["old"] * 5}
    )
    counts = pd.DataFrame({"variable": "age", "category": ["young", "old"], "count": population})
    results = analyze(responses, questions("liking"), people, counts, strata="age")
    assert results.subgroup_tests["groups"].tolist() == [2]
    assert results.subgroup_tests["p"].notna().all()


@pytest.mark.parametrize("population", [101, 102, 106])  # each gives 29.999…
def test_thirty_people_are_not_marked_as_fewer(population):
    responses = within(a=[1, 2, 3] * 10, b=[2, 4, 5, 3, 3] * 6)
    people = pd.DataFrame(
        {"participant": [f"p{n}" for n in range(30)], "age": ["young", "old"] * 15}
    )
    counts = pd.DataFrame({"variable": "age", "category": ["young", "old"], "count": population})
    results = analyze(responses, questions("liking"), people, counts, strata="age")
    scores = rows_of(results.scores, Score)
    assert [rests_on_few(score) for score in scores] == [False, False]
