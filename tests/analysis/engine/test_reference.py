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


def assert_same(ours, construct, theirs, keys, columns):
    ours, theirs = ours[ours["construct"] == construct], pd.DataFrame(theirs)
    assert ours[keys].to_numpy().tolist() == theirs[keys].to_numpy().tolist()
    assert ours[columns].to_numpy(float) == pytest.approx(
        theirs[columns].to_numpy(float), abs=1e-8, rel=0
    )


@pytest.mark.parametrize("weighting", WEIGHTINGS)
@pytest.mark.parametrize("design", ["within", "between", "side-by-side"])
def test_every_figure_matches_r(design, weighting):
    results, r = analyze(*tables(design), **WEIGHTINGS[weighting]), expected(design, weighting)
    assert results.weights.to_dict() == pytest.approx(r["weights"], abs=1e-8, rel=0)
    assert results.summary.design_effect == pytest.approx(r["kish_deff"], abs=1e-8)
    for construct, figures in r["constructs"].items():
        assert_same(
            results.scores, construct, figures["scores"], ["algorithm"], ["n", "n_eff", *FIGURES]
        )
        assert_same(
            results.differences,
            construct,
            figures["differences"],
            ["a", "b"],
            [*FIGURES, "p", "p_holm"],
        )
        assert_same(
            results.reliability.query("algorithm == ''"), construct, [figures], [], ["alpha"]
        )
        if design == "side-by-side":
            assert_same(results.position_bias, construct, figures["side"], [], FIGURES)
        else:
            assert_same(
                results.reliability.query("algorithm != ''"),
                construct,
                figures["scores"],
                ["algorithm"],
                ["alpha"],
            )


def test_the_command_writes_the_same_figures_with_no_database(tmp_path):
    flags = ["--strata", "activity", "--rake", "age,gender", "--importance", "importance"]
    call_command("analyze", REFERENCE / "within", "--out", tmp_path, *flags)
    scores, differences = (
        pd.read_csv(tmp_path / f"{name}.csv") for name in ["scores", "differences"]
    )
    assert list(scores) == ["construct", "algorithm", "n", "n_eff", *FIGURES]
    assert list(differences)[:10] == ["construct", "a", "b", *FIGURES, "p", "p_holm"]
    for construct, figures in expected("within", "raked_importance")["constructs"].items():
        assert_same(scores, construct, figures["scores"], ["algorithm"], FIGURES)
        assert_same(
            differences, construct, figures["differences"], ["a", "b"], [*FIGURES, "p_holm"]
        )
    assert (tmp_path / "charts/scores-1.png").read_bytes().startswith(b"\x89PNG")
