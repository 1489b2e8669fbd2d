import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.stats.jackknife import means
from analysis.stats.significance import equal_rates_p, holm, wald_test
from analysis.stats.weighting import weigh


def test_holm_counts_only_the_p_values_that_exist():
    # R: p.adjust(c(0.01, NA, 0.04, 0.03), "holm")
    adjusted = holm([0.01, np.nan, 0.04, 0.03])
    assert adjusted == pytest.approx([0.03, np.nan, 0.06, 0.06], nan_ok=True)


def test_a_wald_test_of_one_mean_is_the_t_test_squared():
    y = np.random.default_rng(0).normal(0.3, 1, 20)
    fit = means(weigh(pd.DataFrame(index=range(20)), {}), y[:, None])
    test = wald_test(fit.theta, fit.delta, df2=19)
    t_test = stats.ttest_1samp(y, 0)
    assert test.f == pytest.approx(t_test.statistic**2)
    assert test.p == pytest.approx(t_test.pvalue)


def test_the_test_of_equal_rates_is_pearsons():
    events = pd.Series([3, 9, 14])
    trials = pd.Series([40, 42, 39])
    pearson = stats.chi2_contingency([events, trials - events])
    assert equal_rates_p(events, trials) == pytest.approx(pearson.pvalue)


def test_rates_with_too_few_events_are_not_tested():
    assert equal_rates_p(pd.Series([0, 3]), pd.Series([40, 40])) is None
