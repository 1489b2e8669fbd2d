"""What the study is called, what it says to participants, and in which languages."""

from __future__ import annotations

from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from blindtaste.core.texts import TextField
from surveys.models.settings import values
from surveys.models.settings.definition import json_setting, setting

DEFAULT_LANGUAGE = "en"
LANGUAGE_CODE = RegexValidator(
    r"^[a-z]{2,3}(-[a-z0-9]{2,8})?\Z", _("Use a language code such as en, de or pt-br.")
)


class TextSettings(models.Model):
    class ItemKind(models.TextChoices):
        ITEM = "item", _("Items")
        FILM = "film", _("Films")
        BOOK = "book", _("Books")
        SONG = "song", _("Songs")
        PRODUCT = "product", _("Products")
        ARTICLE = "article", _("Articles")
        VIDEO = "video", _("Videos")
        GAME = "game", _("Games")

    language = setting(
        "language",
        models.CharField(
            _("main language"), max_length=12, default=DEFAULT_LANGUAGE, validators=[LANGUAGE_CODE]
        ),
        values.LANGUAGE,
    )
    slug = models.SlugField(
        _("short name"), max_length=80, unique=True, help_text=_("Names the study in commands.")
    )
    title = TextField(_("title"), help_text=_("Participants see it, so name no algorithm."))
    languages: models.JSONField[list[str] | None, list[str] | None] = setting(
        "languages",
        models.JSONField(
            _("languages offered"),
            null=True,
            blank=True,
            help_text=_(
                "Default: those in which all your own text exists. Or give codes such as en, "
                "zh-hans, de; text that you do not translate then stays in the main language."
            ),
        ),
        values.LANGUAGES,
    )
    item_kind = models.CharField(
        _("what is recommended"), max_length=10, choices=ItemKind, default=ItemKind.ITEM
    )
    item_name = setting(
        "item_name",
        TextField(
            _("your own word for it"),
            blank=True,
            rows=2,
            help_text=_("Singular on one line, plural on the next."),
        ),
        values.LINES,
    )
    consent = TextField(
        _("consent text"),
        blank=True,
        rows=6,
        help_text=_("Markdown. Leave empty for the standard text."),
    )
    instructions = TextField(
        _("instructions"),
        blank=True,
        rows=3,
        help_text=_("Markdown. Leave empty for the standard text."),
    )
    debrief = TextField(_("debrief"), blank=True, rows=4, help_text=_("Shown on the last page."))
    labels = json_setting("labels", values.LABELS, _("buttons and standard texts"))

    class Meta:
        abstract = True
