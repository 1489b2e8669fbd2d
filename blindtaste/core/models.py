from collections.abc import Collection
from typing import Any, Self

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from pydantic import BaseModel

from blindtaste.core.file_settings import Decimals, FileSettings
from blindtaste.core.texts import Label


class User(AbstractUser):
    """A researcher. Participants have links, not accounts."""


class Role(models.TextChoices):
    OWNER = "owner", _("Owner")
    EDITOR = "editor", _("Editor")
    ANALYST = "analyst", _("Analyst")
    INTERVIEWER = "interviewer", _("Interviewer")

    @classmethod
    def of_members(cls) -> list[tuple[str, Label]]:
        """The choices for a membership. The owner is named on the study or panel itself."""
        return [(role.value, role.label) for role in cls if role != cls.OWNER]


class OwnedManager(models.Manager[Any]):
    def visible_to(self, user: User, roles: Collection[str] = tuple(Role)) -> models.QuerySet[Any]:
        """What they own, or have one of these roles in. `access` knows what each role allows."""
        as_member = self.model.objects.filter(members__user=user, members__role__in=roles)
        allowed = Q(owner=user) | Q(pk__in=as_member)
        if user.is_superuser:
            allowed |= Q(owner=None) | Q(owner__is_active=False)
        return self.filter(allowed)


class Owned(models.Model):
    """Belongs to one team.

    Superusers own only what nobody else does, such as what the command line loaded.
    """

    owner = models.ForeignKey(
        User, null=True, editable=False, on_delete=models.SET_NULL, related_name="+"
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    members: Any

    objects = OwnedManager()

    class Meta:
        abstract = True

    def get_absolute_url(self) -> str:
        """Its home page in the admin."""
        raise NotImplementedError

    @property
    def scope(self) -> str:
        """What its jobs are filed under."""
        return f"{self._meta.model_name}:{self.pk}"

    def log(self, user: User | None, action: str, detail: str = "") -> None:
        """Adds a line to the audit log, where there is one."""

    @property
    def is_orphaned(self) -> bool:
        return self.owner is None or not self.owner.is_active

    def role_of(self, user: User) -> str | None:
        if self.owner_id == user.pk or (user.is_superuser and self.is_orphaned):
            return Role.OWNER
        return self.members.filter(user=user).values_list("role", flat=True).first()


class Membership(models.Model):
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    role = models.CharField(_("role"), max_length=12, choices=Role.of_members())

    class Meta:
        abstract = True


class Job(models.Model):
    """The truth about a piece of background work; the broker only carries its id."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    name = models.CharField(max_length=100)  # in `jobs.registry`
    arguments = models.JSONField(default=dict)
    scope = models.CharField(max_length=40, db_index=True)
    user = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    language = models.CharField(max_length=12, default=settings.LANGUAGE_CODE)
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    # Queued: when it may start. Running: when its lease ends. Otherwise: when it ended.
    due_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)
    progress = models.FloatField(default=0)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["state", "due_at"])]

    @property
    def pending(self) -> bool:
        return self.state in {self.State.QUEUED, self.State.RUNNING}


class Dataset(models.Model):
    """One imported file.

    It is written unseen, then attached in one step; copies of a study share it.
    """

    kind = models.CharField(max_length=16)
    name = models.CharField(max_length=255)
    rows = models.PositiveIntegerField(default=0)
    details = models.JSONField(default=dict)  # read them with their kind's `Details.of`
    # Which pieces are its content. An erasure writes new ones, marked with the time, beside them.
    edition = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    # For one that is being written out as rows: when its last step was.
    worked_at = models.DateTimeField(default=timezone.now)


class Details(BaseModel):
    """What a dataset's `details` hold. Each kind of file adds fields of its own."""

    settings: FileSettings = FileSettings()  # how the researcher said to read the file
    digest: str | None = None  # of the file, of which other datasets may have been made too

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        return cls.model_validate(dataset.details)


class TableDetails(Details):
    """Of a dataset that is stored whole, as a table."""

    headers: dict[str, str] = {}  # by role: its header in the file
    decimals: Decimals = Decimals.TYPED


class Piece(models.Model):
    """Some of a dataset's bytes. PostgreSQL would refuse a large file as one value."""

    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, db_index=False)
    edition = models.PositiveBigIntegerField(default=0)
    position = models.PositiveIntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["dataset", "position", "edition"], name="one_piece_per_place"
            )
        ]


class Press(models.Model):
    """A form that was sent in the admin and where it led, so that a repeat does no more."""

    key = models.CharField(max_length=64, primary_key=True)  # a keyed hash of who sent what
    location = models.TextField(blank=True)  # empty while the first request is at work
    messages = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)
