"""Finding a few rows of a large table."""

from typing import TypeVar

from django.db.models import Exists, Model, OuterRef, QuerySet

Row = TypeVar("Row", bound=Model)


def by_keys(rows: QuerySet[Row], ids: list[int]) -> QuerySet[Row]:
    """Given `rows.filter(pk__in=ids)`, SQLite would go through all of `rows`."""
    is_among_them = Exists(rows.filter(pk=OuterRef("pk")))
    return rows.model._default_manager.filter(is_among_them, pk__in=ids)
