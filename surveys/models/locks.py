"""A study's one lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F

from surveys.models import (
    Kind,
    Participation,
    Study,
    Tally,
)


@contextmanager
def locked(study_id: int) -> Iterator[None]:
    """One UPDATE both takes the study's lock and marks its reports as stale."""
    with transaction.atomic():
        Tally.objects.filter(study=study_id).update(version=F("version") + 1)
        yield


def lock_for(person: Participation) -> Any:
    return transaction.atomic() if person.kind == Kind.PREVIEW else locked(person.study_id)


@contextmanager
def changing(study: Study) -> Iterator[None]:
    """Locks and reloads the study, and saves it afterwards, so that two people's changes never undo
    each other.
    """
    with locked(study.pk):
        study.refresh_from_db()
        yield
        study.save()
