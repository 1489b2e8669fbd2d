"""A study's own scales, its constructs and its questions.

Their editable fields are settings too, which the study file lists in the order that they have here.
"""

from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from blindtaste.core.texts import TextField, lines, pick
from surveys import directions
from surveys.models.fields import between
from surveys.models.settings import values
from surveys.models.settings.definition import json_setting, setting
from surveys.models.study import Study

LONGEST_CODE = 50
CODE = RegexValidator(r"^\w[\w.-]*\Z", _("Use letters, digits, _, . and - only."))


class Place(models.TextChoices):
    BEFORE = "before", _("Before the lists")
    ITEM = "item", _("On each item")
    LIST = "list", _("After each list")
    END = "end", _("At the end")


class Better(models.TextChoices):
    HIGHER = directions.HIGHER, _("Higher is better")
    LOWER = directions.LOWER, _("Lower is better")


class Scale(models.Model):
    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="scales")
    name = models.CharField(_("name"), max_length=50, validators=[CODE])
    labels = setting(
        "labels",
        TextField(
            _("labels"),
            rows=7,
            help_text=_(
                "A line per point, 2 to 11, lowest first. An empty line is a point with no label. "
                "Side by side, the lowest favours list A."
            ),
        ),
        values.LINES_WITH_GAPS,
    )
    start = models.SmallIntegerField(
        _("lowest value"),
        default=1,
        validators=between(-10, 10),
        help_text=_("-3 with seven labels gives -3 to +3."),
    )

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="scale_name")]

    def __str__(self) -> str:
        labels = lines(pick(self.labels, get_language() or ""))
        ends = " … ".join(labels[:1] + labels[-1:])
        return f"{self.name} ({ends})"


class Construct(models.Model):
    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="constructs")
    name = models.CharField(_("name"), max_length=50)
    scale = models.CharField(_("scale"), max_length=50, blank=True)
    better = models.CharField(
        _("direction"),
        max_length=6,
        choices=Better,
        blank=True,
        help_text=_("Default: higher is better, except for privacy concern and choice difficulty."),
    )

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="construct_name")]

    def __str__(self) -> str:
        return self.name


class Question(models.Model):
    class Type(models.TextChoices):
        SCALE = "scale", _("Graded scale")
        TWO_ENDED = "two-ended", _("Two-ended scale")
        YES_NO = "yes-no", _("Yes or no")
        CHOICE = "choice", _("Single choice")
        MULTIPLE = "multiple", _("Multiple choice")
        NUMBER = "number", _("Number")
        SLIDER = "slider", _("Slider")
        TEXT = "text", _("Free text")
        PICK = "pick", _("Pick items from the list")
        CHOOSE = "choose-list", _("Choose one of the lists")
        RANK = "rank", _("Rank the lists")
        PAGE = "page", _("Page of text")

    class About(models.TextChoices):
        CHOOSING = "choosing", _("Choosing: only for people who were asked to choose")
        CHOSEN = "chosen", _("What was chosen: only for people who chose something")

    class Role(models.TextChoices):
        SCREENING = "screening", _("Screening: other answers end the study")
        ATTENTION = "attention", _("Attention check: other answers are flagged")
        KNOWN = "known", _("Item was already known")
        LIKED = "liked", _("Item is liked")
        UNEXPECTED = "unexpected", _("Item is unexpected")
        UNWANTED = "unwanted", _("Item should not be recommended")

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="questions")
    construct = models.ForeignKey(
        Construct,
        models.CASCADE,
        verbose_name=_("construct"),
        null=True,
        blank=True,
        related_name="questions",
    )
    order = models.PositiveIntegerField(default=0, editable=False)
    code = models.CharField(
        _("code"), max_length=LONGEST_CODE, validators=[CODE], help_text=_("Its name in exports.")
    )
    text = TextField(
        _("text"),
        rows=2,
        help_text=_(
            "{item} and {items} become the study's kind of item, and {chosen} what the person "
            "chose. A page of text takes Markdown."
        ),
    )
    paired_text = TextField(_("text when side by side"), rows=2, blank=True)
    type = models.CharField(_("type"), max_length=12, choices=Type, default=Type.SCALE)
    place = models.CharField(_("asked"), max_length=8, choices=Place, default=Place.LIST)
    first = models.BooleanField(
        _("first impression"),
        default=False,
        help_text=_("Asked before choosing, and before any other question about the list."),
    )
    about = models.CharField(_("about"), max_length=8, choices=About, blank=True)
    scale = models.CharField(_("scale"), max_length=50, blank=True)
    reversed = models.BooleanField(
        _("reversed"), default=False, help_text=_("Agreeing means less of the construct.")
    )
    choices = setting(
        "choices",
        TextField(
            _("choices"),
            rows=4,
            blank=True,
            help_text=_("One per line. For a two-ended scale or a slider, its two ends."),
        ),
        values.LINES,
    )
    # The choices' ids: their wording at opening. Answers and settings hold these, whatever the
    # wording becomes.
    codes = models.JSONField(default=list, editable=False)
    shuffle = models.BooleanField(_("shuffle the choices"), default=False)
    last = json_setting(
        "last",
        values.NAMES,
        _("choices that stay last"),
        help_text=_("One per line, such as Other."),
    )
    exclusive = json_setting(
        "exclusive",
        values.NAMES,
        _("choices that go with no other"),
        help_text=_("One per line, such as None of these."),
    )
    required = models.BooleanField(_("required"), default=True)
    dont_know = models.BooleanField(_("offer “don't know”"), default=False)
    minimum = models.FloatField(_("minimum"), null=True, blank=True)
    maximum = models.FloatField(_("maximum"), null=True, blank=True)
    step = models.FloatField(
        _("step"), null=True, blank=True, help_text=_("By default a slider has 0 to 100, by 1.")
    )
    role = models.CharField(_("special use"), max_length=12, choices=Role, blank=True)
    accept = json_setting(
        "accept",
        values.NAMES,
        _("accepted answers"),
        help_text=_("One per line: a choice, a value, or 18..65."),
    )
    show_if = json_setting(
        "show_if",
        values.ACCEPTED_VALUES,
        _("show only if"),
        help_text=_("An earlier question and its answers: listens: yes"),
    )
    # For picking items, in a study that was opened with no “None of these” to tick.
    blank_means_none = models.BooleanField(default=False, editable=False)

    class Meta:
        ordering = ["order", "pk"]
        constraints = [models.UniqueConstraint(fields=["study", "code"], name="question_code")]

    def __str__(self) -> str:
        return self.code
