"""What the report is to find out, beyond which algorithm scores highest."""

from django.core.validators import MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from surveys.models.settings import values
from surveys.models.settings.definition import json_setting, setting

MOST_SUBGROUPS = 10


class AnalysisSettings(models.Model):
    baseline = setting(
        "decision.baseline",
        models.CharField(
            _("baseline"),
            max_length=500,
            blank=True,
            help_text=_(
                "What you run today. The report then says whether to ship each of the others."
            ),
        ),
    )
    margin = setting(
        "decision.margin",
        models.FloatField(
            _("margin"),
            null=True,
            blank=True,
            validators=[MinValueValidator(0)],
            help_text=_(
                "The points on the scale that a candidate may lose and still be no worse, "
                "such as 0.25."
            ),
        ),
    )
    guardrails = json_setting(
        "decision.guardrails",
        values.NAMES,
        _("guardrails"),
        help_text=_("Constructs on which a candidate must be no worse too."),
    )
    path_model = json_setting(
        "model",
        values.MODEL,
        _("path model"),
        help_text=_(
            "One line per outcome, such as satisfaction: [accuracy, diversity]. Default: the other "
            "constructs lead to satisfaction."
        ),
    )
    subgroups = json_setting(
        "subgroups",
        values.NAMES,
        _("subgroups"),
        help_text=_("Default: the strata and the raking variables."),
    )

    class Meta:
        abstract = True
