"""Stored studies and results under the corrected rules for weights and verdicts."""

from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from analysis.models import Evaluation
from analysis.report.sections import outcomes
from analysis.study import evaluation
from surveys.fieldwork import reopening
from surveys.models import Study
from surveys.taking import closing
from tests.support.studies import write_csv

EDITOR = SimpleNamespace(connection=connection)


def historical_apps():
    """The models as a migration gets them, with plain JSON columns."""
    state = MigrationLoader(connection).project_state()
    # An earlier migration reads a small file's only piece as the Blob that it then was.
    blob = state.models["core", "piece"].clone()
    blob.name = "Blob"
    blob.options = {"db_table": "core_piece", "indexes": [], "constraints": []}
    state.add_model(blob)
    return state.apps


def test_an_opened_study_gets_the_panels_count_of_people_with_no_value(studies):
    files = {
        "panel.csv": "user_id,gender,region\n"
        + "".join(f"u{n:03},{'FM '[n % 3]},{'N '[n % 2]}\n" for n in range(12)),
        "population.csv": "variable,category,count\nRegion,N,5\n",
    }
    study = studies.open(
        files=files, weighting={"rake": ["gender", "region"], "population": "population.csv"}
    )
    right = {"gender": {"F": 4, "M": 4, "not given": 4}, "region": {"N": 5}}
    assert study.frozen.margins == right
    del study.frozen.margins["gender"]["not given"]  # as the first release stored it
    study.save()
    import_module("surveys.migrations.0010_not_given_and_readings").upgrade(
        historical_apps(), EDITOR
    )
    assert Study.objects.get().frozen.margins == right


def test_reopening_a_study_that_was_closed_before_the_upgrade_is_a_look(studies):
    study = studies.open()
    closing.close_study(study)
    import_module("surveys.migrations.0010_not_given_and_readings").upgrade(
        historical_apps(), EDITOR
    )
    reopening.reopen(study)
    assert study.watch == Study.Watch.NO_PLAN


def test_an_anonymised_study_keeps_its_outcomes(studies):
    rows = [(f"u{n}", ["alpha-mf", "beta-knn"][n % 2], n % 3 + 5 * (n % 2)) for n in range(20)]
    write_csv(studies.folder / "ab.csv", [("user_id", "algorithm", "clicks"), *rows])
    study = studies.open(arms=2, experiment={"outcomes": "ab.csv"})
    stored = evaluation.evaluated(study).to_stored()
    differences = stored["tables"]["outcome_differences"]
    for row in [differences["columns"], *differences["data"]]:  # as the first release stored them
        row.pop()
    del stored["outcome_notes"]
    del stored["version"]
    Evaluation.objects.create(study=study, results=stored)
    Study.objects.update(anonymised_at=study.opened_at)
    import_module("analysis.migrations.0004_recompute_verdicts").upgrade(apps, EDITOR)
    import_module("analysis.migrations.0006_results_version").upgrade(apps, EDITOR)
    import_module("analysis.migrations.0009_paths_and_validity").upgrade(apps, EDITOR)
    results = evaluation.stored_evaluation(Study.objects.get())
    assert results.outcome_differences["clear"].tolist() == [1]
    assert outcomes.section(results).blocks
