import secrets
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, ClassVar

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from blindtaste.core.models import Dataset, Membership, Owned, OwnedManager, Role, User
from blindtaste.core.schemas import SchemaField
from blindtaste.core.texts import TextField, pick
from panels.models import Panel
from surveys.models.schemas import Frozen

LANGUAGE_CODE = RegexValidator(
    r"^[a-z]{2,3}(-[a-z0-9]{2,8})?\Z", _("Use a language code such as en, de or pt-br.")
)
END_SETTINGS = ["close_after", "closes_at", "capacity"]


def new_token() -> str:
    return secrets.token_hex(16)


def new_seed() -> int:
    return secrets.randbelow(10**9)


def built_in_languages() -> list[str]:
    return [code for code, _name in settings.LANGUAGES]


def usual_exclusions() -> list[str]:
    return ["attention"]


def between(low: int, high: int) -> list[Any]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def optional_count(name: Any, most: int, help_text: Any = "", least: int = 1) -> Any:
    return models.PositiveIntegerField(
        name, null=True, blank=True, validators=between(least, most), help_text=help_text
    )


def optional_amount(name: Any, help_text: Any = "") -> Any:
    return models.DecimalField(
        name,
        max_digits=9,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(Decimal(0))],
        help_text=help_text,
    )


class Design(models.TextChoices):
    WITHIN = "within", _("Everyone rates each algorithm in turn")
    BETWEEN = "between", _("Each person rates one algorithm")
    SIDE_BY_SIDE = "side-by-side", _("People compare two lists side by side")


class StudyManager(OwnedManager):
    def visible_to(self, user: Any, roles: Any = tuple(Role)) -> models.QuerySet[Any]:
        """A rehearsal has no team of its own, and is reached only through its study."""
        return super().visible_to(user, roles).filter(rehearsal_of=None)


