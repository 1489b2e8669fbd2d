"""The exported script, run by R on the files beside it."""

import subprocess

import pandas as pd
import pytest

from blindtaste.api import analyze
from tests.support import services
from tests.support.reference import factorial_tables, tables
from tests.support.rehearsals import rehearsed

pytestmark = pytest.mark.long
KEEP_ESTIMATES = """
write.csv(standardizedSolution(cfa_fit), "cfa.csv")
write.csv(parameterEstimates(sem_fit), "sem.csv")
stopifnot(lavInspect(cfa_fit, "converged"), lavInspect(sem_fit, "converged"))
cat("rows:", nrow(data), "ordinal:", length(lavNames(cfa_fit, "ov.ord")))
"""


def run_in_r(folder):
    """Gives what it printed, its standardised loadings, and its estimates by label."""
    script = folder / "lavaan.R"
    script.write_text(script.read_text() + KEEP_ESTIMATES)
    command = [services.program("Rscript"), script]
    run = subprocess.run(command, cwd=folder.parent, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    loadings = pd.read_csv(folder.parent / "cfa.csv").query("op == '=~'")["est.std"]
    estimates = pd.read_csv(folder.parent / "sem.csv").set_index("label")["est"]
    return run.stdout, loadings, estimates


@pytest.mark.parametrize("design", ["within", "between"])
def test_it_runs_with_names_that_r_reserves(design, tmp_path):
    given = factorial_tables(design)
    codes = ["if", "NA", "TRUE", "function", "1st", "a b", "=x", "满意", 'q"\\']
    renamed = dict(zip(given["questions"]["question"], codes, strict=True))
    constructs = {"accuracy": "else", "variety": "NULL", "satisfaction": "满意度"}
    arms = {"als/long": "NA", "knn/long": "-it's"}
    results = analyze(
        given["responses"].rename(columns=renamed).replace({"algorithm": arms}),
        given["questions"].replace({"question": renamed, "construct": constructs}),
        given["participants"],
        given["population"],
        strata="activity",
        model={"满意度": ["else", "NULL"]},
        lavaan_folder=tmp_path / "my results",
    )
    printed, loadings, estimates = run_in_r(tmp_path / "my results")
    assert printed.endswith(f"rows: {len(given['responses'])} ordinal: 9")
    assert loadings.tolist() == pytest.approx(results.item_rest["loading"].tolist(), abs=0.13)
    assert 0.2 < estimates["f1_else.f3"] < 0.7
    assert estimates["c1_NA.f1_else"] < -0.2  # against knn/long, which was made more accurate


def test_a_construct_may_have_one_item_and_no_id_is_written(tmp_path):
    given = factorial_tables("between")
    questions = given["questions"].iloc[[0, 1, 2, 6]]
    responses = given["responses"][["participant", "algorithm", *questions["question"]]]
    responses = responses.assign(participant=responses["participant"].map("{}@example.org".format))
    analyze(responses, questions, lavaan_folder=tmp_path / "out")
    assert not any("@example" in path.read_text() for path in (tmp_path / "out").iterdir())
    _printed, _loadings, estimates = run_in_r(tmp_path / "out")
    assert estimates["f1_accuracy.f2_satisfaction"] > 0.3


def test_side_by_side_it_turns_reversed_items_round(tmp_path):
    analyze(*tables("side-by-side")[:2], lavaan_folder=tmp_path / "out")
    _printed, loadings, _estimates = run_in_r(tmp_path / "out")
    assert len(loadings) == 12
    assert loadings.min() > 0.4


def test_it_runs_on_a_studys_export_as_it_is(studies):
    study = rehearsed(studies, {"alpha-mf": 0.8}, 80, constructs=["satisfaction", "trust"])
    people = studies.export(study)["participants"]
    printed, loadings, estimates = run_in_r(studies.out)
    assert f"rows: {2 * people['included'].sum()} " in printed
    assert loadings.min() > 0.4
    assert estimates["c1_beta_knn.f2_trust"] < -0.3
