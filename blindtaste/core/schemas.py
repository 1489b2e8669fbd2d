"""JSON columns with a pydantic model, so that what they hold is written down once and typed."""

from collections.abc import Sequence
from typing import Any

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.fields.json import KeyTransform
from pydantic import BaseModel


class SchemaField(models.JSONField):
    """Its value is an instance of `schema`, all of whose fields need defaults.

    Migrations see a plain JSON column: they work on what was stored then, not on today's schema.
    """

    def __init__(self, schema: type[BaseModel], *, editable: bool = True) -> None:
        self.schema = schema
        super().__init__(default=dict, editable=editable)

    def deconstruct(self) -> tuple[str, str, Sequence[object], dict[str, Any]]:
        name, _path, arguments, options = super().deconstruct()
        return name, "django.db.models.JSONField", arguments, options

    def clone(self) -> Any:
        """The field that a migration's models get."""
        return models.JSONField(default=dict, editable=self.editable)

    def get_default(self) -> BaseModel:
        return self.schema()

    def from_db_value(
        self, value: str | None, expression: models.Expression, connection: BaseDatabaseWrapper
    ) -> object:
        stored = super().from_db_value(value, expression, connection)
        if stored is None or isinstance(expression, KeyTransform):  # a query for one key
            return stored
        return self.schema.model_validate(stored)

    def to_python(self, value: object) -> BaseModel:
        return self.schema.model_validate(value)

    def validate(self, value: object, model_instance: models.Model | None) -> None:
        super().validate(self.get_prep_value(value), model_instance)

    def value_to_string(self, obj: models.Model) -> Any:
        """For `dumpdata`, which takes JSON as it is."""
        return self.get_prep_value(self.value_from_object(obj))

    def get_prep_value(self, value: object) -> object:
        if isinstance(value, BaseModel):
            return value.model_dump(mode="json")
        return value
