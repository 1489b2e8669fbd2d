"""The closed form, against really deleting each person."""

import numpy as np
import pandas as pd
import pytest

from analysis.stats import jackknife
from analysis.stats.jackknife import means, regress
from analysis.stats.thresholds import enough_for_interval
from analysis.stats.weighting import weigh

PEOPLE = 30
STRATA = pd.DataFrame({"g": list("ab") * 15})


def stratified(rng):
    importance = rng.uniform(1, 3, PEOPLE)
    return weigh(STRATA, {"g": {"a": 10, "b": 90}}, "g", importance=importance)


def weights_without(gone, weights):
    """The other 14 of the stratum make up for the one who is gone."""
    same_stratum = STRATA["g"] == STRATA["g"][gone]
    a = weights.a * np.where(same_stratum, 15 / 14, 1)
    a[gone] = 0
    return a


def test_a_mean_moves_as_if_each_person_were_really_deleted():
    rng = np.random.default_rng(2)
    y = rng.normal(size=PEOPLE)
    y[::7] = np.nan
    scored = ~np.isnan(y)
    weights = stratified(rng)
    fit = means(weights, y[:, None])
    for gone in range(PEOPLE):
        again = np.average(y[scored], weights=weights_without(gone, weights)[scored])
        assert fit.theta - fit.delta[gone] == pytest.approx(again)


@pytest.mark.parametrize("block_cells", [jackknife.BLOCK_CELLS, 100])
def test_a_regression_moves_as_if_each_person_were_really_deleted(block_cells, monkeypatch):
    monkeypatch.setattr(jackknife, "BLOCK_CELLS", block_cells)
    rng = np.random.default_rng(2)
    person = np.sort(rng.integers(0, PEOPLE, 80))
    z = rng.normal(size=(80, 3))
    y = rng.normal(size=80)
    weights = stratified(rng)
    fit = regress(weights, person, z, y)
    for gone in range(PEOPLE):
        root = np.sqrt(weights_without(gone, weights)[person])
        again = np.linalg.lstsq(z * root[:, None], y * root)[0]
        assert fit.theta - fit.delta[gone] == pytest.approx(again)


def test_a_deletion_that_leaves_no_weight_gives_no_interval():
    y = np.array([[3.0]] + [[np.nan]] * 9)
    fit = means(weigh(pd.DataFrame(index=range(10)), {}), y)
    assert fit.theta[0] == 3
    assert np.isnan(fit.delta).all()


def test_a_rounding_error_costs_no_interval():
    assert enough_for_interval(5 - 1e-15)
    assert not enough_for_interval(4.999)
