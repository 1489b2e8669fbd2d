"""When answers are flagged as careless. `Study.exclude_on` says which flags exclude a person."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from surveys.models.fields import between
from surveys.models.settings.definition import setting


class QualitySettings(models.Model):
    seconds_per_question = setting(
        "quality.seconds_per_question",
        models.FloatField(
            _("flag as speeding below, in seconds per question"),
            default=1,
            validators=between(0, 600),
        ),
    )

    class Meta:
        abstract = True
