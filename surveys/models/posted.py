"""What a product has posted to a study whose lists come through the API."""

import hashlib
import hmac

from django.db import models

from surveys.models.fieldwork import Participation, Stratum
from surveys.models.study import Study

DIGEST_LENGTH = 32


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