class Study(Owned):
    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        OPEN = "open", _("Running")
        CLOSED = "closed", _("Closed")

    class ItemKind(models.TextChoices):
        ITEM = "item", _("Items")
        FILM = "film", _("Films")
        BOOK = "book", _("Books")
        SONG = "song", _("Songs")
        PRODUCT = "product", _("Products")
        ARTICLE = "article", _("Articles")
        VIDEO = "video", _("Videos")
        GAME = "game", _("Games")

    class Allocation(models.TextChoices):
        PROPORTIONAL = "proportional", _("In proportion to each stratum's size")
        EQUAL = "equal", _("The same number from each stratum")
        IMPORTANCE = "importance", _("By each stratum's total importance")
        NEYMAN = "neyman", _("By size and spread (Neyman)")

    class Platform(models.TextChoices):
        PROLIFIC = "prolific", "Prolific"
        SONA = "sona", "SONA"
        CLOUDRESEARCH = "cloudresearch", "CloudResearch Connect"
        OTHER = "other", _("Another platform")

    class Release(models.TextChoices):
        AT_ONCE = "at-once", _("On the last page")
        BY_RESEARCHER = "by-researcher", _("By you, after a look at the entries")

    class Watch(models.TextChoices):
        """Whether the results were looked at while the study ran, and what became of its end.

        See `looks`.
        """

        ON_PLAN = "on-plan"  # the end was fixed before the first look
        AT_END = "at-end"  # and the study ran to it
        OFF_PLAN = "off-plan"  # or it was moved, or the study went on past it
        NO_PLAN = "no-plan"

    slug = models.SlugField(
        _("short name"), max_length=80, unique=True, help_text=_("Names the study in commands.")
    )
    title = TextField(_("title"), help_text=_("Participants see it, so name no algorithm."))
    item_kind = models.CharField(
        _("what is recommended"), max_length=10, choices=ItemKind, default=ItemKind.ITEM
    )
    item_name = TextField(
        _("your own word for it"),
        blank=True,
        rows=2,
        help_text=_("Singular on one line, plural on the next."),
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
    language = models.CharField(
        _("main language"), max_length=12, default="en", validators=[LANGUAGE_CODE]
    )
    languages = models.JSONField(
        _("languages offered"),
        null=True,
        blank=True,
        help_text=_(
            "Default: those in which all your own text exists. Or give codes such as en, zh-hans, "
            "de; text that you do not translate then stays in the main language."
        ),
    )

    design = models.CharField(_("design"), max_length=12, choices=Design, default=Design.WITHIN)
    list_length = optional_count(
        _("items per list"), 100, _("Default: as many as every algorithm has, up to 10.")
    )
    algorithms_per_person = optional_count(
        _("algorithms per person"), 12, _("Default: all of them.")
    )
    pairs_per_person = optional_count(
        _("pairs per person"), 66, _("Side by side. Default: every pair, up to 6.")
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
    composite = models.JSONField(
        _("composite score"),
        default=dict,
        blank=True,
        help_text=_("One line per construct, such as trust: 2"),
    )
    preferences = optional_count(
        _("items that a person picks first"),
        50,
        _("For live recommenders. Default: 5 with an open link."),
        least=0,
    )
    rate_preferences = models.BooleanField(
        _("ask for ratings from 1 to 5 instead of picks"), default=False
    )

    panel = models.ForeignKey(Panel, models.PROTECT, verbose_name=_("panel"), null=True, blank=True)
    strata = models.JSONField(_("stratify on"), default=list, blank=True)
    bands = models.JSONField(
        _("bands"),
        default=dict,
        blank=True,
        help_text=_(
            "For numeric attributes: cut points (age: [30, 50]) or a number of equal bands (age: "
            "4 bands)."
        ),
    )
    sample_size = optional_count(_("invitations in the first wave"), 10**7, _("Default: everyone."))
    target = optional_count(_("completions wanted"), 10**7)
    allocation = models.CharField(
        _("allocation"), max_length=12, choices=Allocation, default=Allocation.PROPORTIONAL
    )
    spread = models.CharField(_("column for Neyman allocation"), max_length=200, blank=True)
    seed = models.PositiveIntegerField(
        _("seed"), default=new_seed, validators=between(0, 2**31 - 1)
    )
    filters = models.JSONField(
        _("only people with"),
        default=dict,
        blank=True,
        help_text=_("One line each: country: [DE, FR] or age: 18..65"),
    )
    skip_studies = models.JSONField(_("leave out people who took"), default=list, blank=True)
    rest_days = optional_count(_("leave out people contacted in the last days"), 3650)
    only_with_lists = models.BooleanField(_("leave out people who lack a full list"), default=False)
    rake = models.JSONField(_("rake to"), default=list, blank=True)
    importance = models.CharField(
        _("importance"),
        max_length=200,
        blank=True,
        help_text=_("A number per person, such as spend."),
    )
    attributes = models.JSONField(
        _("further columns to export as they are"),
        default=list,
        blank=True,
        help_text=_("Whoever reads the exports will see them beside the answers."),
    )
    arm_column = models.CharField(
        _("column with each person's production arm"),
        max_length=200,
        blank=True,
        help_text=_("Each person then rates only the algorithm that this column names."),
    )
    planned_split = models.JSONField(
        _("planned split"),
        default=dict,
        blank=True,
        help_text=_("One line per algorithm, such as als: 90. Default: equal."),
    )
    better_outcomes = models.JSONField(
        _("which way each outcome is better"), default=dict, blank=True
    )
    relevant_rating = models.FloatField(_("lowest holdout rating that is relevant"), default=4)

    seconds_per_question = models.FloatField(
        _("flag as speeding below, in seconds per question"), default=1, validators=between(0, 600)
    )
    exclude_on = models.JSONField(_("exclude automatically"), default=usual_exclusions, blank=True)

    capacity = optional_count(
        _("capacity"), 10**7, _("Open link: the most completed participations.")
    )
    quotas = models.JSONField(
        _("quotas"),
        default=list,
        blank=True,
        help_text=_("One line per cell, such as gender=Woman; age=18-29: 50"),
    )
    hold_minutes = models.PositiveIntegerField(
        _("minutes for which an idle person keeps a place"),
        default=30,
        validators=between(1, 10080),
    )
    entries_per_address = models.PositiveIntegerField(
        _("new entries per hour from one address"), default=150, validators=between(1, 10**6)
    )
    shared_devices = models.BooleanField(_("several people may use one browser"), default=False)
    opens_at = models.DateTimeField(_("take answers from"), null=True, blank=True)
    closes_at = models.DateTimeField(_("close at"), null=True, blank=True)
    close_after = optional_count(
        _("close after this many completions"), 10**7, _("Excluded people do not count.")
    )
    close_when_decided = models.BooleanField(
        _("close as soon as the primary construct has a winner"),
        default=False,
        help_text=_(
            "With a large difference this saves half the people. Fix an end too, so that it costs "
            "no power."
        ),
    )
    finish_minutes = models.PositiveIntegerField(
        _("minutes after closing in which people under way can finish"),
        default=30,
        validators=between(0, 10080),
    )
    platform = models.CharField(
        _("recruitment platform"), max_length=16, choices=Platform, blank=True
    )
    id_parameter = models.SlugField(
        _("id parameter"), blank=True, help_text=_("Default: the platform's usual name.")
    )
    exits = models.JSONField(
        _("exits"),
        default=dict,
        blank=True,
        help_text=_(
            "A code or URL per outcome, such as complete: C1A2B3. In a URL, {id} stands for the "
            "person's id."
        ),
    )
    reward = optional_amount(_("reward per completion"))
    bonus = optional_amount(_("bonus"), _("On a platform: paid through it, on top of the reward."))
    currency = models.CharField(_("currency"), max_length=8, blank=True)
    release = models.CharField(
        _("vouchers are released"),
        max_length=16,
        choices=Release,
        blank=True,
        help_text=_(
            "Default: by you with an open link, since anyone can enter it; at once with private "
            "links."
        ),
    )

    datasets = models.ManyToManyField(Dataset, editable=False, related_name="studies")
    state = models.CharField(
        _("state"), max_length=8, choices=State, default=State.DRAFT, editable=False
    )
    revision = models.CharField(
        max_length=32, editable=False
    )  # new at every save, so that caches can trust it
    token = models.CharField(max_length=32, unique=True, default=new_token, editable=False)
    link_secret = models.CharField(max_length=32, default=new_token, editable=False)
    opened_at = models.DateTimeField(null=True, editable=False)
    closed_at = models.DateTimeField(null=True, editable=False)
    unblinded_at = models.DateTimeField(null=True, editable=False)
    watch = models.CharField(max_length=8, choices=Watch, blank=True, editable=False)
    anonymised_at = models.DateTimeField(null=True, editable=False)
    # Anonymising has coarsened the attributes, so the results that were stored just before cannot
    # be computed again.
    results_final = models.BooleanField(default=False, editable=False)
    simulated = models.BooleanField(default=False, editable=False)
    rehearsal_of = models.OneToOneField(
        "self", models.CASCADE, null=True, editable=False, related_name="rehearsal"
    )
    frozen: Frozen = SchemaField(Frozen, editable=False)  # type: ignore[assignment]
    consents = models.JSONField(
        default=list, editable=False
    )  # every version of the consent text; the first is 1

    objects: ClassVar[StudyManager] = StudyManager()

    class Meta:
        verbose_name = _("study")
        verbose_name_plural = _("studies")

    def __str__(self) -> str:
        return pick(self.title, get_language() or "", self.language)

    def save(self, *args: Any, **options: Any) -> None:
        self.revision = new_token()
        super().save(*args, **options)

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])

    @property
    def is_draft(self) -> bool:
        return self.state == self.State.DRAFT

    @property
    def is_running(self) -> bool:
        return self.state == self.State.OPEN

    @property
    def blind(self) -> bool:
        return self.double_blind and not self.unblinded_at

    @property
    def paired(self) -> bool:
        return self.design == Design.SIDE_BY_SIDE

    @property
    def limited(self) -> bool:
        return bool(self.capacity or self.quotas)

    @property
    def not_yet_open(self) -> bool:
        return bool(self.opens_at and timezone.now() < self.opens_at)

    @property
    def past_closing_date(self) -> bool:
        return bool(self.closes_at and timezone.now() >= self.closes_at)

    @property
    def has_fixed_end(self) -> bool:
        return any(getattr(self, name) for name in END_SETTINGS)

    @property
    def takes_answers(self) -> bool:
        return self.is_running and not self.not_yet_open and not self.past_closing_date

    @property
    def finish_by(self) -> datetime | None:
        """Until when people who were under way can still finish, if the study has just closed."""
        ended = self.closed_at or (self.closes_at if self.past_closing_date else None)
        deadline = ended and ended + timedelta(minutes=self.finish_minutes)
        return (
            deadline if deadline and timezone.now() < deadline and not self.anonymised_at else None
        )

    @property
    def can_reopen(self) -> bool:
        """Not once the names are known: they could decide who else is asked."""
        return (
            self.state == self.State.CLOSED
            and self.blind
            and not self.anonymised_at
            and not self.simulated
        )

    @property
    def possible_languages(self) -> list[str]:
        """Those that texts can be written in, the main one first.

        `Blueprint.languages` says which are offered.
        """
        others = (
            [*built_in_languages(), *sorted(self.title)]
            if self.languages is None
            else self.languages
        )
        return list(dict.fromkeys([self.language, *others]))

    @property
    def panel_columns(self) -> list[str]:
        """Those that the study uses or names. A raking variable may also be a profile question."""
        single = filter(None, [self.spread, self.importance, self.arm_column])
        return [*self.strata, *self.rake, *self.filters, *single, *self.attributes]

    @property
    def eligible_people(self) -> int:
        """In the panel, at opening. 0 for a draft or an open link."""
        return sum(self.cells.values_list("population", flat=True))

    def dataset(self, kind: str) -> Dataset | None:
        return self.datasets.filter(kind=kind).order_by("pk").last()

    def log(self, user: User | None, action: str, detail: str = "") -> None:
        self.events.create(user=user, action=action, detail=detail)


class StudyMember(Membership):
    team = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="members")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "user"], name="one_role_per_study")]
