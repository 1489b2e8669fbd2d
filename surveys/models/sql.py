"""The statements that nearly every participant's page runs.

Built by the ORM each time, they took a third of its CPU.
"""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, cast

from django.db import connection

from surveys.models import Item, Page, Participation, Status
from surveys.models.answers import OwnItem
from surveys.models.columns import Columns, marks
from surveys.models.locks import LockedPerson

OF_PERSON = Columns(Participation)
# What moving on can change. Every other column with an index would cost a write.
OF_PROGRESS = Columns(
    Participation,
    without=[
        "id",
        "study",
        "kind",
        "token",
        "pseudonym",
        "user_id",
        "email",
        "outside_id",
        "interviewer",
        "interview_token",
    ],
)
OF_PAGE = Columns(Page)
OF_NEW_PAGE = Columns(Page, without=["id"])
OF_CARD = Columns(Item, without=["text", "search_text"])

COLUMNS = ", ".join(f"p.{column}" for column in OF_PERSON.quoted)
PERSON = f"""
    SELECT {COLUMNS}, s.revision
    FROM surveys_participation p JOIN surveys_study s ON s.id = p.study_id
    WHERE p.token = %s AND NOT s.deleted"""
PERSON_NOW = f"SELECT {COLUMNS} FROM surveys_participation p WHERE p.id = %s"
MOVE_ON = """
    UPDATE surveys_participation SET step = %s, seen_at = %s, language = %s, unsaved = ''
    WHERE id = %s AND step = %s AND status = %s"""
SAVE_PROGRESS = f"""
    UPDATE surveys_participation SET {" = %s, ".join(OF_PROGRESS.quoted)} = %s WHERE id = %s"""
ADD_PAGE = f"""
    INSERT INTO surveys_page ({", ".join(OF_NEW_PAGE.quoted)})
    VALUES ({marks(OF_NEW_PAGE.quoted)})"""
PAGES = f"SELECT {', '.join(OF_PAGE.quoted)} FROM surveys_page WHERE participation_id = %s"
ITEMS = f"""
    SELECT {", ".join(OF_CARD.quoted)} FROM surveys_item
    WHERE dataset_id IN ({{}}) AND "key" IN ({{}})"""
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


def person_with_revision(token: str) -> tuple[Participation, str] | None:
    """The participation, and the revision at which its study is."""
    with connection.cursor() as cursor:
        cursor.execute(PERSON, [token])
        row = cursor.fetchone()
    if row is None:
        return None
    *values, revision = row
    return OF_PERSON.instance(values), revision


def reread(person: LockedPerson) -> LockedPerson | None:
    """The row as it is now, locked too: `move_on` changes it without the study's lock."""
    lock = " FOR UPDATE" if connection.features.has_select_for_update else ""
    with connection.cursor() as cursor:
        cursor.execute(PERSON_NOW + lock, [person.pk])
        row = cursor.fetchone()
    if row is None:
        return None
    return cast(LockedPerson, OF_PERSON.instance(row))


def move_on(person: Participation, step: str, following: str, now: datetime, language: str) -> bool:
    """False if a double submit or another device has moved the person already."""
    seen_at = connection.ops.adapt_datetimefield_value(now)
    parameters = [following, seen_at, language, person.pk, step, Status.STARTED.value]
    with connection.cursor() as cursor:
        cursor.execute(MOVE_ON, parameters)
        return bool(cursor.rowcount)


def save_progress(person: LockedPerson) -> None:
    """Only the columns of `OF_PROGRESS`. To change who the person is, use `save`."""
    with connection.cursor() as cursor:
        cursor.execute(SAVE_PROGRESS, [*OF_PROGRESS.values(person), person.pk])


def add_page(page: Page) -> None:
    with connection.cursor() as cursor:
        cursor.execute(ADD_PAGE, OF_NEW_PAGE.values(page))


def pages_of(person: Participation) -> list[Page]:
    with connection.cursor() as cursor:
        cursor.execute(PAGES, [person.pk])
        return list(map(OF_PAGE.instance, cursor.fetchall()))


def items_among(sources: Sequence[int], keys: Sequence[str]) -> list[Item]:
    """Their full texts are read only when asked for."""
    with connection.cursor() as cursor:
        cursor.execute(ITEMS.format(marks(sources), marks(keys)), [*sources, *keys])
        return list(map(OF_CARD.instance, cursor.fetchall()))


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
