"""A setting is a model's field, its key in the study file, and the type of its value.

Every editable field is one. Its key is its name, and its class tells its type, unless `setting` or
`json_setting` says otherwise.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar, get_origin

from django.db import models

from blindtaste.core.texts import Label
from surveys.models.settings.values import ValueType

FieldT = TypeVar("FieldT", bound=models.Field)
Value = TypeVar("Value")


@dataclass(frozen=True)
class Setting:
    field: models.Field
    key: str  # "sample.size" is the key `size` in the section `sample`
    value_type: ValueType[object] | None = None  # None if the field's class says it all
    always_written: bool = False  # others are left out of the file while they have their default
    follows: str = ""  # a key to stand after in the file, if not the one defined before it

    @property
    def name(self) -> str:
        return self.field.name

    @property
    def section(self) -> str:
        """Empty for a key at the top of the file."""
        return self.key.rpartition(".")[0]

    @classmethod
    def of(cls, field: models.Field) -> Setting:
        return _defined.get(field.creation_counter) or cls(field, field.name)

    @classmethod
    def all_of(cls, model: type[models.Model]) -> dict[str, Setting]:
        """By the field's name, in the order of definition."""
        return {
            field.name: cls.of(field)
            for field in model._meta.concrete_fields
            if field.editable and not field.primary_key and not field.is_relation
        }


# By the field's creation counter, which a model's copy of an inherited field shares.
_defined: dict[int, Setting] = {}


def setting(
    key: str,
    field: FieldT,
    value_type: ValueType[object] | None = None,
    *,
    always_written: bool = False,
    follows: str = "",
) -> FieldT:
    """Returns the field itself, so that Django and its migrations see nothing unusual."""
    _defined[field.creation_counter] = Setting(field, key, value_type, always_written, follows)
    return field


def json_setting(
    key: str,
    value_type: ValueType[Value],
    label: Label,
    help_text: Label = "",
    default: Callable[[], Value] | None = None,
) -> models.JSONField[Value, Value]:
    """A list or a mapping, which is empty unless it has a `default`."""
    empty = get_origin(value_type.shape)
    field = models.JSONField(label, default=default or empty, blank=True, help_text=help_text)
    return setting(key, field, value_type)
