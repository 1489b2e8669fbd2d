"""Against R's survey package.

`Rscript reference/reference.R reference/within` rebuilds the expected figures.
"""

import json

import pandas as pd
import pytest
from django.core.management import call_command

from blindtaste.api import analyze
from tests.support.reference import REFERENCE, WEIGHTINGS, tables

FIGURES = ["estimate", "se", "df", "low", "high"]


def expected(design, weighting):
    return json.loads((REFERENCE / design / "expected.json").read_text())["cases"][weighting]


def closely(figures):
    return pytest.approx(figures, abs=1e-8, rel=0)


def assert_same(ours, construct, theirs, keys, columns):
    ours = ours[ours["construct"] == construct]
    theirs = pd.DataFrame(theirs)
    assert ours[keys].to_numpy().tolist() == theirs[keys].to_numpy().tolist()
    assert ours[columns].to_numpy(float) == closely(theirs[columns].to_numpy(float))


@pytest.mark.parametrize("weighting", WEIGHTINGS)
@pytest.mark.parametrize("design", ["within", "between", "side-by-side"])
def test_every_figure_matches_r(design, weighting):
    results = analyze(*tables(design), **WEIGHTINGS[weighting])
    from_r = expected(design, weighting)
    assert results.weights.to_dict() == closely(from_r["weights"])
    assert results.summary.design_effect == closely(from_r["kish_deff"])
    pooled = results.reliability.query("algorithm == ''")
    by_algorithm = results.reliability.query("algorithm != ''")
    for construct, figures in from_r["constructs"].items():
        scores = figures["scores"]
        pairs = figures["differences"]
        assert_same(results.scores, construct, scores, ["algorithm"], ["n", "n_eff", *FIGURES])
        assert_same(results.differences, construct, pairs, ["a", "b"], [*FIGURES, "p", "p_holm"])
        assert_same(pooled, construct, [figures], [], ["alpha"])
        if design == "side-by-side":
            assert_same(results.position_bias, construct, figures["side"], [], FIGURES)
        else:
            assert_same(by_algorithm, construct, scores, ["algorithm"], ["alpha"])


@pytest.mark.drawn
def test_the_command_writes_the_same_figures_with_no_database(tmp_path):
    flags = ["--strata", "activity", "--rake", "age,gender", "--importance", "importance"]
    call_command("analyze", REFERENCE / "within", "--out", tmp_path, *flags)
    scores = pd.read_csv(tmp_path / "scores.csv")
    differences = pd.read_csv(tmp_path / "differences.csv")
    assert list(scores) == ["construct", "algorithm", "n", "n_eff", *FIGURES, "sd"]
    assert list(differences)[:10] == ["construct", "a", "b", *FIGURES, "p", "p_holm"]
    for construct, figures in expected("within", "raked_importance")["constructs"].items():
        assert_same(scores, construct, figures["scores"], ["algorithm"], FIGURES)
        assert_same(
            differences, construct, figures["differences"], ["a", "b"], [*FIGURES, "p_holm"]
        )
    assert (tmp_path / "charts/scores-1.png").read_bytes().startswith(b"\x89PNG")

    assert (tmp_path / "charts/scores-1.pdf").read_bytes().startswith(b"%PDF")
