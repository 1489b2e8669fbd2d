"""A study: its settings, which `settings` defines by concern, and its state."""

import secrets
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from blindtaste.core.models import Dataset, Membership, Owned, OwnedManager, Role, User
from blindtaste.core.schemas import SchemaField
from blindtaste.core.texts import pick
from surveys import flags
from surveys.models.fields import between
from surveys.models.schemas import Frozen
from surveys.models.series import Series
from surveys.models.settings import values
from surveys.models.settings.analysis_plan import AnalysisSettings
from surveys.models.settings.definition import json_setting, setting
from surveys.models.settings.design import DesignSettings
from surveys.models.settings.offline import OfflineSettings
from surveys.models.settings.presentation import PresentationSettings
from surveys.models.settings.product import ProductSettings
from surveys.models.settings.quality import QualitySettings
from surveys.models.settings.recruitment import RecruitmentSettings
from surveys.models.settings.sample import SampleSettings
from surveys.models.settings.series import SeriesSettings
from surveys.models.settings.texts import TextSettings

END_SETTINGS = ["close_after", "closes_at", "capacity"]  # any one of them fixes the study's end
LARGEST_SEED = 2**31 - 1  # that an integer column holds


# Released migrations look these four functions up in this module.
def new_token() -> str:
    return secrets.token_hex(16)


def new_seed() -> int:
    return secrets.randbelow(10**9)


def usual_exclusions() -> list[str]:
    return [flags.ATTENTION]


def built_in_languages() -> list[str]:
    return [code for code, _name in settings.LANGUAGES]


class StudyManager(OwnedManager):
    def get_queryset(self) -> models.QuerySet["Study"]:
        return super().get_queryset().filter(deleted=False)

    def visible_to(
        self, user: User, roles: Collection[str] = tuple(Role)
    ) -> models.QuerySet["Study"]:
        """A rehearsal has no team of its own, and is reached only through its study."""
        return super().visible_to(user, roles).filter(rehearsal_of=None)


