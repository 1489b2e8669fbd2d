"""The statements that nearly every participant's page runs.

Built by the ORM each time, they took a third of its CPU.
"""

import json
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from typing import NamedTuple

from django.db import connection
from django.db.models.expressions import Col

from surveys.models import Participation, Status
from surveys.models.answers import OwnItem
from surveys.models.locks import LockedPerson

FIELDS = Participation._meta.concrete_fields
FIELD_NAMES = [field.attname for field in FIELDS]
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
    SELECT position, side, condition_id, round, context, items, explanations, "rows", own_items
    FROM surveys_exposure
    WHERE participation_id = %s AND %s IN (position, 0) ORDER BY position, side"""
CONDITIONS = """
    SELECT position, condition_id FROM surveys_exposure
    WHERE participation_id = %s ORDER BY position, side"""
GIVE_VOUCHER = """
    UPDATE surveys_voucher SET given = TRUE, participation_id = %s
    WHERE id = (
        SELECT id FROM surveys_voucher WHERE study_id = %s AND given = FALSE ORDER BY id LIMIT 1
    )"""


class Converter(NamedTuple):
    """Turns one of the database's values into Python's."""

    position: int  # in the row
    column: Col
    convert: Callable[[object, Col, object], object]


class StoredList(NamedTuple):
    """An exposure, as a page reads it."""

    position: int
    side: int
    condition_id: int
    round: int
    context: str
    items: list[str]
    explanations: list[str]
    rows: list[str]
    own_items: dict[str, OwnItem]


@cache
def converters() -> list[Converter]:
    """For a participation's row. The ORM works them out anew for every query."""
    in_order = []
    for position, field in enumerate(FIELDS):
        column = field.get_col(Participation._meta.db_table)
        of_database = connection.ops.get_db_converters(column)
        of_field = column.get_db_converters(connection)
        in_order += [Converter(position, column, convert) for convert in of_database + of_field]
    return in_order


def converted(row: Sequence[object]) -> list[object]:
    values = list(row)
    for position, column, convert in converters():
        values[position] = convert(values[position], column, connection)
    return values


def person_with_revision(token: str) -> tuple[Participation, str] | None:
    """The participation, and the revision at which its study is."""
    with connection.cursor() as cursor:
        cursor.execute(PERSON, [token])
        row = cursor.fetchone()
    if row is None:
        return None
    *values, revision = row
    return Participation.from_db(connection.alias, FIELD_NAMES, converted(values)), revision


def reread(person: LockedPerson) -> LockedPerson | None:
    """The row as it is now, locked too: `move_on` changes it without the study's lock."""
    lock = " FOR UPDATE" if connection.features.has_select_for_update else ""
    with connection.cursor() as cursor:
        cursor.execute(PERSON_NOW + lock, [person.pk])
        row = cursor.fetchone()
    if row is None:
        return None
    return person.from_db(connection.alias, FIELD_NAMES, converted(row))


def move_on(person: Participation, step: str, following: str, now: datetime, language: str) -> bool:
    """False if a double submit or another device has moved the person already."""
    seen_at = connection.ops.adapt_datetimefield_value(now)
    parameters = [following, seen_at, language, person.pk, step, Status.STARTED.value]
    with connection.cursor() as cursor:
        cursor.execute(MOVE_ON, parameters)
        return bool(cursor.rowcount)


def lists_at(person: Participation, position: int) -> list[StoredList]:
    """Position 0 gives all, but a list that stood in several pairs only once."""
    with connection.cursor() as cursor:
        cursor.execute(LISTS, [person.pk, position])
        rows = cursor.fetchall()
    first_shown: dict[tuple[int, int], StoredList] = {}
    for shown_at, side, condition_id, round_number, context, *json_columns in rows:
        decoded = map(json.loads, json_columns)
        stored = StoredList(shown_at, side, condition_id, round_number, context, *decoded)
        first_shown.setdefault((condition_id, round_number), stored)
    return list(first_shown.values())


def conditions_of(person: Participation) -> list[tuple[int, int]]:
    """The position of each of the person's lists, with its condition's id."""
    with connection.cursor() as cursor:
        cursor.execute(CONDITIONS, [person.pk])
        return cursor.fetchall()


def give_voucher(person: LockedPerson) -> None:
    """Gives the study's first free voucher, if one is left."""
    with connection.cursor() as cursor:
        cursor.execute(GIVE_VOUCHER, [person.pk, person.study_id])
