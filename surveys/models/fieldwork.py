"""Who takes part, and the counts that decide who else may."""

import secrets

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from blindtaste.core.models import User
from surveys.models.fields import optional_amount
from surveys.models.study import Study, new_token

VOID = "void-"  # starts the token of someone who is erased or anonymised: no address matches it


def path_of(token: str) -> str:
    return f"/p/{token}/"


def link_of(token: str) -> str:
    return settings.PUBLIC_URL + path_of(token)


def new_pseudonym() -> str:
    return "p" + secrets.token_hex(6)


class Kind(models.TextChoices):
    REAL = "real"
    PREVIEW = "preview"
    SIMULATED = "simulated"

    @classmethod
    def counted_in(cls, study: Study) -> "Kind":
        return cls.SIMULATED if study.simulated else cls.REAL


class Status(models.TextChoices):
    WAITING = "waiting", _("Waiting for lists")
    INVITED = "invited", _("Invited")
    STARTED = "started", _("Started")
    COMPLETE = "complete", _("Complete")
    SCREENED_OUT = "screened-out", _("Screened out")
    FULL = "full", _("Study was full")
    DECLINED = "declined", _("Declined")
    WITHDRAWN = "withdrawn", _("Withdrew")
    FAILED = "failed", _("Lists failed")


UNFINISHED = [Status.INVITED, Status.STARTED]
COMPLETE_AND_KEPT = Q(status=Status.COMPLETE, exclusion="")


class Tally(models.Model):
    """The row that is locked while places are counted.

    Apart from Study, so that saving a form cannot rewind it.
    """

    study = models.OneToOneField(
        Study, primary_key=True, on_delete=models.CASCADE, related_name="tally"
    )
    version = models.PositiveBigIntegerField(default=0)  # rises whenever a report would change
    erasures = models.PositiveIntegerField(default=0)  # rises whenever somebody's data goes


class Stratum(models.Model):
    """A cell of the sample. Arms are balanced, and quotas counted, within each."""

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="cells")
    label = models.TextField()
    values = models.JSONField(default=dict)  # open link: the answers that define the cell
    population = models.PositiveIntegerField(default=0)
    target = models.PositiveIntegerField(default=0)
    # How far waves have gone in the stratum's seeded order.
    drawn = models.PositiveIntegerField(default=0)
    # The next start's place in the permuted blocks.
    started = models.PositiveIntegerField(default=0)
    held = models.PositiveIntegerField(default=0)  # places, by people under way or counted

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "label"], name="stratum_label")]


class Participation(models.Model):
    """One person in one study, from their invitation or entry to their reward."""

    class Mode(models.TextChoices):
        WEB = "web", _("Web")
        PHONE = "phone", _("Phone")
        FACE_TO_FACE = "face-to-face", _("Face to face")

    class Decision(models.TextChoices):
        RELEASED = "released"
        REFUSED = "refused"

    study = models.ForeignKey(
        Study, on_delete=models.CASCADE, related_name="participations", db_index=False
    )
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.REAL)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    pseudonym = models.CharField(max_length=16, default=new_pseudonym)

    # Who it is. Anonymising empties these three.
    user_id = models.TextField(blank=True)
    email = models.TextField(blank=True)
    outside_id = models.TextField(blank=True)  # on a recruitment platform

    # Where they stand in the sample.

    stratum = models.ForeignKey(Stratum, null=True, on_delete=models.CASCADE, related_name="+")
    wave = models.PositiveIntegerField(default=0)
    attributes = models.JSONField(default=dict)

    # How far they have got.
    status = models.CharField(max_length=12, choices=Status, default=Status.INVITED)
    step = models.CharField(max_length=20, default="consent")
    # What was sent for the current step without finishing it, URL-encoded. It lets every POST end
    # in a redirect.
    unsaved = models.TextField(blank=True)
    language = models.CharField(max_length=12, blank=True)
    assigned = models.BooleanField(default=False)  # they have their exposures
    holds_place = models.BooleanField(default=False)

    # Their reward.
    promised = optional_amount("promised")  # the reward that the consent page named
    payable = models.BooleanField(default=False)  # has earned the reward, and it was not refused
    decision = models.CharField(max_length=8, choices=Decision, blank=True)  # on the reward
    paid_at = models.DateTimeField(null=True)
    bonus_paid = optional_amount("bonus paid")

    consent_version = models.PositiveIntegerField(null=True)
    invited_at = models.DateTimeField(null=True)
    consented_at = models.DateTimeField(null=True)
    seen_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    seconds = models.FloatField(null=True)  # from consent to the end

    # Waiting for live recommenders.
    fetch_attempts = models.PositiveSmallIntegerField(default=0)  # at the current step
    fetching_until = models.DateTimeField(null=True)

    # The quality of their answers.
    flags = models.JSONField(default=list)
    exclusion = models.TextField(blank=True)  # the reason; empty for people who count

    # An interview.
    mode = models.CharField(_("mode"), max_length=12, choices=Mode, default=Mode.WEB)
    interviewer = models.ForeignKey(User, null=True, on_delete=models.SET_NULL, related_name="+")
    # The interviewer's own link, which works only while they are on the team. They never see the
    # person's.
    interview_token = models.CharField(max_length=32, unique=True, null=True)  # noqa: DJ001
    notes = models.TextField(_("notes"), blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["study", "status"]),
            models.Index(fields=["study", "pseudonym"]),
            models.Index(fields=["study"], condition=Q(kind="preview"), name="previews"),
            models.Index(
                fields=["study"],
                condition=Q(payable=True, holds_place=False),
                name="paid_without_place",
            ),
            models.Index(fields=["study"], condition=Q(decision="released"), name="released"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["study", "user_id"],
                condition=Q(kind="real", user_id__gt=""),
                name="one_per_user",
            ),
            models.UniqueConstraint(
                fields=["study", "outside_id"],
                condition=Q(outside_id__gt=""),
                name="one_per_outside_id",
            ),
        ]

    @property
    def path(self) -> str:
        return path_of(self.token)

    @property
    def link(self) -> str:
        return link_of(self.token)


class EntryCount(models.Model):
    """Entries from one address in one hour.

    The key is a keyed hash, and nothing ties it to a participation.
    """

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