class Study(
    # The study file lists the settings in this order.
    TextSettings,
    DesignSettings,
    PresentationSettings,
    RecruitmentSettings,
    SampleSettings,
    QualitySettings,
    AnalysisSettings,
    OfflineSettings,
    ProductSettings,
    SeriesSettings,
    Owned,
):
    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        OPEN = "open", _("Running")
        CLOSED = "closed", _("Closed")

    class Watch(models.TextChoices):
        """Whether the results were looked at while the study ran, and what became of its end.

        See `looks`.
        """

        ON_PLAN = "on-plan"  # the end was fixed before the first look
        AT_END = "at-end"  # and the study ran to it
        OFF_PLAN = "off-plan"  # or it was moved, or the study went on past it
        NO_PLAN = "no-plan"

    # These two settings stand here, and not with their concerns, because their defaults must.
    seed = setting(
        "sample.seed",
        models.PositiveIntegerField(
            _("seed"), default=new_seed, validators=between(0, LARGEST_SEED)
        ),
        always_written=True,
        follows="sample.spread",
    )
    exclude_on = json_setting(
        "quality.exclude_on",
        values.QUALITY_FLAGS,
        _("exclude automatically"),
        default=usual_exclusions,
    )

    # What the product keeps for itself.
    datasets = models.ManyToManyField(Dataset, editable=False, related_name="studies")
    state = models.CharField(
        _("state"), max_length=8, choices=State, default=State.DRAFT, editable=False
    )
    # New at every save, so that caches can trust it.
    revision = models.CharField(max_length=32, editable=False)
    token = models.CharField(max_length=32, unique=True, default=new_token, editable=False)
    link_secret = models.CharField(max_length=32, default=new_token, editable=False)
    opened_at = models.DateTimeField(null=True, editable=False)
    closed_at = models.DateTimeField(null=True, editable=False)
    unblinded_at = models.DateTimeField(null=True, editable=False)
    watch = models.CharField(max_length=8, choices=Watch, blank=True, editable=False)
    anonymised_at = models.DateTimeField(null=True, editable=False)
    # Anonymising has coarsened the attributes, so the results that were stored just before cannot
    # be computed again.
    results_final = models.BooleanField(default=False, editable=False)
    simulated = models.BooleanField(default=False, editable=False)
    # Nothing shows such a study, while its rows are being removed.
    deleted = models.BooleanField(default=False, editable=False)
    rehearsal_of = models.OneToOneField(
        "self", models.CASCADE, null=True, editable=False, related_name="rehearsal"
    )
    in_series = models.ForeignKey(
        Series, models.PROTECT, null=True, editable=False, related_name="studies"
    )
    # The study that this one repeats.
    previous = models.OneToOneField(
        "self", models.SET_NULL, null=True, editable=False, related_name="+"
    )
    # Only a later session has this: the time from each person's last session to their invitation.
    wait_days = models.FloatField(null=True, editable=False)
    frozen: Frozen = SchemaField(Frozen, editable=False)  # type: ignore[assignment]
    # Every version of the consent text. The first has the number 1.
    consents: "models.JSONField[list[dict[str, str]], list[dict[str, str]]]" = models.JSONField(
        default=list, editable=False
    )

    objects: ClassVar[StudyManager] = StudyManager()
    with_deleted: ClassVar[models.Manager["Study"]] = models.Manager()

    class Meta:
        verbose_name = _("study")
        verbose_name_plural = _("studies")

    def __str__(self) -> str:
        return pick(self.title, get_language() or "", self.language)

    def save(self, *args: Any, **options: Any) -> None:
        self.revision = new_token()
        super().save(*args, **options)

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])

    @property
    def is_draft(self) -> bool:
        return self.state == self.State.DRAFT

    @property
    def is_running(self) -> bool:
        return self.state == self.State.OPEN

    @property
    def blind(self) -> bool:
        return self.double_blind and not self.unblinded_at

    @property
    def is_later_session(self) -> bool:
        return self.wait_days is not None

    @property
    def has_fixed_end(self) -> bool:
        return any(getattr(self, name) for name in END_SETTINGS)

    @property
    def takes_answers(self) -> bool:
        return self.is_running and not self.not_yet_open and not self.past_closing_date

    @property
    def finish_by(self) -> datetime | None:
        """Until when people who were under way can still finish, if the study has just closed."""
        ended_at = self.closed_at
        if not ended_at and self.past_closing_date:  # and nothing has closed it yet
            ended_at = self.closes_at
        if not ended_at or self.anonymised_at:
            return None
        deadline = ended_at + timedelta(minutes=self.finish_minutes)
        return deadline if timezone.now() < deadline else None

    @property
    def can_reopen(self) -> bool:
        """Not once the names are known: they could decide who else is asked."""
        return (
            self.state == self.State.CLOSED
            and self.blind
            and not self.conditions.filter(revealed=True).exists()
            and not self.anonymised_at
            and not self.simulated
        )

    @property
    def possible_languages(self) -> list[str]:
        """Those that texts can be written in, the main one first.

        `Blueprint.languages` says which are offered.
        """
        others = self.languages
        if others is None:
            others = [*built_in_languages(), *sorted(self.title)]
        return list(dict.fromkeys([self.language, *others]))

    @property
    def eligible_people(self) -> int:
        """In the panel at opening, or posted so far. 0 for a draft or an open link."""
        return sum(self.cells.values_list("population", flat=True))

    def next_study(self) -> "Study | None":
        """The one that repeats this one. It may be a draft."""
        return Study.objects.filter(previous=self).first()

    def others_in_series(self) -> models.QuerySet["Study"]:
        """In the order of opening. A draft has none: see `building.joining`."""
        if not self.in_series_id:
            return Study.objects.none()
        others = Study.objects.filter(in_series=self.in_series_id).exclude(pk=self.pk)
        return others.order_by("opened_at")

    def came_after_opening(self, dataset: Dataset) -> bool:
        return self.opened_at is not None and dataset.created_at > self.opened_at

    def dataset(self, kind: str) -> Dataset | None:
        """The latest of this kind."""
        return self.datasets.filter(kind=kind).order_by("pk").last()

    def log(self, user: User | None, action: str, detail: str = "") -> None:
        self.events.create(user=user, action=action, detail=detail)


class StudyMember(Membership):
    team = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="members")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "user"], name="one_role_per_study")]
