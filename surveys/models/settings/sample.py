"""Who is invited from a panel, and how their answers are weighted."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from panels.models import Panel
from surveys.models.fields import optional_count
from surveys.models.settings import values
from surveys.models.settings.definition import json_setting, setting

MOST_PEOPLE = 10**7
TEN_YEARS_IN_DAYS = 3650
LOWEST_RATE = 0.000001


class SampleSettings(models.Model):
    class Allocation(models.TextChoices):
        PROPORTIONAL = "proportional", _("In proportion to each stratum's size")
        EQUAL = "equal", _("The same number from each stratum")
        IMPORTANCE = "importance", _("By each stratum's total importance")
        NEYMAN = "neyman", _("By size and spread (Neyman)")

    panel = models.ForeignKey(Panel, models.PROTECT, verbose_name=_("panel"), null=True, blank=True)
    attributes = json_setting(
        "attributes",
        values.NAMES,
        _("further columns to export as they are"),
        help_text=_("Whoever reads the exports will see them beside the answers."),
    )

    # How the sample is drawn. `Study` itself has the seed.
    strata = json_setting("sample.strata", values.NAMES, _("stratify on"))
    bands = json_setting(
        "sample.bands",
        values.BANDS,
        _("bands"),
        help_text=_(
            "For numeric attributes: cut points (age: [30, 50]) or a number of equal bands (age: "
            "4 bands)."
        ),
    )
    sample_size = setting(
        "sample.size",
        optional_count(
            _("invitations in the first wave"), most=MOST_PEOPLE, help_text=_("Default: everyone.")
        ),
    )
    target = setting("sample.target", optional_count(_("completions wanted"), most=MOST_PEOPLE))
    allocation = setting(
        "sample.allocation",
        models.CharField(
            _("allocation"), max_length=12, choices=Allocation, default=Allocation.PROPORTIONAL
        ),
    )
    spread = setting(
        "sample.spread",
        models.CharField(_("column for Neyman allocation"), max_length=200, blank=True),
    )

    # Where a product posts its users.
    rate = setting(
        "sample.rate",
        models.FloatField(
            _("share of the posted users to ask"),
            null=True,
            blank=True,
            validators=[MinValueValidator(LOWEST_RATE), MaxValueValidator(1)],
            help_text=_("Such as 0.1. Default: everyone."),
        ),
    )
    rates = json_setting(
        "sample.rates",
        values.RATES,
        _("other shares, by stratum"),
        help_text=_(
            "One line each, such as premium: 0.5 or, with two attributes, premium / DE: 0.5"
        ),
    )

    # Who is eligible.
    filters = json_setting(
        "sample.filters",
        values.ACCEPTED_VALUES,
        _("only people with"),
        help_text=_("One line each: country: [DE, FR] or age: 18..65"),
    )
    skip_studies = json_setting("sample.skip_studies", values.NAMES, _("leave out people who took"))
    rest_days = setting(
        "sample.rest_days",
        optional_count(
            _("leave out people contacted in the last days"), least=0, most=TEN_YEARS_IN_DAYS
        ),
    )
    only_with_lists = setting(
        "sample.only_with_lists",
        models.BooleanField(_("leave out people who lack a full list"), default=False),
    )

    # The weights.
    rake = json_setting("weighting.rake", values.NAMES, _("rake to"))
    importance = setting(
        "weighting.importance",
        models.CharField(
            _("importance"),
            max_length=200,
            blank=True,
            help_text=_("A number per person, such as spend."),
        ),
    )

    # Beside a production A/B test.
    arm_column = setting(
        "experiment.arm_column",
        models.CharField(
            _("column with each person's production arm"),
            max_length=200,
            blank=True,
            help_text=_("Each person then rates only the algorithm that this column names."),
        ),
    )
    planned_split = json_setting(
        "experiment.planned_split",
        values.SHARES,
        _("planned split"),
        help_text=_("One line per algorithm, such as als: 90. Default: equal."),
    )

    class Meta:
        abstract = True

    def rate_in(self, stratum_label: str) -> float:
        """Capitals do not count."""
        rates = {label.casefold(): rate for label, rate in self.rates.items()}
        return rates.get(stratum_label.casefold(), self.rate or 1)

    @property
    def panel_columns(self) -> list[str]:
        """Those that the study uses or names. A raking variable may also be a profile question."""
        single_columns = filter(None, [self.spread, self.importance, self.arm_column])
        return [*self.strata, *self.rake, *self.filters, *single_columns, *self.attributes]
