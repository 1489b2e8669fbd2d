"""The report's detail, on simulated answers with known causes."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from django.utils import translation

from analysis.engine.results import Results
from analysis.report import latex
from analysis.report.blocks import Grid
from analysis.report.document import Document
from blindtaste.api import analyze
from tests.support.reference import WEIGHTINGS, tables

PEOPLE = 400


def study(design="within", **scores):
    """Each keyword makes a construct from the rows: person, arm (0 or 1), position and young."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"person": np.repeat(range(PEOPLE), 2), "position": [1, 2] * PEOPLE})
    rows["arm"] = (rows["person"] + rows["position"]) % 2
    rows["young"] = rows["person"] % 4 < 2
    if design == "between":
        rows = rows[rows["position"] == 1]
    for name, make in scores.items():
        rows[name] = make(rows) + rng.normal(0, 0.5, len(rows))
    frame = rows.assign(
        participant=rows["person"],
        algorithm=rows["arm"].map({0: "a", 1: "b"}),
        age=rows["young"].map({True: "young", False: "old"}),
    )
    questions = pd.DataFrame(
        {"question": list(scores), "construct": list(scores), "min": -20, "max": 20}
    )
    return frame[["participant", "algorithm", "position", "age", *scores]], questions


@pytest.mark.parametrize("design", ["within", "between"])
def test_a_gap_that_differs_by_group_is_found_and_an_equal_one_is_not(design):
    made = study(design, differs=lambda r: r.arm * r.young, same=lambda r: r.arm + r.young)
    assert analyze(*made).subgroup_tests.empty
    results = analyze(*made, subgroups=["age"])
    p = results.subgroup_tests.set_index("construct")["p"]
    assert p["differs"] < 1e-6
    assert p["same"] > 0.05
    differences = results.subgroup_differences.query("construct == 'differs'")
    gaps = differences.set_index("group")["estimate"]
    assert gaps.to_dict() == pytest.approx({"old": 0, "young": -1}, abs=0.2)


@pytest.mark.parametrize("design", ["within", "between"])
def test_the_regression_finds_how_much_of_a_gap_goes_with_each_construct(design):
    made = study(
        design,
        novelty=lambda r: r.arm,
        trust=lambda r: 0,
        satisfaction=lambda r: 0.6 * r.novelty + 0.4 * r.arm,
    )
    results = analyze(*made)
    assert results.regression["estimate"].tolist() == pytest.approx([0.6, 0], abs=0.13)
    parts = results.paths.set_index("via")["estimate"].to_dict()
    assert parts == pytest.approx({"novelty": -0.6, "trust": 0, "direct": -0.4}, abs=0.15)
    assert "associations, not causes" in Document(results).html().decode()


def test_a_construct_that_never_varies_leaves_the_other_paths_whole():
    responses, questions = study(
        novelty=lambda r: r.arm, satisfaction=lambda r: r.novelty, flat=lambda r: 0
    )
    results = analyze(responses.assign(flat=5), questions)
    assert results.paths["via"].tolist() == ["novelty", "direct"]
    assert results.paths["low"].notna().all()
    gap = results.differences.query("construct == 'satisfaction'")["estimate"].item()
    assert results.paths["estimate"].sum() == pytest.approx(gap)


def test_a_scale_may_start_at_a_half():
    responses, questions = study(liking=lambda r: 0)
    responses["liking"] = 1 + responses.index % 5
    assert len(analyze(responses, questions.assign(min=0.5, max=5)).scores) == 2


def test_a_persons_mood_is_no_association_within_subjects():
    results = analyze(*study(trust=lambda r: r.person % 7, satisfaction=lambda r: r.person % 7))
    assert results.correlations["r"][0] > 0.9
    assert abs(results.regression["estimate"][0]) < 0.13


