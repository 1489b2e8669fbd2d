"""A study's arms, and the items and lists that were imported for them."""

import secrets
import unicodedata
from typing import Any

from django.db import models, transaction
from django.utils.translation import gettext_lazy as _

from blindtaste.core.models import Dataset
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
        RANDOM = "random", _("Random items")
        POPULAR = "popular", _("Most popular items")

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="algorithms")
    name = models.CharField(_("name"), max_length=100)
    source = models.CharField(_("source"), max_length=10, choices=Source, default=Source.FILE)
    endpoint = models.CharField(_("endpoint URL"), max_length=1000, blank=True)
    secret = models.CharField(
        _("secret"),
        max_length=1000,
        blank=True,
        help_text=_("Sent as a bearer token. Never shown or exported."),
    )
    # The popular arm's items, fixed at opening.
    ranking = models.JSONField(default=list, editable=False)
    datasets = models.ManyToManyField(Dataset, editable=False, related_name="algorithms")

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["study", "name"], name="algorithm_name"),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **options: Any) -> None:
        """A new algorithm gets its condition here, so `bulk_create` would leave it with none."""
        is_new = self._state.adding
        with transaction.atomic():
            super().save(*args, **options)
            if is_new:
                self.conditions.create(study=self.study)

    @property
    def is_anchor(self) -> bool:
        """Whether it is one of the built-in baselines."""
        return self.source in {self.Source.RANDOM, self.Source.POPULAR}


class Condition(models.Model):
    """An arm of the study: what people are assigned to, and what the blind hides.

    Each algorithm has one.
    """

    study = models.ForeignKey(Study, on_delete=models.CASCADE, related_name="conditions")
    algorithm = models.ForeignKey(Algorithm, on_delete=models.CASCADE, related_name="conditions")
    code = models.CharField(max_length=10, default=new_arm_code, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "code"], name="condition_code")]

    def save(self, *args: Any, **options: Any) -> None:
        # Codes are short, so two arms of one study do sometimes draw the same.
        while self._state.adding and self.study.conditions.filter(code=self.code).exists():
            self.code = new_arm_code()
        super().save(*args, **options)

    @property
    def name(self) -> str:
        return self.algorithm.name


class Item(models.Model):
    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, db_index=False)
    key = models.TextField()
    # The order for browsing: most popular first, else the file's.
    number = models.PositiveIntegerField()
    title = models.TextField()
    subtitle = models.TextField(blank=True)
    categories = models.JSONField(default=list)
    description = models.TextField(blank=True)
    image = models.TextField(blank=True)
    search_text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "key"], name="item_key")]
        indexes = [models.Index(fields=["dataset", "number"])]

    @staticmethod
    def searchable(text: str) -> str:
        """Without case or accents, so that "amelie" finds Amélie on every database."""
        decomposed = unicodedata.normalize("NFKD", text.casefold())
        return "".join(letter for letter in decomposed if not unicodedata.combining(letter))


class RankedList(models.Model):
    """One algorithm's list for one person; with no user id, for everyone."""

    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, db_index=False)
    user_id = models.TextField(blank=True)
    round = models.PositiveSmallIntegerField(default=1)
    context = models.TextField(blank=True)
    items = models.JSONField()
    explanations = models.JSONField(default=list)  # one per item, or none at all

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["dataset", "user_id", "round"], name="one_list_per_round"
            )
        ]
