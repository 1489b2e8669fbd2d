"""Jobs that the first release stored under Python paths."""

from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from blindtaste.core.jobs import registry
from blindtaste.core.models import Job

RELEASED_PATHS = [
    "surveys.uploads.stage",
    "surveys.readiness.check_job",
    "surveys.lifecycle.open_job",
    "surveys.rehearsal.rehearse_job",
    "surveys.waves.draw_job",
    "surveys.mail.sending.send_batch",
    "surveys.anonymising.anonymise_job",
    "panels.imports.stage_upload",
    "analysis.tasks.aggregate",
    "analysis.tasks.evaluate",
]
MIGRATIONS = ["panels.migrations.0002", "surveys.migrations.0011", "analysis.migrations.0005"]


def test_each_stored_path_becomes_the_name_of_a_job_of_its_own(db):
    Job.objects.bulk_create(Job(name=path) for path in RELEASED_PATHS)
    for migration in MIGRATIONS:
        import_module(f"{migration}_job_names").upgrade(
            apps, SimpleNamespace(connection=connection)
        )
    names = set(Job.objects.values_list("name", flat=True))
    assert len(names) == len(RELEASED_PATHS)
    assert names <= registry.handlers.keys()
