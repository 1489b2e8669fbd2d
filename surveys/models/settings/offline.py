"""How the files about users are scored: the holdout, and an A/B test's outcomes."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from surveys.models.settings import values
from surveys.models.settings.definition import json_setting, setting


class OfflineSettings(models.Model):
    relevant_rating = setting(
        "offline.relevant_rating",
        models.FloatField(_("lowest holdout rating that is relevant"), default=4),
    )
    better_outcomes = json_setting(
        "experiment.better", values.DIRECTIONS, _("which way each outcome is better")
    )

    class Meta:
        abstract = True
