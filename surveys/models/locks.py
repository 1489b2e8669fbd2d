"""A study's one lock: the row of its tally, held until the transaction ends.

Places, rewards and the study's state change only under it. Take it before any participation's
row, or PostgreSQL can deadlock. A function that changes them takes a `LockedStudy` or a
`LockedPerson`, so mypy finds a call from outside the lock. Only this module makes those.

Work across a series takes `series_lock` first, and only such work may hold several studies' locks.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NewType

from django.db import connection, transaction
from django.db.models import F

from surveys.models import Kind, Participation, Series, Study, Tally

LockedStudy = NewType("LockedStudy", Study)
LockedPerson = NewType("LockedPerson", Participation)

# By hand, like the statements in `sql`.
TAKE = "UPDATE surveys_tally SET version = version + 1 WHERE study_id = %s"


def take(study_id: int) -> None:
    """One UPDATE both takes the lock and marks the study's reports as stale."""
    with connection.cursor() as cursor:
        cursor.execute(TAKE, [study_id])


@contextmanager
def locked(study: Study) -> Iterator[LockedStudy]:
    """Leaves `study` as it was read, perhaps before the last holder changed it."""
    with transaction.atomic():
        take(study.pk)
        yield LockedStudy(study)


@contextmanager
def changing(study: Study) -> Iterator[LockedStudy]:
    """Reloads the study and saves it afterwards, so that two changes never undo each other."""
    with locked(study) as locked_study:
        study.refresh_from_db()
        yield locked_study
        study.save()


@contextmanager
def lock_for(person: Participation) -> Iterator[LockedPerson]:
    """Leaves `person` as they were read, so read them again before saving.

    A preview counts nowhere, so it needs only a transaction.
    """
    with transaction.atomic():
        if person.kind != Kind.PREVIEW:
            take(person.study_id)
        yield LockedPerson(person)


@contextmanager
def holding_still(study_id: int) -> Iterator[Tally | None]:
    """Takes the lock without making the study's reports stale. None if the study is gone."""
    with transaction.atomic():
        yield Tally.objects.select_for_update().filter(study=study_id).first()


@contextmanager
def series_lock(series_id: int | None) -> Iterator[None]:
    """For what its studies share: pseudonyms and arm codes. It does nothing with no series."""
    if series_id is None:
        yield
        return
    with transaction.atomic():
        Series.objects.filter(pk=series_id).update(name=F("name"))
        yield


def study_of(person: LockedPerson, study: Study) -> LockedStudy:
    """The lock of a person who counts is their study's."""
    assert person.study_id == study.pk
    assert person.kind != Kind.PREVIEW
    return LockedStudy(study)


def member(study: LockedStudy, person: Participation) -> LockedPerson:
    """A study's lock covers all its people."""
    assert person.study_id == study.pk
    return LockedPerson(person)
