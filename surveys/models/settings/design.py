"""Which lists each person is shown, and how their answers are scored."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from surveys.models.fields import between, optional_count
from surveys.models.settings import values
from surveys.models.settings.definition import json_setting, setting

MOST_CONDITIONS = 32
LONGEST_LIST = 100
MOST_ALGORITHMS = 12
MOST_PAIRS = MOST_ALGORITHMS * (MOST_ALGORITHMS - 1) // 2


class Design(models.TextChoices):
    WITHIN = "within", _("Everyone rates each algorithm in turn")
    BETWEEN = "between", _("Each person rates one algorithm")
    SIDE_BY_SIDE = "side-by-side", _("People compare two lists side by side")


class DesignSettings(models.Model):
    design = setting(
        "design",
        models.CharField(_("design"), max_length=12, choices=Design, default=Design.WITHIN),
        always_written=True,
    )
    list_length = optional_count(
        _("items per list"),
        most=LONGEST_LIST,
        help_text=_("Default: as many as every algorithm has, up to 10."),
    )
    algorithms_per_person = optional_count(
        _("lists per person"),
        most=MOST_CONDITIONS,
        help_text=_("In each round. Default: one per algorithm or, with factors, per condition."),
    )
    pairs_per_person = optional_count(
        _("pairs per person"),
        most=MOST_PAIRS,
        help_text=_("Side by side. Default: every pair, up to 6."),
    )
    rounds = models.PositiveIntegerField(
        _("rounds per algorithm"), default=1, validators=between(1, 10)
    )
    double_blind = models.BooleanField(
        _("double blind"),
        default=True,
        help_text=_("You see arm codes instead of names until you unblind."),
    )

    scale = models.CharField(_("scale"), max_length=50, default="agree-5")
    primary = models.CharField(
        _("primary construct"), max_length=50, blank=True, help_text=_("Default: the first.")
    )
    shuffle = models.BooleanField(
        _("shuffle the constructs' questions for each person"), default=False
    )
    composite = json_setting(
        "composite",
        values.WEIGHTS,
        _("composite score"),
        help_text=_("One line per construct, such as trust: 2"),
    )

    preferences = setting(
        "preferences.count",
        optional_count(
            _("items that a person picks first"),
            least=0,
            most=50,
            help_text=_("For live recommenders. Default: 5 with an open link."),
        ),
    )
    rate_preferences = setting(
        "preferences.rate",
        models.BooleanField(_("ask for ratings from 1 to 5 instead of picks"), default=False),
    )
    round_by_round = models.BooleanField(
        _("ask live recommenders round by round"),
        default=False,
        help_text=_("Each call then has the person's earlier answers and choices."),
    )

    class Meta:
        abstract = True

    @property
    def paired(self) -> bool:
        return self.design == Design.SIDE_BY_SIDE
