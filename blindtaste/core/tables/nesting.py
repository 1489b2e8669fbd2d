"""Makes rows of nested data, as JSON and Parquet hold it.

An object is a record, whose keys name columns, or a map, whose keys are data such as users' ids.
A record may hold its rows in one of its fields, as Spark and LensKit keep each user's items.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from blindtaste.core.tables.columns import plain, words
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.numerals import NUMBER

Record = dict[str, object]

# The headers of what has no name in the file. Not translated, since a study file may name them.
KEY = "key"  # of one record
KEYS = "keys"  # of maps whose values are lists, or single values
VALUES = "values"
OUTER = "outer"  # goes before the name of a record's field that its inner rows could have too
PERSONAL_FIELDS = {"id", "name", "title"}
ROWS = "(.* )?(items|results|data|list|rows|records)"
# In a catalogue, these are about an item. In a file about users, they are a user's items.
USERS_ITEMS = (
    r"(.* )?(recs|recommend\w+|suggestions|movies|films|books|songs|tracks|products|articles)"
    r"|recommended .*|推荐.*"
)
HOLDS_ROWS = re.compile(f"{ROWS}|{USERS_ITEMS}")
NOT_ROWS = re.compile(r"(.* )?(genres?|categor\w+|tags|authors|artists|images|keywords)")
SHAPES_REMEMBERED = 1000


def as_rows(document: object) -> Sequence[Sequence[object]] | None:
    """The rows of a document that is an array of arrays, or that pandas saved as `split`."""
    if isinstance(document, dict) and is_list_of(document.get("data"), list):
        headers = document.get("columns")
        return [headers, *document["data"]] if isinstance(headers, list) else None
    return document if isinstance(document, list) and is_list_of(document, list) else None


def is_flat(fields: Record) -> bool:
    return {dict, list}.isdisjoint(map(type, fields.values()))


def is_list_of(value: object, kind: type) -> bool:
    if not (isinstance(value, list) and value):
        return False
    return all(isinstance(entry, kind) for entry in value)


class Flattener:
    """Tells records from maps by the names that the layout knows."""

    def __init__(self, layout: Layout, chosen: Mapping[str, str]) -> None:
        self.layout = layout
        self.chosen = chosen
        self.fitting: dict[tuple[str, ...], bool] = {}  # by a record's names, which seldom vary
        self.chosen_names = {plain(header) for header in chosen.values()}

    def records_in(
        self, value: object, keys: Sequence[str] = (), is_listed: bool = False
    ) -> Iterator[Record]:
        """`keys` are those of the maps that the value is in, the outermost first."""
        if isinstance(value, dict):
            yield from self.records_in_object(value, keys, is_listed)
        elif isinstance(value, list) and (is_list_of(value, dict) or not keys):
            for entry in value:
                yield from self.records_in(entry, keys, is_listed=True)
        else:
            yield key_fields(keys) | {VALUES: value}

    def records_in_object(
        self, fields: Record, keys: Sequence[str], is_listed: bool
    ) -> Iterator[Record]:
        if not fields:
            yield key_fields(keys)
        elif not keys and tuple(fields) in self.fitting and is_flat(fields):
            yield fields  # as nearly every record of a large file is
        elif self.is_record(fields, is_inner=bool(keys)):
            own_keys = record_keys(fields, keys, is_listed) if keys else {}
            yield from self.rows_of_record(fields, own_keys)
        elif keys and is_flat(fields):
            yield key_fields(keys) | {VALUES: fields}  # such as a user's items, each with its score
        else:
            for key, inner in fields.items():
                yield from self.records_in(inner, [*keys, str(key)])

    def is_record(self, fields: Record, is_inner: bool) -> bool:
        """A map's values are all of one kind, and its keys are no names that we know."""
        if tuple(fields) in self.fitting:
            return True
        values = [value for value in fields.values() if value is not None]
        names = [str(name) for name in fields]
        if len(set(map(type, values))) != 1 or any(map(self.is_known, names)):
            return True
        if isinstance(values[0], dict | list):
            return False
        may_be_scores = is_inner and "item_id" in self.layout.aliases
        if may_be_scores and all(re.fullmatch(NUMBER, str(value)) for value in values):
            return False
        return not all(re.search(r"\d", name) for name in names)

    def is_known(self, name: str) -> bool:
        if name.isdecimal():
            return False
        if plain(name) in self.layout.known or plain(name) in self.chosen_names:
            return True
        return HOLDS_ROWS.fullmatch(words(name)) is not None

    def rows_of_record(self, fields: Record, keys: Record) -> Iterator[Record]:
        nested = [name for name, value in fields.items() if isinstance(value, dict | list)]
        if not nested:
            self.fits(fields)  # so that the next record like it is known at once
            yield keys | fields
        elif len(nested) == len(fields) > 1 and (rows := as_columns(fields)):
            yield from (keys | row for row in rows)
        elif holder := self.holder_of_rows(keys | fields, nested):
            outer = outer_fields({name: fields[name] for name in fields if name != holder})
            inner = list(self.records_in(fields[holder]))
            yield from (keys | outer | record for record in inner or [{}])
        else:
            yield keys | with_inner_fields(fields)

    def holder_of_rows(self, fields: Record, nested: Sequence[str]) -> str | None:
        candidates = [name for name in nested if self.could_hold_rows(fields[name])]
        plain_fields = {name: None for name in fields if name not in candidates}
        return self.holder_among(candidates, plain_fields)

    def could_hold_rows(self, value: object) -> bool:
        if isinstance(value, dict):
            return bool(value) and all(isinstance(inner, dict | list) for inner in value.values())
        return value == [] or is_list_of(value, dict)

    def holder_among(self, candidates: Sequence[str], others: Mapping[str, object]) -> str | None:
        """A film's list of genres holds no rows, but a user's list of films does."""
        candidates = [name for name in candidates if not NOT_ROWS.fullmatch(words(name))]
        is_about_users = {"user_id", "item_id"} <= self.layout.aliases.keys()
        for name in candidates:
            if re.fullmatch(HOLDS_ROWS if is_about_users else ROWS, words(name)):
                return name
        return candidates[0] if candidates and not self.fits(others) else None

    def fits(self, fields: Mapping[str, object]) -> bool:
        names = tuple(fields)
        if names not in self.fitting:
            if len(self.fitting) > SHAPES_REMEMBERED:
                self.fitting.clear()
            self.fitting[names] = self.layout.fits([str(name) for name in names], self.chosen)
        return self.fitting[names]


