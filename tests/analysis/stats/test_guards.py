import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.engine.analyse import analyse
from analysis.engine.inputs import Settings
from analysis.readers.answers import read_tables
from analysis.readers.inputs import FrameReader
from analysis.report.document import Document
from analysis.stats.margins import Stop
from analysis.stats.weighting import weigh
from blindtaste.api import Refusal, analyze

QUESTIONS = pd.DataFrame(
    {"question": ["q"], "construct": ["liking"], "reversed": [0], "min": [1], "max": [5]}
)


def responses(**answers):
    rows = [
        (f"p{n}", algorithm, "q", value)
        for algorithm, values in answers.items()
        for n, value in enumerate(values)
    ]
    return pd.DataFrame(rows, columns=["participant", "algorithm", "question", "value"]).dropna()


def report(results):
    return Document(results).html().decode()


def categories(**counts):
    """Each keyword is a category, with its number of people. `_` is for those with no value."""
    names = [name.replace("_", "") for name in counts]
    return pd.DataFrame({"group": np.repeat(names, list(counts.values()))})


def test_with_equal_weights_it_is_the_paired_t_test():
    a, b = np.random.default_rng(1).integers(1, 6, (2, 25))
    difference = analyze(responses(a=a, b=b), QUESTIONS).differences.iloc[0]
    t_test = stats.ttest_rel(a, b)
    assert difference.p == pytest.approx(t_test.pvalue)
    assert (difference.low, difference.high) == pytest.approx(tuple(t_test.confidence_interval()))
    pooled_sd = np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2)
    assert difference.d == pytest.approx((a - b).mean() / pooled_sd)


def test_scoring_reverses_needs_half_and_averages_repeats_first():
    questions = pd.DataFrame(
        {"question": list("wxyz"), "construct": "c", "reversed": [0, 1, 0, 0], "min": -3, "max": 3}
    )
    rows = [
        ("p1", 1, "w", 3),
        ("p1", 1, "x", -1),
        ("p1", 2, "w", 0),
        ("p1", 2, "y", 0),
        ("p2", 1, "w", -3),
        ("p3", 1, "w", -2),
        ("p3", 1, "z", -2),
    ]
    frame = pd.DataFrame(rows, columns=["participant", "position", "question", "value"])
    score = analyze(frame.assign(algorithm="a"), questions).scores.iloc[0]
    p1 = (2 + 0) / 2
    p3 = -2
    assert score.n == 2
    assert score.estimate == (p1 + p3) / 2


def test_a_small_category_joins_the_one_of_most_similar_weight():
    population = {"group": {"large": 5000, "usual": 4000, "staff": 20, "unheard": 2}}
    weights = weigh(categories(large=2, usual=40, staff=20), population, "group")
    assert weights.margins[0].merged == ["staff + unheard", "large + usual"]
    assert weights.w.tolist() == pytest.approx([9000 / 42] * 42 + [22 / 20] * 20)


def test_an_ordered_category_joins_its_neighbour():
    people = pd.DataFrame({"age": ["<30"] * 2 + ["30-49"] * 9 + ["50+"] * 3})
    weights = weigh(people, {"age": {"50+": 1, "<30": 1, "30-49": 1}}, rake=["age"])
    assert weights.margins[0].labels == ["<30 + 30-49", "50+"]


def test_a_merge_is_reported():
    people = categories(a=6, b=2).assign(participant=[f"p{n}" for n in range(8)])
    population = pd.DataFrame({"variable": "group", "category": ["a", "b"], "count": [5, 5]})
    results = analyze(responses(x=[1, 2] * 4), QUESTIONS, people, population, strata="group")
    assert "were merged: a + b" in report(results)
    beside_the_verdict = [
        block.text for block in Document(results).verdicts[0].blocks if block.kind == "text"
    ]
    warning = "“b” as “group” are 50% of the population but are hardly represented"
    assert any(warning in text for text in beside_the_verdict)


@pytest.mark.parametrize("rows", [{"not given": 80}, {"Not given": 30, "not given": 50}])
def test_no_value_keeps_its_count_where_the_table_has_one(rows):
    weights = weigh(categories(a=3, b=3, _=4), {"group": {"a": 15, "b": 5} | rows}, rake=["group"])
    assert np.bincount(weights.margins[0].codes, weights.w) == pytest.approx([15, 5, 80])


def test_against_an_outside_table_no_value_holds_its_sample_share():
    weights = weigh(categories(a=3, b=3, _=4), {"group": {"a": 75, "b": 25}}, rake=["group"])
    assert np.bincount(weights.margins[0].codes, weights.w) == pytest.approx([45, 15, 40])