def test_order_effects_and_the_first_list_alone():
    results = analyze(*study(liking=lambda r: r.arm * (r.position == 2) - r.position))
    assert results.order_effects["estimate"][0] == pytest.approx(-0.5, abs=0.1)
    assert results.differences["estimate"][0] == pytest.approx(-0.5, abs=0.1)
    first_list = results.sensitivity.query("variant == 'first_list'")
    assert first_list["estimate"].item() == pytest.approx(0, abs=0.15)


def test_a_verdict_that_rests_on_the_weights_or_on_exclusions_is_called_out():
    responses, questions = study(liking=lambda r: r.arm * np.where(r.young, 1, -1))
    population = pd.DataFrame({"variable": "age", "category": ["young", "old"], "count": [90, 10]})
    weighted = Document(analyze(responses, questions, population=population, strata="age"))
    assert weighted.headlines[0][1].startswith("b scores highest.")
    assert b"another analysis: No weights" in weighted.html()
    people = responses.drop_duplicates("participant")[["participant", "age"]]
    only_young = people.assign(included=people["age"] == "young")
    excluding = Document(analyze(responses, questions, only_young))
    assert b"another analysis: Excluded people put back" in excluding.html()


def test_no_clear_difference_says_how_large_one_could_be():
    results = analyze(*study(liking=lambda r: 0))
    largest = results.differences[["low", "high"]].abs().max(axis=None)
    headline = Document(results).headlines[0][1]
    assert f"No clear difference. Gaps of up to {largest:.2f} points" in headline


def test_a_wrongly_keyed_item_is_named_and_only_that_one():
    responses, questions, *_ = tables("within")
    assert not analyze(responses, questions).item_rest["suspect"].any()
    questions.loc[questions["question"] == "trust_3", "reversed"] = 0
    results = analyze(responses, questions)
    assert results.item_rest.query("suspect")["question"].tolist() == ["trust_3"]
    assert "wrongly keyed" in str(results.notes[0])


def test_a_composite_exists_only_when_asked_for():
    made = study(trust=lambda r: 3 * r.arm, worry=lambda r: r.arm)
    assert "composite" not in set(analyze(*made).scores["construct"])
    results = analyze(*made, composite={"trust": 3, "worry": -1})
    scores = results.scores.query("algorithm == 'b'").set_index("construct")["estimate"]
    assert scores["composite"] == pytest.approx((3 * scores["trust"] - scores["worry"]) / 4)


@pytest.mark.parametrize("design", ["within", "between", "side-by-side"])
def test_the_report_is_one_file_and_survives_storing(design):
    results = analyze(*tables(design), primary="trust", **WEIGHTINGS["raked_importance"])
    document = Document(results)
    html = document.html().decode()
    assert document.verdicts[0].title == "Trust"
    assert "raked to the population&#x27;s margins of age, gender" in html
    assert not re.search(r'(src|href)="(?!#|data:)|<script|\bnan\b', html)
    assert Document(Results.from_stored(results.to_stored())).html().decode() == html
    assert all(ElementTree.fromstring(chart.svg).tag.endswith("svg") for chart in document.charts())
    shares = results.distributions.groupby(["question", "algorithm", "against"])["share"].sum()
    assert shares.tolist() == pytest.approx([1] * 36)
    balance = results.balance
    assert balance["weighted"].tolist() == pytest.approx(balance["population"].tolist())
    with translation.override("zh-hans"):
        assert "满意度" in Document(results).html().decode()


def test_names_stay_text_in_the_report_and_in_pasted_tables():
    responses, questions = study(liking=lambda r: r.arm)
    responses["algorithm"] = responses["algorithm"].replace({"a": "<script>x</script>", "b": "b"})
    assert b"<script" not in Document(analyze(responses, questions)).html()
    grid = Grid("50% of a_b", ["x", "y"], [["a|b & \\c", "<0.001"]])
    assert r"a|b \& {\textbackslash}c & \ensuremath{<}0.001" in latex.tables([grid]).replace(
        r"{\textbar}", "|"
    )
    assert r"\caption{50\% of a\_b}" in latex.tables([grid])
    assert grid.markdown().endswith(r"| a\|b & \\c | \<0.001 |")