def key_fields(keys: Sequence[str]) -> Record:
    """The innermost key is in `keys`, the one around it in `outer keys`, and so on."""
    fields: Record = {}
    for depth, key in enumerate(keys, 1):
        fields[f"{OUTER} " * (len(keys) - depth) + KEYS] = key
    return fields


def record_keys(fields: Record, keys: Sequence[str], is_listed: bool) -> Record:
    """A record's key is its id, unless the record is in a list or holds one."""
    if is_listed or any(HOLDS_ROWS.fullmatch(words(str(name))) for name in fields):
        return key_fields(keys)
    return key_fields(keys[:-1]) | {KEY: keys[-1]}


def outer_name(name: str) -> str:
    """Beside a user's items, an `id` or a `name` is the user's."""
    return f"{OUTER} {name}" if plain(name) in PERSONAL_FIELDS else name


def outer_fields(fields: Record) -> Record:
    return {outer_name(str(name)): value for name, value in with_inner_fields(fields).items()}


def with_inner_fields(fields: Record) -> Record:
    """{"user": {"id": 1}} has the column `user.id`. A map, with ids for keys, stays one cell."""
    flat: Record = {}
    for name, value in fields.items():
        if isinstance(value, dict) and value and all(map(is_field_name, value)):
            flat |= {f"{name}.{inner}": cell for inner, cell in value.items()}
        else:
            flat[name] = value
    return flat


def is_field_name(key: object) -> bool:
    return isinstance(key, str) and re.fullmatch(r"[A-Za-z_]+", key) is not None


def as_columns(fields: Record) -> Iterator[Record] | None:
    """The rows of an object of whole columns: lists, or maps by row number as pandas saves them."""
    columns = list(fields.values())
    by_number = [column for column in columns if isinstance(column, dict)]
    if len(by_number) == len(columns) and all(
        own.keys() == by_number[0].keys() for own in by_number
    ):
        numbers = by_number[0]
        return (dict(zip(fields, [own[row] for own in by_number], strict=True)) for row in numbers)
    lists = [column for column in columns if isinstance(column, list)]
    are_flat = not any(is_list_of(column, dict) for column in lists)
    if len(lists) == len(columns) and are_flat and len(set(map(len, lists))) == 1:
        return (dict(zip(fields, row, strict=True)) for row in zip(*lists, strict=True))
    return None
