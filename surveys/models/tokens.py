"""The HTTP API's tokens."""

import hashlib
import secrets

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from blindtaste.core.access import Action, may, where_granted
from blindtaste.core.models import User
from surveys.models.study import Study, new_token

PREFIX = "bt_"  # so that a scanner of secrets can know one
SECRET_BYTES = 32
LONGEST_NAME = 100
READING = {Action.SEE, Action.READ}


def digest_of(secret: str) -> str:
    """The secret is random and long, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Token(models.Model):
    """It can do what its user can at that moment, within its own limits."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    name = models.CharField(_("name"), max_length=LONGEST_NAME, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    read_only = models.BooleanField(_("read-only"), default=False)
    study = models.ForeignKey(Study, models.CASCADE, null=True, blank=True, related_name="+")
    with_series = models.BooleanField(_("and the other studies of its series"), default=False)
    # Of the form that made it, so that the same form makes no second one.
    ticket = models.CharField(max_length=32, unique=True, default=new_token)
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)
    revoked = models.BooleanField(default=False)

    def issue(self) -> str:
        """Saves it. Gives the secret, which is not stored."""
        secret = PREFIX + secrets.token_urlsafe(SECRET_BYTES)
        self.digest = digest_of(secret)
        self.save()
        return secret

    @property
    def may_create(self) -> bool:
        return not (self.read_only or self.study_id)

    def reaches(self, study: Study) -> bool:
        if self.study_id in (None, study.pk):
            return True
        return Study.objects.filter(self.limit(), pk=study.pk).exists()

    def limit(self) -> Q:
        """On the studies."""
        if self.study is None:
            return Q()
        own = Q(pk=self.study.pk)
        series_id = self.study.in_series_id
        if not (self.with_series and series_id):
            return own
        return own | Q(in_series=series_id) | Q(previous__in_series=series_id)

    def may(self, action: Action, study: Study) -> bool:
        if self.read_only and action not in READING:
            return False
        return self.reaches(study) and may(self.user, action, study)

    def studies(self, action: Action) -> models.QuerySet[Study]:
        """All for which it `may`."""
        if self.read_only and action not in READING:
            return Study.objects.none()
        return where_granted(self.user, action, Study).filter(self.limit())
