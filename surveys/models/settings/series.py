"""The series that a study belongs to, and when it is repeated."""

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from surveys.models.fields import optional_count
from surveys.models.settings.definition import setting
from surveys.models.settings.sample import TEN_YEARS_IN_DAYS

LONGEST_SERIES_NAME = 100
MOST_REPEATS = 1000
FITS_AN_ADDRESS = RegexValidator(r"^[^/\n]*\Z", _("A series' name is one line with no slash."))


class People(models.TextChoices):
    FRESH = "fresh", _("A fresh sample")
    SAME = "same", _("The same people, in the same condition")


class SeriesSettings(models.Model):
    series = models.CharField(
        _("series"),
        max_length=LONGEST_SERIES_NAME,
        blank=True,
        validators=[FITS_AN_ADDRESS],
        help_text=_("Your studies with this name share pseudonyms and arm codes, and get a trend."),
    )

    # The schedule, which can still change once the study is open.
    repeat_people = setting(
        "repeat.people",
        models.CharField(_("repeat by itself with"), max_length=5, choices=People, blank=True),
    )
    repeat_days = setting(
        "repeat.days",
        models.FloatField(
            _("after this many days"),
            null=True,
            blank=True,
            validators=[MinValueValidator(0), MaxValueValidator(TEN_YEARS_IN_DAYS)],
            help_text=_(
                "A fresh sample: from this study's opening, which it then closes. The same people: "
                "from each one's last session."
            ),
        ),
    )
    repeat_times = setting(
        "repeat.times",
        optional_count(
            _("further studies"),
            most=MOST_REPEATS,
            help_text=_("Default: one more session, or fresh samples until you stop them."),
        ),
    )

    class Meta:
        abstract = True