def test_an_unknown_category_stops_and_is_named():
    with pytest.raises(Stop, match="“b” as “group”"):
        weigh(categories(a=3, b=3), {"group": {"a": 1}}, rake=["group"])


def test_raking_that_cannot_converge_stops_and_names_the_margin():
    people = categories(a=5, b=5).assign(twin=list("xxxxxyyyyy"))
    with pytest.raises(Stop, match=r"does not converge on “(group|twin)”"):
        weigh(people, {"group": {"a": 8, "b": 2}, "twin": {"x": 2, "y": 8}}, rake=["group", "twin"])


def test_a_respondent_who_alone_links_two_margins_stops():
    people = categories(a=5, b=5).assign(twin=list("xxxxyyyyyy"))
    with pytest.raises(Stop, match="One respondent alone"):
        weigh(people, {"group": {"a": 6, "b": 4}, "twin": {"x": 4, "y": 6}}, rake=["group", "twin"])


def test_a_stop_becomes_a_report_that_explains_it():
    people = categories(a=3, b=3).assign(participant=[f"p{n}" for n in range(6)])
    population = pd.DataFrame({"variable": "group", "category": ["a"], "count": [5]})
    frames = {
        "responses": responses(x=[1, 2] * 3),
        "questions": QUESTIONS,
        "participants": people,
        "population": population,
    }
    settings = Settings(rake=["group"])
    results = analyse(read_tables(FrameReader(frames), settings), settings)
    assert results.scores["estimate"].isna().all()
    assert "not in the population table" in report(results)
    with pytest.raises(Refusal, match="not in the population table"):
        analyze(*frames.values(), rake=["group"])


@pytest.mark.parametrize(
    ("answers", "says"),
    [
        ({"a": [4], "b": [2]}, "Only one person"),
        ({"a": [4, 5, 3, 4], "b": [2, 1, 2, 3]}, "fewer than 5 people"),
        ({"a": [4] * 20, "b": [2] * 20}, "answers are identical"),
    ],
)
def test_no_interval_is_invented(answers, says):
    results = analyze(responses(**answers), QUESTIONS)
    assert results.differences.estimate[0] == 2
    assert results.scores[["se", "low", "high"]].isna().all(axis=None)
    assert results.differences[["se", "low", "p", "p_holm"]].isna().all(axis=None)
    assert says in report(results)
    assert "No verdict" in report(results)


def test_an_arm_with_nobody_is_reported_and_the_others_are_still_compared():
    results = analyze(
        responses(a=[4, 5] * 5, b=[1, 2, 2, 3, 1] * 2), QUESTIONS, algorithms=["a", "b", "c"]
    )
    assert results.scores.n.tolist() == [10, 10, 0]
    assert results.differences.p_holm.notna().tolist() == [True, False, False]
    assert "Nobody has rated: c" in report(results)


def test_small_effective_n_and_large_design_effect_are_said_beside_the_figure():
    people = pd.DataFrame(
        {"participant": [f"p{n}" for n in range(60)], "spend": [100] * 10 + [1] * 50}
    )
    answers = responses(a=[4, 5, 3] * 20, b=[1, 2] * 30)
    html = report(analyze(answers, QUESTIONS, people, importance="spend"))
    assert "effective n is below 30" in html
    assert "design effect is above 3" in html
    assert "weighted by importance" in html


def test_comparisons_that_do_not_connect_are_refused():
    pairs = [("a", "b"), ("b", "a"), ("c", "d")] * 5
    frame = pd.DataFrame([(f"p{n}", *pair, "q", 1 + n % 5) for n, pair in enumerate(pairs)])
    frame.columns = ["participant", "left", "right", "question", "value"]
    with pytest.raises(Refusal, match="nothing links c, d"):
        analyze(frame, QUESTIONS)


def test_sides_that_never_changed_give_strengths_and_say_so():
    frame = responses(b=[4, 5, 4, 3, 4, 4]).rename(columns={"algorithm": "right"}).assign(left="a")
    results = analyze(frame, QUESTIONS)
    assert results.differences.estimate[0] == pytest.approx(-1)
    assert "never changed sides" in report(results)


def test_people_who_gave_no_answer_take_no_share_of_the_weights():
    people = pd.DataFrame({"participant": [f"p{n}" for n in range(9)], "group": list("aaabbbbbb")})
    population = pd.DataFrame({"variable": "group", "category": ["a", "b"], "count": [50, 50]})
    answers = responses(x=[5, 5, 5, 1, 1, 1])
    results = analyze(answers, QUESTIONS, people, population, strata="group")
    assert results.scores.estimate[0] == 3
