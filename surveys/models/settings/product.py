"""What a study shares with the product that it asks about."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from surveys.models.settings import values
from surveys.models.settings.definition import json_setting


class ProductSettings(models.Model):
    embed_in = json_setting(
        "embed_in",
        values.ORIGINS,
        _("sites that may embed it"),
        help_text=_("One per line, such as https://shop.example.org"),
    )
    export_user_ids = models.BooleanField(
        _("editors may export user ids"),
        default=False,
        help_text=_(
            "The standard consent text then says so. If you write your own, say it there. This "
            "cannot change after opening."
        ),
    )

    class Meta:
        abstract = True
