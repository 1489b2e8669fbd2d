"""Side by side: strengths against the pairs' own results, the effect size, and reliability."""

import numpy as np
import pandas as pd
import pytest

from analysis.report.document import Document
from blindtaste.api import analyze
from tests.support.answers import questions, text_of, within

LIKING = questions("liking")


def comparisons(**leanings):
    """ab=[...] holds how far each person leans to a over b. Sides alternate."""
    rows = []
    for (first, second), values in leanings.items():
        for n, lean in enumerate(values):
            sides = (second, first, 3 + lean) if n % 2 else (first, second, 3 - lean)
            rows.append((f"p{n}", *sides))
    return pd.DataFrame(rows, columns=["participant", "left", "right", "liking"])


def test_no_winner_is_called_that_clearly_lost_head_to_head():
    lost = [-1] * 56 + [1] * 12
    results = analyze(comparisons(ab=lost, ac=[2] * 60 + [1] * 8, bc=[-1] * 60 + [0] * 8), LIKING)
    a_minus_b = results.differences.iloc[0]
    assert a_minus_b["estimate"] > 0
    assert a_minus_b["p_holm"] < 0.001
    assert a_minus_b["clear"] == 0
    assert results.head_to_head["estimate"][0] == pytest.approx(-44 / 68)
    assert results.ranking_fit["p"][0] < 0.001
    headline = Document(results).headlines[0][1]
    assert headline.startswith("No single winner: the head-to-head results do not fit one ranking.")
    text = text_of(results)
    assert "points higher over all comparisons, but 0.65 points lower head to head" in text


def test_a_perfect_circle_tells_each_head_to_head_result():
    wins = [1, 1, 1, 1, 1, 1, 0, 0] * 5
    results = analyze(comparisons(ab=wins, bc=np.roll(wins, 2), ca=np.roll(wins, 4)), LIKING)
    text = text_of(results)
    result = "c scores 0.75 points above a head to head, but not clearly over all comparisons."
    assert result in text
    assert "No clear difference between" not in text


def test_a_unanimous_defeat_counts_although_it_has_no_interval():
    results = analyze(comparisons(ab=[-1] * 40, ac=[2] * 40, bc=[-2, -2, -1, -1] * 10), LIKING)
    assert results.differences["estimate"][0] > 0
    assert results.winner("liking") is None


def test_results_that_add_up_fit_and_keep_their_winner():
    answers = comparisons(ab=[1, 1, 0, 0] * 10, bc=[0, 1, 1, 0] * 10, ac=[2, 0, 1, 1] * 10)
    results = analyze(answers, LIKING)
    test = results.ranking_fit.iloc[0]
    assert [test.f, test.df1, test.p] == pytest.approx([0, 1, 1], abs=1e-6)
    assert Document(results).headlines[0][1].startswith("a scores highest.")
    assert "one ranking" not in text_of(results)


def test_d_is_in_residual_standard_deviations():
    leanings = np.array([2, 2, 1, 1] * 10)
    difference = analyze(comparisons(ab=leanings), LIKING).differences.iloc[0]
    assert difference["d"] == pytest.approx(leanings.mean() / leanings.std(ddof=1))


def test_a_gap_between_algorithms_is_no_reliability():
    rng = np.random.default_rng(0)
    items = pd.DataFrame({"question": list("xyz"), "construct": "liking", "min": 1, "max": 5})
    noise = pd.concat(
        within(code, a=rng.integers(4, 6, 500), b=rng.integers(1, 3, 500)) for code in "xyz"
    )
    results = analyze(noise, items)
    pooled = results.reliability.query("algorithm == ''")
    assert pooled["alpha"].item() == pytest.approx(0, abs=0.12)
    assert results.item_rest["item_rest"].abs().max() < 0.12
