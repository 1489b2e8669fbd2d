"""Results that were stored before their form had a version."""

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
    migration = import_module("analysis.migrations.0006_results_version")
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
    kept = [
        Report.objects.get().results,
        Evaluation.objects.get().results,
        final.named,
        final.blind,
    ]
    for stored in kept:
        assert stored == {**UNVERSIONED, "version": 1}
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
