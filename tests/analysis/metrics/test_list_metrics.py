import json
from itertools import permutations
from math import log2

import numpy as np
import pandas as pd
import pytest
from django.core.management import call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.metrics import categories
from blindtaste.api import Refusal, list_metrics

TREC = {
    "precision": "P_{k}",
    "recall": "recall_{k}",
    "ndcg": "ndcg_cut_{k}",
    "map": "map_cut_{k}",
    "mrr": "recip_rank",
    "hit_rate": "success_{k}",
}
CATALOGUE = pd.DataFrame({"item_id": list("abcdef"), "genres": ["X", "X|Y", "Y|Z", "W", "W", ""]})


def pairs(**items_by_user):
    """ann="ab" gives her items a and b; ann={"a": 5} gives ratings too."""
    rows = []
    for user, items in items_by_user.items():
        for item in items:
            row = {"user_id": user, "item_id": item}
            if isinstance(items, dict):
                row["rating"] = items[item]
            rows.append(row)
    return pd.DataFrame(rows)


def measured(lists, *files, **options):
    values = list_metrics({"x": lists}, *files, **options).values
    return dict(zip(values["measure"], values["value"], strict=True))


def notes_of(metrics):
    return " ".join(map(str, metrics.notes))


@pytest.mark.parametrize(("k", "names"), [(10, list(TREC)), (5, ["precision", "recall"])])
def test_movielens_equals_trec_eval(real_data, tmp_path, k, names):
    folder = real_data / "movielens"
    files = {
        "holdout": folder / "holdout.csv",
        "history": folder / "history.csv",
        "catalogue": folder / "movies.csv",
    }
    lists = (folder / "lists").iterdir()
    call_command("list_metrics", *lists, out=tmp_path / "out.csv", k=k, **files)
    ours = pd.read_csv(tmp_path / "out.csv").set_index(["algorithm", "measure"])
    expected = json.loads((folder / "trec_eval.json").read_text())
    assert len(expected) == 4
    for algorithm, theirs in expected.items():
        for name in names:
            row = ours.loc[(algorithm, name)]
            trec_name = TREC[name].format(k=k)
            assert row["value"] == pytest.approx(theirs[trec_name], abs=1e-8)
            assert row["n"] == theirs["users"]


def test_accuracy_by_hand():
    """Hits at 2, 3 and 6 of three relevant; at 4 and 8 of six; and nothing relevant for cy."""
    lists = pairs(ann="abcdefgh", bo="abcdefgh", cy="abcdefgh")
    holdout = pairs(ann=dict.fromkeys("bcf", 5), bo=dict.fromkeys("dhwxyz", 4), cy={"a": 3.5})
    figures = measured(lists, holdout, k=8)
    assert figures["map"] == pytest.approx(((1 / 2 + 2 / 3 + 3 / 6) / 3 + (1 / 4 + 2 / 8) / 6) / 2)
    assert figures["precision"] == pytest.approx(5 / 16)
    assert figures["recall"] == pytest.approx(2 / 3)
    assert figures["f1"] == pytest.approx((6 / 11 + 4 / 14) / 2)
    assert figures["mrr"] == pytest.approx(3 / 8)
    metrics = list_metrics({"x": lists}, holdout, k=8)
    assert "no relevant item in the holdout are left out of accuracy: x 1" in notes_of(metrics)
    # At length 3 ann has two hits and bo none; 12 items are known.
    point = metrics.curves.iloc[2]
    assert point["k"] == 3
    assert point["precision"] == pytest.approx(1 / 3)
    assert point["recall"] == pytest.approx(1 / 3)
    assert point["false_positive_rate"] == pytest.approx((1 / 9 + 3 / 6) / 2)


def test_without_ratings_every_holdout_row_is_relevant_and_a_short_list_keeps_its_k():
    figures = measured(pairs(ann="ab"), pairs(ann="bz"), k=4)
    assert figures["precision"] == pytest.approx(1 / 4)
    assert figures["ndcg"] == pytest.approx((1 / log2(3)) / (1 + 1 / log2(3)))
    assert "ndpm" not in figures
    assert "novelty" not in figures


def test_r_score_by_hand():
    holdout = pairs(ann={"a": 1, "b": 4, "c": 5, "z": 5})
    figures = measured(pairs(ann="abc"), holdout, k=3, half_life=2)
    assert figures["r_score"] == pytest.approx((0 + 1 / 2 + 2 / 4) / (2 + 2 / 2 + 1 / 4))


def test_ndpm_by_hand():
    """Of five strict pairs, a-b, a-y and b-y are contradicted, and the unlisted y-z is tied."""
    figures = measured(pairs(ann="ab"), pairs(ann={"a": 2, "b": 4, "y": 5, "z": 2}))
    assert figures["ndpm"] == pytest.approx(3.5 / 5)


@settings(max_examples=40)
@given(
    st.permutations("abcdefg"),
    st.dictionaries(st.sampled_from("abcdef"), st.integers(1, 5)),
    st.integers(1, 7),
)
def test_ndpm_equals_a_count_of_pairs(order, ratings, k):
    ratings = ratings | {"g": 5, "h": 1}
    rank = {item: order.index(item) if item in order[:k] else k for item in ratings}
    penalties = []
    for worse, better in permutations(ratings, 2):
        if ratings[worse] >= ratings[better]:
            continue
        if rank[worse] == rank[better]:
            penalties.append(0.5)
        else:
            penalties.append(1 if rank[worse] < rank[better] else 0)
    figures = measured(pairs(ann=order, bo="a"), pairs(bo={"a": 1}, ann=ratings), k=k)
    assert figures["ndpm"] == pytest.approx(np.mean(penalties))


