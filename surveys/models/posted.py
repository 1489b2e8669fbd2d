"""What a product has posted to a study whose lists come through the API."""

import hashlib
import hmac
from typing import NamedTuple

from django.db import connection, models

from surveys.models.fieldwork import Participation, Stratum
from surveys.models.study import Study

DIGEST_LENGTH = 32
# Every invitation runs these two. Built by the ORM each time, they took a quarter of its CPU.
FIRST_STRATUM = """
    SELECT t.id, t.label FROM surveys_seenuser u JOIN surveys_stratum t ON t.id = u.stratum_id
    WHERE u.digest = %s"""
# The conditions on the kind and the id are the partial index's own, which lets that serve.
PARTICIPATIONS = """
    SELECT p.id, p.study_id, (SELECT in_series_id FROM surveys_study WHERE id = p.study_id),
        p.pseudonym, p.token, p.status
    FROM surveys_participation p
    WHERE p.user_id = %s AND p.kind = 'real' AND p.user_id > '' AND p.study_id IN (
        SELECT id FROM surveys_study WHERE COALESCE(owner_id, 0) = %s OR in_series_id = %s
    )"""


class SeenUser(models.Model):
    """One of the population, whether or not they were asked. It holds no id, only a keyed hash."""

    digest = models.CharField(max_length=DIGEST_LENGTH, primary_key=True)
    stratum = models.ForeignKey(Stratum, on_delete=models.CASCADE, related_name="+")

    @staticmethod
    def digest_of(study: Study, user_id: str) -> str:
        # With no colon, so that it is never the signature of an in-app link.
        message = b"seen/" + user_id.encode().hex().encode()
        keyed = hmac.new(study.link_secret.encode(), message, hashlib.sha256)
        return keyed.hexdigest()[:DIGEST_LENGTH]


class PostedLists(models.Model):
    """An invited person's lists, until they start and get them as exposures."""

    participation = models.OneToOneField(
        Participation, models.CASCADE, primary_key=True, related_name="+"
    )
    lists = models.JSONField()  # by the algorithm's name: the fields of a `Content`


class StratumRow(NamedTuple):
    pk: int  # of a `Stratum`
    label: str


class ParticipationRow(NamedTuple):
    """A participation, as an invitation reads it."""

    pk: int
    study_id: int
    series_id: int | None
    pseudonym: str
    token: str
    status: str


def stratum_when_first_seen(digest: str) -> StratumRow | None:
    with connection.cursor() as cursor:
        cursor.execute(FIRST_STRATUM, [digest])
        row = cursor.fetchone()
    return StratumRow(*row) if row else None


def participations_of(study: Study, user_id: str) -> list[ParticipationRow]:
    """The user's, in the studies of this one's owner and of its series."""
    with connection.cursor() as cursor:
        cursor.execute(PARTICIPATIONS, [user_id, study.owner_id or 0, study.in_series_id])
        return [ParticipationRow(*row) for row in cursor.fetchall()]
