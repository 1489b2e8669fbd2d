"""Reads a live recommender's reply. docs/live-recommenders.md gives the contract."""

import json
from collections.abc import Container, Iterator, Mapping

from surveys.arms.content import Content
from surveys.models.answers import OwnItem

MAX_TEXT = 1000  # characters of a context, an explanation, a title or a description
OWN_PREFIX = "own:"  # or the film “300” would be taken for the catalogue's item 300

Entry = Mapping[str, object]  # an object in the reply


class Fault(Exception):
    """The argument is the cause, as counted per arm."""


def parse(body: bytes, length: int, catalogue: Container[str]) -> Content:
    """The first `length` different items, in all rows together."""
    try:
        return content_in(as_entry(json.loads(body)), length, catalogue)
    except (ValueError, RecursionError):
        raise Fault("bad reply") from None


def content_in(reply: Entry, length: int, catalogue: Container[str]) -> Content:
    content = Content(context=text_in(reply, "context"))
    for label, entry in labelled_entries(reply):
        key = key_of(entry)
        if key in content.items:
            continue
        if key not in catalogue:
            content.own_items[key] = own_item(entry)
        content.items.append(key)
        content.explanations.append(text_in(entry, "explanation"))
        content.rows.append(label)
        if len(content.items) == length:
            break
    if len(content.items) < length:
        raise Fault("short list")
    if not any(content.explanations):
        content.explanations = []
    if not any(content.rows):
        content.rows = []
    return content


def labelled_entries(reply: Entry) -> Iterator[tuple[str, Entry]]:
    """Each item, after the title of its row if the reply has rows."""
    if not reply.get("rows") or reply.get("items"):  # a typed server may send both keys
        yield from (("", entry) for entry in entries_in(reply))
        return
    for row in map(as_entry, list_in(reply, "rows")):
        label = text_in(row, "title").strip()
        if not label:
            raise ValueError("a row has no title")
        yield from ((label, entry) for entry in entries_in(row))


def entries_in(holder: Entry) -> Iterator[Entry]:
    """A bare id may stand for an item."""
    for item in list_in(holder, "items"):
        yield item if isinstance(item, dict) else {"item_id": item}


def key_of(entry: Entry) -> str:
    """An item with no id is known by its title and subtitle, whichever algorithm names it."""
    if entry.get("item_id") not in (None, ""):
        return storable(str(entry["item_id"]))
    title = text_in(entry, "title").strip()
    if not title:
        raise ValueError("an item has neither id nor title")
    subtitle = text_in(entry, "subtitle").strip()
    return f"{OWN_PREFIX}{title} ({subtitle})" if subtitle else OWN_PREFIX + title


def own_item(entry: Entry) -> OwnItem:
    title = text_in(entry, "title").strip()
    if not title:
        raise Fault("unknown item")
    return {
        "title": title,
        "subtitle": text_in(entry, "subtitle").strip(),
        "description": text_in(entry, "description").strip(),
    }


def as_entry(value: object) -> Entry:
    if not isinstance(value, dict):
        raise ValueError("not an object")
    return value


def list_in(entry: Entry, name: str) -> list[object]:
    value = entry.get(name)
    if not isinstance(value, list):
        raise ValueError("not a list")
    return value


def text_in(entry: Entry, name: str) -> str:
    """Empty if it is left out. A number, such as a year, counts as text."""
    value = entry.get(name) or ""
    if not isinstance(value, str | int):
        raise ValueError("not a text")
    return storable(str(value)[:MAX_TEXT])


def storable(text: str) -> str:
    """Encoding fails on half a surrogate pair, and PostgreSQL stores no NUL."""
    if b"\0" in text.encode():
        raise ValueError("text must have no NUL in it")
    return text
