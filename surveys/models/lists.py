"""A study's arms, and the lists that were imported for them."""

import secrets
from itertools import product
from typing import Any

from django.db import models, transaction
from django.utils.translation import gettext_lazy as _

from blindtaste.core.models import Dataset
from surveys.models.settings import values
from surveys.models.settings.definition import json_setting
from surveys.models.study import Study

# No vowels, so that a code spells no word, and nothing that could be read as 0 or 1.
CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
CODE_DIGITS = "23456789"


def new_arm_code() -> str:
    # The hyphen keeps a spreadsheet from reading a code as a number or a date.
    pairs = [secrets.choice(CODE_LETTERS) + secrets.choice(CODE_DIGITS) for _pair in range(2)]
    return "arm-" + "".join(pairs)


class Algorithm(models.Model):
    """A source of lists."""

    class Source(models.TextChoices):
        FILE = "file", _("Imported lists")
        ENDPOINT = "endpoint", _("Live recommender")
        API = "api", _("Posted by your product")
        SIMILAR = "similar", _("Items similar to the person's picks")
        PAGE = "page", _("A page of your own")
        RANDOM = "random", _("Random items")
        POPULAR = "popular", _("Most popular items")

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="algorithms")
    name = models.CharField(_("name"), max_length=100)
    source = models.CharField(_("source"), max_length=10, choices=Source, default=Source.FILE)
    endpoint = models.CharField(_("endpoint URL"), max_length=1000, blank=True)
    page = models.CharField(_("page URL"), max_length=1000, blank=True)
    levels = json_setting(
        "levels",
        values.LEVELS,
        _("levels"),
        help_text=_("Of factors that lie in the lists themselves, such as diversity: high"),
    )
    secret = models.CharField(
        _("secret"),
        max_length=1000,
        blank=True,
        help_text=_("Sent as a bearer token. Never shown or exported."),
    )
    # The most popular items, fixed at opening: for that arm, or to fill a list of similar ones.
    ranking = models.JSONField(default=list, editable=False)
    datasets = models.ManyToManyField(Dataset, editable=False, related_name="algorithms")
    similar = models.ForeignKey(
        Dataset, models.PROTECT, null=True, editable=False, related_name="similar_for"
    )

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["study", "name"], name="algorithm_name"),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **options: Any) -> None:
        """A new algorithm gets its conditions here, so `bulk_create` would leave it with none."""
        is_new = self._state.adding
        with transaction.atomic():
            super().save(*args, **options)
            if is_new:
                self.match_conditions()

    def match_conditions(self) -> None:
        """One for each combination of the study's levels. Those that stay keep their code."""
        factors = self.study.factors
        names = [[level["name"] for level in factor["levels"]] for factor in factors]
        missing = [list(combination) for combination in product(*names)]
        for condition in self.conditions.all():
            if condition.levels in missing:
                missing.remove(condition.levels)
            else:
                condition.delete()
        for levels in missing:
            self.conditions.create(study=self.study, levels=levels)

    def files(self) -> list[Dataset]:
        """Its lists, or its table of similar items. The oldest comes first."""
        return [self.similar] if self.similar else list(self.datasets.order_by("pk"))

    @property
    def is_outside(self) -> bool:
        """Whether people use a system of the researcher's own, and get no cards of ours."""
        return self.source == self.Source.PAGE

    @property
    def is_anchor(self) -> bool:
        """Whether it is one of the built-in baselines."""
        return self.source in {self.Source.RANDOM, self.Source.POPULAR}

    @property
    def is_made_here(self) -> bool:
        """Whether we make its lists. They leave out a person's picks, and have no heading."""
        return self.is_anchor or self.source == self.Source.SIMILAR


class Condition(models.Model):
    """An arm of the study: what people are assigned to, and what the blind hides.

    Each algorithm has one for each combination of the levels of the study's factors.
    """

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="conditions")
    algorithm = models.ForeignKey(Algorithm, on_delete=models.CASCADE, related_name="conditions")
    code = models.CharField(max_length=10, default=new_arm_code, editable=False)
    levels = models.JSONField(default=list, editable=False)  # a name for each of those factors
    revealed = models.BooleanField(default=False, editable=False)  # by another study of the series

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "code"], name="condition_code")]

    def save(self, *args: Any, **options: Any) -> None:
        # Codes are short, so two arms of one study do sometimes draw the same.
        while self._state.adding and self.study.conditions.filter(code=self.code).exists():
            self.code = new_arm_code()
        super().save(*args, **options)

    @property
    def name(self) -> str:
        """Such as `als`, or with factors `als/short`."""
        return "/".join([self.algorithm.name, *self.levels])

    @property
    def is_hidden(self) -> bool:
        """The one place that decides whether researchers see its code or its name."""
        return self.study.blind and not self.revealed


class RankedList(models.Model):
    """One algorithm's list for one person; with no user id, for everyone."""

    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, db_index=False)
    user_id = models.TextField(blank=True)
    round = models.PositiveSmallIntegerField(default=1)
    context = models.TextField(blank=True)
    items = models.JSONField()
    explanations = models.JSONField(default=list)  # one per item, or none at all
    rows = models.JSONField(default=list)  # likewise: the label of each item's row

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["dataset", "user_id", "round"], name="one_list_per_round"
            )
        ]


class Neighbours(models.Model):
    """The items that one algorithm finds similar to one item."""

    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, db_index=False)
    key = models.TextField()
    items = models.JSONField()  # their keys, the most similar first
    scores = models.JSONField()  # one for each

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "key"], name="neighbours_key")]


class Shelf(models.Model):
    """The items that a study offers first for picking. Others follow in the catalogue's order."""

    study = models.OneToOneField(Study, on_delete=models.CASCADE, related_name="shelf")
    keys = models.JSONField()
