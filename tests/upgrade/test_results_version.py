"""Results that were stored in an earlier form."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from pydantic import ValidationError

from analysis.engine.results import Results
from analysis.models import Evaluation, FinalReport, Report

UNVERSIONED = {
    "tables": {"scores": {"columns": ["algorithm", "estimate"], "data": [["a", 3.5], ["b", None]]}},
    "settings": {"composite": {"liking": 2}, "study": {"title": "A study", "shown": 2}},
    "summary": {"n": 12, "n_eff": 10.5},
    "notes": [{"text": "%(text)s", "values": {"text": "A note."}}],
    "offline_notes": [],
    "outcome_notes": [],
    "stop": None,
}


def upgrade():
    for name in ["0006_results_version", "0009_paths_and_validity"]:
        migration = import_module(f"analysis.migrations.{name}")
        migration.upgrade(apps, SimpleNamespace(connection=connection))


def test_results_with_no_version_are_not_read():
    with pytest.raises(ValidationError):
        Results.from_stored(UNVERSIONED)


def test_every_kind_of_stored_results_can_be_read_after_the_upgrade(studies):
    study = studies.open()
    Report(study=study, version=1, results=UNVERSIONED).save()
    Evaluation(study=study, results=UNVERSIONED).save()
    FinalReport(study=study, named=UNVERSIONED, blind=UNVERSIONED, weights={}).save()
    upgrade()
    final = FinalReport.objects.get()
    assert not Report.objects.exists()  # a job makes it again
    for stored in [Evaluation.objects.get().results, final.named, final.blind]:
        results = Results.from_stored(stored)
        assert results.summary.n_eff == 10.5
        assert results.settings.study.title == "A study"
        assert results.scores["estimate"].isna().tolist() == [False, True]
        assert list(map(str, results.notes)) == ["A note."]


def test_the_upgrade_leaves_absent_results_absent(studies):
    study = studies.open()
    Evaluation(study=study, results={}).save()
    FinalReport(study=study, named=UNVERSIONED, blind=None, weights={}).save()
    upgrade()
    assert Evaluation.objects.get().results == {}
    assert FinalReport.objects.filter(blind__isnull=True).exists()


def test_an_anonymised_studys_parts_of_a_gap_become_its_paths(studies):
    parts = {
        "columns": ["a", "b", "construct", "gap", "estimate", "se", "low", "high"],
        "data": [
            ["x", "y", "trust", 1, 0.5, 0.1, 0.3, 0.7],
            ["x", "y", "novelty", 1, 0.125, 0.1, -0.1, 0.3],
        ],
    }
    stored = UNVERSIONED | {"tables": {"gap_parts": parts}, "summary": {"outcome": "liking"}}
    FinalReport(study=studies.open(), named=stored, blind=None, weights={}).save()
    upgrade()
    paths = Results.from_stored(FinalReport.objects.get().named).paths.set_index("via")
    assert paths["estimate"].to_dict() == {"trust": 0.5, "novelty": 0.125, "direct": 0.375}
    assert paths.loc["trust", ["outcome", "low", "high"]].tolist() == ["liking", 0.3, 0.7]
