from collections.abc import Iterable

from django.db import models
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from blindtaste.core.models import Dataset, Membership, Owned, TableDetails


class PanelDetails(TableDetails):
    attributes: list[str]  # the stored columns, apart from the id and the address
    numeric: list[str]  # those of them that hold numbers


class Panel(Owned):
    """People who may be invited.

    A study snapshots it on opening, so a new import changes no open study.
    """

    name = models.CharField(_("name"), max_length=200)
    people = models.ForeignKey(
        Dataset, editable=False, on_delete=models.PROTECT, related_name="panels"
    )

    class Meta:
        verbose_name = _("panel")
        verbose_name_plural = _("panels")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("panel", args=[self.pk])

    @property
    def attributes(self) -> list[str]:
        return PanelDetails.of(self.people).attributes


class PanelMember(Membership):
    team = models.ForeignKey(Panel, on_delete=models.CASCADE, related_name="members")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "user"], name="one_role_per_panel")]


class Unsubscribed(models.Model):
    """An address that no study may mail.

    Only its digest is kept, so the wish outlives the person's erasure.
    """

    digest = models.CharField(max_length=64, primary_key=True)

    @staticmethod
    def digest_of(email: str) -> str:
        # Not keyed by SECRET_KEY: changing that key must not subscribe everyone again.
        address = email.strip().lower()
        digest = salted_hmac("unsubscribed", address, secret="blindtaste", algorithm="sha256")
        return digest.hexdigest()

    @classmethod
    def among(cls, emails: Iterable[str]) -> set[str]:
        digests = set(cls.objects.values_list("digest", flat=True))
        if not digests:  # spares a large panel the hashing
            return set()
        return {email for email in emails if cls.digest_of(email) in digests}
