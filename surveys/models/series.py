"""Studies of one owner over time."""

from django.db import models
from django.db.models import Q

from blindtaste.core.models import User
from surveys.models.settings.series import LONGEST_SERIES_NAME


class Series(models.Model):
    """A study joins it on opening, and stays when it is handed to another owner."""

    owner = models.ForeignKey(User, null=True, on_delete=models.PROTECT, related_name="+")
    name = models.CharField(max_length=LONGEST_SERIES_NAME)
    # Somebody then holds the key to its pseudonyms, even if that study is deleted.
    user_ids_exported = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner", "name"], name="series_name"),
            models.UniqueConstraint(
                fields=["name"], condition=Q(owner=None), name="ownerless_series_name"
            ),
        ]

    def __str__(self) -> str:
        return self.name
