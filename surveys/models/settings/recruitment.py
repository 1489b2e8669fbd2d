"""The study's places, its start and end, its platform and its reward.

These can still change once the study is open.
"""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from surveys.models.fields import between, optional_amount, optional_count
from surveys.models.settings import values
from surveys.models.settings.definition import json_setting, setting
from surveys.models.settings.sample import MOST_PEOPLE

WEEK_IN_MINUTES = 7 * 24 * 60


class RecruitmentSettings(models.Model):
    class Platform(models.TextChoices):
        PROLIFIC = "prolific", "Prolific"
        SONA = "sona", "SONA"
        CLOUDRESEARCH = "cloudresearch", "CloudResearch Connect"
        OTHER = "other", _("Another platform")

    class Release(models.TextChoices):
        AT_ONCE = "at-once", _("On the last page")
        BY_RESEARCHER = "by-researcher", _("By you, after a look at the entries")

    # How many places there are.
    capacity = optional_count(
        _("capacity"),
        most=MOST_PEOPLE,
        help_text=_("Open link: the most completed participations."),
    )
    quotas = json_setting(
        "quotas",
        values.QUOTAS,
        _("quotas"),
        help_text=_("One line per cell, such as gender=Woman; age=18-29: 50"),
    )

    # The start and the end.
    opens_at = setting(
        "fieldwork.opens_at", models.DateTimeField(_("take answers from"), null=True, blank=True)
    )
    closes_at = setting(
        "fieldwork.closes_at",
        models.DateTimeField(_("close at"), null=True, blank=True),
        values.CLOSING_TIME,
    )
    close_after = setting(
        "fieldwork.close_after",
        optional_count(
            _("close after this many completions"),
            most=MOST_PEOPLE,
            help_text=_("Excluded people do not count."),
        ),
    )
    close_when_decided = setting(
        "fieldwork.close_when_decided",
        models.BooleanField(
            _("close as soon as the decision is reached or, with none, there is a winner"),
            default=False,
            help_text=_(
                "With a large difference this saves half the people. Fix an end too, so that it "
                "costs no power."
            ),
        ),
    )
    finish_minutes = setting(
        "fieldwork.finish_minutes",
        models.PositiveIntegerField(
            _("minutes after closing in which people under way can finish"),
            default=30,
            validators=between(0, WEEK_IN_MINUTES),
        ),
    )

    # Entering by an open link.
    hold_minutes = setting(
        "fieldwork.hold_minutes",
        models.PositiveIntegerField(
            _("minutes for which an idle person keeps a place"),
            default=30,
            validators=between(1, WEEK_IN_MINUTES),
        ),
    )
    entries_per_address = setting(
        "fieldwork.entries_per_address",
        models.PositiveIntegerField(
            _("new entries per hour from one address"), default=150, validators=between(1, 10**6)
        ),
    )
    shared_devices = setting(
        "fieldwork.shared_devices",
        models.BooleanField(_("several people may use one browser"), default=False),
    )

    # Where people come from, and where they go afterwards.
    platform = setting(
        "fieldwork.platform",
        models.CharField(_("recruitment platform"), max_length=16, choices=Platform, blank=True),
    )
    id_parameter = setting(
        "fieldwork.id_parameter",
        models.SlugField(
            _("id parameter"), blank=True, help_text=_("Default: the platform's usual name.")
        ),
    )
    exits = json_setting(
        "fieldwork.exits",
        values.EXITS,
        _("exits"),
        help_text=_(
            "A code or URL per outcome, such as complete: C1A2B3. In a URL, {id} stands for the "
            "person's id."
        ),
    )

    # The reward.
    reward = setting("reward.amount", optional_amount(_("reward per completion")))
    bonus = setting(
        "reward.bonus",
        optional_amount(_("bonus"), _("On a platform: paid through it, on top of the reward.")),
    )
    release = setting(
        "reward.release",
        models.CharField(
            _("vouchers are released"),
            max_length=16,
            choices=Release,
            blank=True,
            help_text=_(
                "Default: by you with an open link, since anyone can enter it; at once with "
                "private links."
            ),
        ),
    )
    currency = setting("reward.currency", models.CharField(_("currency"), max_length=8, blank=True))

    class Meta:
        abstract = True

    @property
    def limited(self) -> bool:
        return bool(self.capacity or self.quotas)

    @property
    def not_yet_open(self) -> bool:
        return self.opens_at is not None and timezone.now() < self.opens_at

    @property
    def closes_before_opening(self) -> bool:
        if self.opens_at is None or self.closes_at is None:
            return False
        return self.closes_at <= self.opens_at

    @property
    def past_closing_date(self) -> bool:
        return self.closes_at is not None and timezone.now() >= self.closes_at
