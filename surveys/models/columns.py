"""Turns rows into instances and back, for statements that are written by hand."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model
from django.db.models.expressions import Col

Row = TypeVar("Row", bound=Model)


class Converter(NamedTuple):
    """Turns one of the database's values into Python's."""

    position: int  # in the row
    column: Col
    convert: Callable[[object, Col, object], object]


def marks(values: Sequence[object]) -> str:
    return ", ".join(["%s"] * len(values))


class Columns(Generic[Row]):
    """Those of a model's columns that a statement reads or writes."""

    def __init__(self, model: type[Row], without: Sequence[str] = ()) -> None:
        self.model = model
        self.fields = [field for field in model._meta.concrete_fields if field.name not in without]
        self.attributes = [field.attname for field in self.fields]
        self.quoted = [f'"{field.column}"' for field in self.fields]

    @cached_property
    def converters(self) -> list[Converter]:
        """The ORM works them out anew for every query."""
        in_order = []
        for position, field in enumerate(self.fields):
            column = field.get_col(self.model._meta.db_table)
            of_database = connection.ops.get_db_converters(column)
            of_field = column.get_db_converters(connection)
            in_order += [Converter(position, column, each) for each in of_database + of_field]
        return in_order

    def instance(self, row: Sequence[object]) -> Row:
        values = list(row)
        database = connections[DEFAULT_DB_ALIAS]  # `connection` looks that up at each use
        for position, column, convert in self.converters:
            values[position] = convert(values[position], column, database)
        return self.model.from_db(DEFAULT_DB_ALIAS, self.attributes, values)

    def values(self, instance: Row) -> list[Any]:
        database = connections[DEFAULT_DB_ALIAS]
        return [
            field.get_db_prep_save(getattr(instance, field.attname), database)
            for field in self.fields
        ]