def test_prediction_errors_by_hand():
    holdout = pairs(ann={"a": 5, "b": 4, "c": 2, "d": 1}, bo={"a": 5})
    predicted = pairs(ann={"a": 4, "b": 2, "c": 2, "d": 3}, stranger={"a": 1})
    predicted = predicted.rename(columns={"rating": "prediction"})
    figures = measured(pairs(ann="a"), holdout, predictions={"x": predicted})
    expected = {
        "rmse": 1.5,
        "mae": 1.25,
        "nrmse": 1.5 / 4,
        "nmae": 1.25 / 4,
        "auc": 2.5 / 4,
        "prediction_coverage": 4 / 5,
    }
    assert {name: figures[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("tabulated", [0, 3000])
def test_catalogue_and_history_measures_by_hand(monkeypatch, tabulated):
    monkeypatch.setattr(categories, "MOST_TABULATED_SETS", tabulated)
    history = pairs(ann="ad", bo="adb", cy="ad", di="ade", ed="ad", fy="a", gus="a", hal="a")
    figures = measured(pairs(ann="abc"), pairs(ann="b"), history, CATALOGUE, cold_below=2)
    distances = [(0 + 1) / 2, (1 / 2 + 1) / 2, 1]  # of a, b and c from ann's a and d
    expected = {
        "diversity": 1 - (1 / 2 + 0 + 1 / 3) / 3,
        "category_coverage": 3 / 4,
        "novelty": (0 + 3 + 3) / 3,
        "popularity": (1 + 1 / 8 + 0) / 3,
        "long_tail": 2 / 3,  # a and d make up 13 of 15 interactions
        "unexpectedness": sum(distances) / 3,
        "serendipity": distances[1] / 3,
        "catalogue_coverage": 3 / 6,
        "user_coverage": 1 / 8,
        "cold_item_coverage": 2 / 4,
        "cold_user_coverage": 0,
        "gini": (1 + 3 + 5) / 3 / 5,
        "entropy": log2(3),
    }
    assert {name: figures[name] for name in expected} == pytest.approx(expected)


def test_an_item_without_categories_is_left_out_of_distances():
    assert measured(pairs(ann="abf"), catalogue=CATALOGUE)["diversity"] == 0.5


def test_overlap_and_one_list_for_everyone():
    lists = {"own": pairs(ann="abcd", bo="wxyz"), "same": pd.DataFrame({"item_id": list("cdef")})}
    metrics = list_metrics(lists, pairs(ann="e", bo="q"))
    values = metrics.values.set_index(["algorithm", "measure"])["value"]
    assert values["own", "overlap:same"] == values["same", "overlap:own"] == 0.25
    assert values["same", "hit_rate"] == 0.5


def test_repeats_are_named_and_contradictions_refused():
    twice = pd.concat([pairs(ann={"a": 5, "b": 5}), pairs(ann={"a": 5})])
    metrics = list_metrics({"x": pairs(ann="a")}, twice)
    assert "row 3. Each pair counts once" in str(metrics.notes[0])
    assert metrics.values.set_index("measure").loc["recall", "value"] == 0.5
    with pytest.raises(Refusal, match="holdout, row 3: item “a” has another rating"):
        list_metrics({"x": pairs(ann="a")}, twice.assign(rating=[5, 5, 1]))
    with pytest.raises(Refusal, match="x, row 2: item “q” is not in the catalogue"):
        list_metrics({"x": pairs(ann="aq")}, catalogue=CATALOGUE)


def test_files_as_pandas_saves_them_give_the_same_figures():
    catalogue = pd.DataFrame(
        {"item_id": [1, 2, 3], "genres": ["['Film Noir', \"Kids'\"]", "['Film Noir']", "[]"]}
    )
    holdout = pd.DataFrame(
        {"user_id": ["7.0"] * 2, "item_id": ["2.0", "1.0"], "Rating (1-5)": [5, 1]}
    )
    lists = pd.DataFrame({"user_id": 7, "item_id": [1, 2, 3], "pred_score": [0.2, 0.9, 0.1]})
    figures = measured(lists, holdout, None, catalogue, k=3)
    assert figures["mrr"] == 1
    assert figures["precision"] == 1 / 3
    assert figures["diversity"] == 0.5
    packed = pd.DataFrame({"user_id": [7], "item_id": [[2, 1, 3]]})
    assert measured(packed, holdout, None, catalogue, k=3) == figures


def test_what_could_make_a_figure_wrong_is_said():
    lists = pairs(ann="ab").assign(fit=[1, 2])
    holdout = pairs(ann="YZ").assign(thumbs=[0, 1])
    notes = notes_of(list_metrics({"x": lists}, holdout))
    assert "Not used: fit" in notes
    assert "Not used: thumbs" in notes
    assert "“a” against “Y”" in notes
    assert "still divides by 10" in notes
    assert "reaches 4" in repr(list_metrics({"x": lists}, pairs(ann={"a": 1})).notes)
