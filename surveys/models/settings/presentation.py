"""How the lists look, what people do with them, and the factors that vary this."""

from __future__ import annotations

from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from surveys.models.settings import values
from surveys.models.settings.definition import json_setting, setting

COLOUR = RegexValidator(r"^#[0-9a-fA-F]{6}\Z", _("Give a colour such as “#0f766e”."))


class Layout(models.TextChoices):
    LIST = "list", _("A numbered list")
    GRID = "grid", _("A grid of posters")
    ROWS = "rows", _("Labelled rows that scroll sideways")


class PresentationSettings(models.Model):
    layout = models.CharField(
        _("layout"),
        max_length=4,
        choices=Layout,
        blank=True,
        help_text=_("Default: the grid if the items have images, else the list."),
    )
    show = json_setting(
        "show",
        values.NAMES,
        _("further columns on the cards"),
        help_text=_("Of the catalogue, such as price."),
    )
    explanations = models.BooleanField(_("show the lists' explanations"), default=True)
    choose: models.JSONField[list[int], list[int]] = json_setting(
        "choose",
        values.LIMITS,
        _("items to choose"),
        help_text=_("A number, or the least and the most: [1, 3]. Empty for no choosing."),
    )
    patterns = json_setting(
        "patterns",
        values.PATTERNS,
        _("addresses made from columns"),
        help_text=_("Such as image: https://example.org/posters/{poster_path}"),
    )
    colour = setting(
        "colour",
        models.CharField(_("colour"), max_length=7, blank=True, validators=[COLOUR]),
        values.COLOUR,
    )

    factors = json_setting("factors", values.FACTORS, _("factors"))
    between = json_setting(
        "between",
        values.NAMES,
        _("factors that vary between people"),
        help_text=_("Each person gets one level of these, and every level of the others."),
    )

    class Meta:
        abstract = True
