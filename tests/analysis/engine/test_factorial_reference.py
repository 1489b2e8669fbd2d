"""Effects, marginal means, moderators, paths and measurement, against survey, emmeans and lavaan.

`Rscript expected.R` in reference/factorial rebuilds the expected figures. R linearises where
blindtaste uses the jackknife, so their variances agree only to some percent.
"""

import json
from functools import cache
from itertools import product

import pandas as pd
import pytest

from blindtaste.api import analyze
from tests.support.reference import REFERENCE, factorial_tables

FROM_R = json.loads((REFERENCE / "factorial/expected.json").read_text())
CASES = list(product(["within", "between", "mixed"], ["unweighted", "weighted"]))
MODEL = {"variety": ["accuracy"], "satisfaction": ["accuracy", "variety"]}
ROUTES = {
    "direct": "direct",
    "by_accuracy": "accuracy",
    "by_variety": "variety",
    "by_both": "accuracy>variety",
}
SE_TOLERANCE = 0.1
WALD_TOLERANCE = 0.2
PATH_TOLERANCE = 0.2  # lavaan's delta method leaves out the product of the two variances


@cache
def results_of(design, weighting):
    strata = "activity" if weighting == "weighted" else None
    return analyze(**factorial_tables(design), strata=strata, model=MODEL)


@pytest.fixture(params=CASES, ids="-".join)
def case(request):
    design, weighting = request.param
    return results_of(design, weighting), FROM_R["cases"][design][weighting]


def closely(figures):
    return pytest.approx(list(figures), abs=1e-6, rel=0)


def assert_same_tests(ours, theirs):
    theirs = pd.DataFrame(theirs)
    assert ours["term"].tolist() == theirs["term"].tolist()
    assert ours["df1"].tolist() == theirs["df1"].tolist()
    wald = ours["F"] * (ours["df2"] + ours["df1"] - 1) / ours["df2"]
    assert wald.tolist() == pytest.approx(theirs["wald"].tolist(), rel=WALD_TOLERANCE, abs=0.001)


def test_main_effects_and_interactions(case):
    results, from_r = case
    for construct, figures in from_r["effects"].items():
        ours = results.effects[results.effects["construct"] == construct]
        assert_same_tests(ours, figures["tests"])


def test_within_people_and_unweighted_the_test_is_exactly_hotellings():
    effects = results_of("within", "unweighted").effects
    ours = effects.query("construct == 'accuracy' and term == 'algorithm'").iloc[0]
    assert ours[["F", "df1", "df2", "p"]].to_dict() == pytest.approx(FROM_R["hotelling"], rel=1e-8)


def test_marginal_means(case):
    results, from_r = case
    for construct, figures in from_r["effects"].items():
        ours = results.marginal_means[results.marginal_means["construct"] == construct]
        ours = ours.set_index((ours["level"] + " " + ours["by_level"]).str.strip())
        theirs = pd.DataFrame(figures["means"]).set_index("cell").loc[ours.index]
        assert len(ours) == 11
        assert ours["estimate"].tolist() == closely(theirs["estimate"])
        assert ours["se"].tolist() == pytest.approx(theirs["se"].tolist(), rel=SE_TOLERANCE)


def test_a_moderators_slopes_and_tests(case):
    results, from_r = case
    scores = results.moderated_scores.query("construct == 'satisfaction'")
    theirs = pd.DataFrame(from_r["moderation"]["slopes"]).set_index("algorithm")
    assert scores["slope"].tolist() == closely(theirs.loc[scores["algorithm"], "slope"])
    tests = results.moderation.query("construct == 'satisfaction'")
    assert_same_tests(tests, from_r["moderation"]["tests"])


def test_slopes_and_paths(case):
    results, from_r = case
    theirs = pd.DataFrame(from_r["paths"]).set_index("label")
    paths = results.paths.query("a == 'als/short' and b == 'knn/short'")
    paths = paths[paths["outcome"] == "satisfaction"].set_index("via").loc[list(ROUTES.values())]
    slopes = results.regression
    assert slopes["estimate"].tolist() == closely(theirs.loc[["av", "as", "vs"], "estimate"])
    assert paths["estimate"].tolist() == closely(-theirs.loc[list(ROUTES), "estimate"])
    errors = theirs["se"].tolist()
    assert slopes["se"].tolist() == pytest.approx(errors[:3], rel=SE_TOLERANCE)
    assert paths["se"].tolist() == pytest.approx(errors[3:], rel=PATH_TOLERANCE)


def test_an_outcomes_paths_add_up_to_its_gap(case):
    results, _from_r = case
    totals = results.paths.groupby(["outcome", "a", "b"])["estimate"].sum()
    gaps = results.differences.set_index(["construct", "a", "b"])["estimate"]
    assert len(totals) == 2 * 15
    assert totals.tolist() == closely(gaps.loc[totals.index])


def test_loadings_omega_ave_and_htmt(case):
    results, from_r = case
    theirs = from_r["measurement"]
    items = results.item_rest.query("construct == 'accuracy'")
    scale = results.reliability.query("construct == 'accuracy' and algorithm == ''").iloc[0]
    pair = results.correlations.query("a == 'accuracy' and b == 'variety'").iloc[0]
    assert items["loading"].tolist() == closely(theirs["loadings"])
    ours = [scale["omega"], scale["ave"], pair["htmt"]]
    assert ours == closely([theirs["omega"], theirs["ave"], theirs["htmt"]])
