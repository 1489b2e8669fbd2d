"""Shorthand for the kinds of field that several models have."""

from __future__ import annotations

from decimal import Decimal

from django.core.validators import BaseValidator, MaxValueValidator, MinValueValidator
from django.db import models

from blindtaste.core.texts import Label


def between(low: int, high: int) -> list[BaseValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def optional_count(
    label: Label, *, most: int, least: int = 1, help_text: Label = ""
) -> models.PositiveIntegerField[int | None, int | None]:
    return models.PositiveIntegerField(
        label, null=True, blank=True, validators=between(least, most), help_text=help_text
    )


def optional_amount(label: Label, help_text: Label = "") -> models.Field:
    return models.DecimalField(
        label,
        max_digits=9,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(Decimal(0))],
        help_text=help_text,
    )
