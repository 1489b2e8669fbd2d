"""Users who have a relevant item in the holdout, and no list from an algorithm."""

import pandas as pd
import pytest

from analysis.study import list_measures
from analysis.study.evaluation import digest_of_inputs
from blindtaste.api import list_metrics
from surveys.design.blueprint import Blueprint
from tests.analysis.metrics.test_list_metrics import CATALOGUE, notes_of, pairs

ACCURACY = ["ndcg", "precision", "recall", "f1", "hit_rate", "map", "mrr", "r_score"]
LIKED = {"a": 5, "b": 5}
HOLDOUT = pairs(u1=LIKED, u2=LIKED, u3=LIKED, u4={"a": 1})
LISTS = {"full": pairs(u1="ab", u2="ca", u3="ad"), "picky": pairs(u1="ab")}


def figures(metrics, algorithm):
    return metrics.values.set_index(["algorithm", "measure"]).loc[algorithm]


def test_they_count_as_zero_in_accuracy_and_in_the_curves():
    metrics = list_metrics(LISTS, HOLDOUT, k=2)
    picky = figures(metrics, "picky").loc[ACCURACY]
    assert picky["value"].tolist() == pytest.approx([1 / 3] * len(ACCURACY))
    assert set(picky["n"]) == {3}
    assert figures(metrics, "full").loc["precision", "value"] == pytest.approx(2 / 3)
    curve = metrics.curves[metrics.curves["algorithm"] == "picky"]
    assert curve["precision"].tolist() == pytest.approx([1 / 3, 1 / 3])
    assert curve["recall"].tolist() == pytest.approx([1 / 6, 1 / 3])
    assert curve["false_positive_rate"].tolist() == [0, 0]
    assert "no list count as 0 in accuracy: full 0, picky 2." in notes_of(metrics)


def test_they_count_although_no_algorithm_has_a_list_for_them():
    metrics = list_metrics({"picky": LISTS["picky"]}, HOLDOUT, k=2)
    assert figures(metrics, "picky").loc["ndcg", "value"] == pytest.approx(1 / 3)


def test_there_is_no_note_where_everyone_is_served():
    metrics = list_metrics({"full": LISTS["full"]}, HOLDOUT, k=2)
    assert "no list" not in notes_of(metrics)


def test_no_other_measure_counts_them():
    history = pairs(u1="cd", u2="d", u3="e", u4="f")
    holdout = pd.concat([HOLDOUT, pairs(u1={"c": 1}, u2={"e": 1})])
    of_the_served = holdout[holdout["user_id"] == "u1"]
    with_them = figures(list_metrics(LISTS, holdout, history, CATALOGUE, k=2), "picky")
    without = figures(list_metrics(LISTS, of_the_served, history, CATALOGUE, k=2), "picky")
    pd.testing.assert_frame_equal(with_them.drop(ACCURACY), without.drop(ACCURACY))
    assert with_them.loc["user_coverage", "value"] == 1 / 4
    assert with_them.loc["diversity", "value"] == 1 / 2


def draft_serving(studies, first, second, files=None, **options):
    """Every list is perfect, and the holdout has four users."""

    def rows(users):
        return "user_id,item_id\n" + "".join(f"u00{user},100\n" for user in users)

    lists = {"alpha-mf.csv": rows(first), "beta-knn.csv": rows(second)}
    files = {"holdout.csv": rows("0123"), **lists, **(files or {})}
    offline = {"holdout": "holdout.csv"}
    return studies.draft(people=4, arms=2, files=files, offline=offline, **options)


def ndcg_and_notes(study):
    metrics = list_measures.of_imported_lists(Blueprint(study))
    return metrics.values.query("measure == 'ndcg'")["value"].tolist(), notes_of(metrics)


def test_a_study_counts_only_those_whom_another_of_its_algorithms_serves(studies):
    ndcg, notes = ndcg_and_notes(draft_serving(studies, "01", "0"))
    assert ndcg == [1, 1 / 2]
    assert "count as 0 in accuracy: alpha-mf 0, beta-knn 1." in notes
    assert "outside the study, and left out of accuracy: alpha-mf 2, beta-knn 2." in notes


@pytest.mark.parametrize("experiment", [{"arm_column": "arm"}, {"outcomes": "outcomes.csv"}])
def test_in_an_ab_test_the_users_of_the_other_arm_are_no_misses(studies, experiment):
    arms = ["u000,alpha-mf", "u001,alpha-mf", "u002,beta-knn", "u003,beta-knn"]
    files = {
        "panel.csv": "user_id,arm\n" + "".join(f"{row}\n" for row in arms),
        "outcomes.csv": "user_id,algorithm,clicks\n" + "".join(f"{row},1\n" for row in arms),
    }
    study = draft_serving(studies, "01", "23", files, design="between", experiment=experiment)
    ndcg, notes = ndcg_and_notes(study)
    assert ndcg == [1, 1]
    assert "count as 0" not in notes
    assert "left out of its accuracy: alpha-mf 2, beta-knn 2." in notes


def test_naming_the_production_arms_makes_a_stored_evaluation_stale(studies):
    study = draft_serving(studies, "01", "23")
    before = digest_of_inputs(study)
    study.arm_column = "arm"
    assert digest_of_inputs(study) != before
