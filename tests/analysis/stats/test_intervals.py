"""Intervals for rates, for skewed amounts, and near the ends of a scale."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from analysis.stats.comparisons import differences_of
from analysis.stats.scored import from_table
from analysis.stats.shapes import Gap, Rate, shaped
from analysis.stats.weighting import weigh
from blindtaste.api import analyze
from tests.support.answers import questions, within
from tests.support.visitor import Visitor

HUNDRED = weigh(pd.DataFrame(index=range(100)), {})


def yeses(count):
    says_yes = np.arange(100) < count
    return shaped(HUNDRED, says_yes[:, None].astype(float)).one(0)


def difference_in(table):
    """Between its two columns, with equal weights."""
    weights = weigh(pd.DataFrame(index=range(len(table))), {})
    (difference,) = differences_of(shaped(weights, table), ["a", "b"])
    return difference


def test_a_rate_has_wilsons_limits():
    wilson = stats.binomtest(3, 100).proportion_ci(method="wilson")
    assert Rate(0.03, 100).limits(stats.norm.ppf(0.975)) == pytest.approx(tuple(wilson))


def test_a_difference_of_rates_has_newcombes_limits():
    # Newcombe (1998), method 10: 56/70 minus 48/80.
    limits = Gap(Rate(56 / 70, 70), Rate(48 / 80, 80), correlation=0).limits(stats.norm.ppf(0.975))
    assert limits == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_every_rate_from_three_percent_is_covered_at_n_100():
    figures = [yeses(count) for count in range(101)]
    for rate in np.arange(3, 98) / 100:
        covers = [figure.low <= rate <= figure.high for figure in figures]
        assert stats.binom.pmf(range(101), 100, rate) @ covers >= 0.92, rate


def test_a_skewed_amount_is_covered_more_often_than_by_a_t_interval():
    rng = np.random.default_rng(0)
    revenue = (rng.random((100, 600)) < 0.1) * rng.lognormal(0, 1.5, (100, 600))
    truth = 0.1 * np.exp(1.5**2 / 2)

    def coverage(scored):
        return np.mean([scored.one(k).low <= truth <= scored.one(k).high for k in range(600)])

    assert coverage(from_table(HUNDRED, revenue)) < 0.8
    assert coverage(shaped(HUNDRED, revenue)) > 0.88


@given(
    st.integers(0, 2**32),
    st.sampled_from([6, 30, 100]),
    st.sampled_from([0.02, 0.2, 0.9]),
    st.booleans(),
    st.booleans(),
)
def test_a_difference_is_clear_exactly_when_its_interval_leaves_out_zero(
    seed, people, rate, amounts, alike
):
    rng = np.random.default_rng(seed)
    draws = (people, 1 if alike else 2)
    happened = rng.random(draws) < [rate, rate + 0.08]
    size = rng.lognormal(size=draws) if amounts else 1.0
    difference = difference_in(happened * size)
    leaves_out_zero = difference.figure.low > 0 or difference.figure.high < 0
    assert difference.clear == leaves_out_zero


def test_skew_that_two_amounts_share_hides_no_difference():
    rng = np.random.default_rng(0)
    table = rng.lognormal(size=(100, 1)) + rng.normal([0.1, 0], 0.1, (100, 2))
    figure = difference_in(table).figure
    paired_t = stats.ttest_rel(*table.T).confidence_interval()
    assert (figure.low, figure.high) == pytest.approx(tuple(paired_t))


def test_skewed_amounts_from_the_same_people_give_no_more_false_verdicts():
    rng = np.random.default_rng(0)
    tables = (rng.random((500, 100, 2)) < 0.1) * rng.lognormal(0, 1.5, (500, 100, 2))
    verdicts = [difference_in(table).clear for table in tables]
    assert np.mean(verdicts) < 0.06


def test_no_limit_passes_the_ends_of_the_scale():
    results = analyze(within(a=[5] * 7 + [4], b=[1] * 7 + [2]), questions("liking"))
    assert results.scores["high"][0] == 5
    assert results.scores["low"][1] == 1
    assert results.differences["high"][0] == 4


def test_one_disqualifying_answer_is_a_no_whatever_else_is_unknown(studies):
    item = {"place": "item", "type": "yes-no", "dont_know": True}
    asked = [
        item | {"code": role, "role": role, "text": role}
        for role in ("known", "liked", "unexpected")
    ]
    study = studies.open(arms=2, double_blind=False, questions=asked)
    for number, link in enumerate(studies.links(study)[:4]):
        answers = ["no", "yes", "yes"] if number == 0 else ["yes", "?", "yes"]
        by_item = iter(answers[k] for _list in range(2) for k in [0, 1, 2] * 4)
        Visitor(link).finish(
            lambda page, q, by_item=by_item: next(by_item) if "yes" in q.options else 3
        )
    rates = studies.export(study)["measure_scores"].query("measure == 'serendipity rate'")
    assert rates["estimate"].tolist() == [0.25, 0.25]
