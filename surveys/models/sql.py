"""The statements that nearly every participant's page runs.

Built by the ORM each time, they took a third of its CPU.
"""

import json
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Any

from django.db import connection

from surveys.models import Participation, Status
from surveys.models.locks import LockedPerson

FIELDS = Participation._meta.concrete_fields
COLUMNS = ", ".join(f'p."{field.column}"' for field in FIELDS)
PERSON = f"""
    SELECT {COLUMNS}, s.revision
    FROM surveys_participation p JOIN surveys_study s ON s.id = p.study_id
    WHERE p.token = %s"""
PERSON_NOW = f"SELECT {COLUMNS} FROM surveys_participation p WHERE p.id = %s"
MOVE_ON = """
    UPDATE surveys_participation SET step = %s, seen_at = %s, language = %s, unsaved = ''
    WHERE id = %s AND step = %s AND status = %s"""
LISTS = """
    SELECT position, side, items, explanations, context, condition_id, round FROM surveys_exposure
    WHERE participation_id = %s AND %s IN (position, 0) ORDER BY position, side"""
GIVE_VOUCHER = """
    UPDATE surveys_voucher SET given = TRUE, participation_id = %s
    WHERE id = (
        SELECT id FROM surveys_voucher WHERE study_id = %s AND given = FALSE ORDER BY id LIMIT 1
    )"""


@cache
def converters() -> list[tuple[int, Any, Any]]:
    """What turns the database's values into Python's, by position.

    The ORM works this out anew for every query.
    """
    columns = [field.get_col(Participation._meta.db_table) for field in FIELDS]
    return [
        (position, column, convert)
        for position, column in enumerate(columns)
        for convert in [
            *connection.ops.get_db_converters(column),
            *column.get_db_converters(connection),
        ]
    ]


def person_from(row: Sequence[Any]) -> Any:
    values = list(row)
    for position, column, convert in converters():
        values[position] = convert(values[position], column, connection)
    return Participation.from_db(connection.alias, [field.attname for field in FIELDS], values)


def person_with_revision(token: str) -> Any:
    """The participation, with its study's `revision`; or None."""
    with connection.cursor() as cursor:
        cursor.execute(PERSON, [token])
        row = cursor.fetchone()
    if row is None:
        return None
    person = person_from(row[:-1])
    person.revision = row[-1]
    return person


def reread(person: LockedPerson) -> LockedPerson | None:
    """The row as it is now, locked too: `move_on` changes it without the study's lock."""
    lock = " FOR UPDATE" if connection.features.has_select_for_update else ""
    with connection.cursor() as cursor:
        cursor.execute(PERSON_NOW + lock, [person.pk])
        row = cursor.fetchone()
    return person_from(row) if row else None


def move_on(person: Participation, step: str, following: str, now: datetime, language: str) -> bool:
    """False if a double submit or another device has moved the person already."""
    with connection.cursor() as cursor:
        cursor.execute(
            MOVE_ON,
            [
                following,
                connection.ops.adapt_datetimefield_value(now),
                language,
                person.pk,
                step,
                Status.STARTED.value,
            ],
        )
        return bool(cursor.rowcount)


def lists_at(
    person: Participation, position: int
) -> list[tuple[int, int, list[str], list[str], str]]:
    """Position, side, items, explanations and context.

    Position 0 gives all, but a list in several pairs only once.
    """
    with connection.cursor() as cursor:
        cursor.execute(LISTS, [person.pk, position])
        first: dict[tuple[int, int], Any] = {}
        for at, side, items, reasons, context, condition, number in cursor.fetchall():
            first.setdefault(
                (condition, number), (at, side, json.loads(items), json.loads(reasons), context)
            )
        return list(first.values())


def give_voucher(person: LockedPerson) -> None:
    with connection.cursor() as cursor:
        cursor.execute(GIVE_VOUCHER, [person.pk, person.study_id])
