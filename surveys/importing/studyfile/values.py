"""Between a model's field and its YAML form. The admin's key: value boxes use the same form."""

import math
import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from blindtaste.core.texts import TextField, lines, lines_with_gaps
from surveys.design import platforms
from surveys.importing.studyfile.nodes import Node
from surveys.models import Better
from surveys.models.settings.texts import LANGUAGE_CODE
from surveys.taking.quality import FLAGS

# Stored one per line, written as YAML lists.
LISTED_TEXTS = {"choices": lines, "labels": lines_with_gaps, "item_name": lines}


def number(node: Node) -> float:
    try:
        value = float(node.text())
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise node.refusal(_("expected a number."))
    return value


def one_of(node: Node, allowed: Any) -> str:
    if node.text() not in allowed:
        raise node.refusal(
            _("“%(value)s” is not one of: %(allowed)s.")
            % {"value": some([node.text()]), "allowed": some(allowed, 30)}
        )
    return node.text()


def language(node: Node, code: str) -> str:
    with node.blamed():
        LANGUAGE_CODE(code.lower())
    return code.lower()


def band_rule(node: Node) -> int | list[float]:
    if node.is_text and (count := re.fullmatch(r"([2-9]|1\d|20) bands", node.text())):
        return int(count[1])
    return sorted({number(entry) for entry in node.entries()})


def quotas(node: Node) -> list[dict[str, Any]]:
    found = []
    for cell, limit in node.mapping().items():
        parts = [part.partition("=") for part in cell.split(";")]
        if not all(
            name.strip() and value.strip() for name, _sign, value in parts
        ) or not re.fullmatch(r"[0-9]{1,8}", limit.text()):
            raise limit.refusal(_("a quota looks like gender=Woman; age=18-29: 50"))
        found.append(
            {
                "when": {name.strip(): value.strip() for name, _sign, value in parts},
                "limit": int(limit.text()),
            }
        )
    return found


def exits(node: Node) -> dict[str, str]:
    found = node.mapping(platforms.OUTCOMES)
    for entry in found.values():
        with entry.blamed():
            platforms.check_exit(entry.text())
    return {outcome: entry.text() for outcome, entry in found.items()}


def split(node: Node) -> dict[str, float]:
    shares = {name: number(entry) for name, entry in node.mapping().items()}
    if any(share <= 0 for share in shares.values()):
        raise node.refusal(_("every share must be above 0."))
    return shares


def lists_by_key(node: Node) -> dict[str, list[str]]:
    return {key: entry.texts() for key, entry in node.mapping().items() if entry.texts()}


READERS: dict[str, Callable[[Node], Any]] = {
    "language": lambda node: language(node, node.text()),
    "languages": lambda node: [language(node, code) for code in node.texts()],
    "exclude_on": lambda node: [one_of(entry, FLAGS) for entry in node.entries()],
    "composite": lambda node: {
        name: number(entry) for name, entry in node.mapping().items() if number(entry)
    },
    "bands": lambda node: {name: band_rule(entry) for name, entry in node.mapping().items()},
    "planned_split": split,
    "better_outcomes": lambda node: {
        name: one_of(entry, Better.values) for name, entry in node.mapping().items()
    },
    "filters": lists_by_key,
    "show_if": lists_by_key,
    "quotas": quotas,
    "exits": exits,
}


def one_per_line(node: Node) -> str:
    return "\n".join("" if entry.is_empty else entry.text() for entry in node.entries())


def read_text(node: Node, listed: bool, main_language: str) -> dict[str, str]:
    versions = node.mapping() if node.is_mapping else {main_language: node}
    texts = {
        language(entry, code): one_per_line(entry) if listed else entry.text()
        for code, entry in versions.items()
    }
    if any(len(text) > TextField.MAX_LENGTH for text in texts.values()):
        raise node.refusal(_("longer than 20,000 characters."))
    return {code: text for code, text in texts.items() if text}


def end_of_day(text: str) -> datetime | None:
    """A closing date with no time takes in that whole day."""
    try:
        return timezone.make_aware(
            datetime.combine(date.fromisoformat(text) + timedelta(days=1), time.min)
        )
    except (ValueError, OverflowError):
        return None


def read_value(field: Any, node: Node, main_language: str = "en") -> Any:
    if field.name in READERS:
        return READERS[field.name](node)
    if isinstance(field, models.BooleanField):
        return node.flag()
    if isinstance(field, TextField):
        value: Any = read_text(node, field.name in LISTED_TEXTS, main_language)
    elif isinstance(field, models.JSONField):
        value = list(dict.fromkeys(node.texts()))
    elif isinstance(field, models.FloatField):
        value = number(node)
    elif field.name == "closes_at":
        value = end_of_day(node.text()) or node.text()
    else:
        value = (
            one_of(node, [key for key, _label in field.choices]) if field.choices else node.text()
        )
    with node.blamed():
        value = field.clean(value, None)
    return (
        timezone.make_aware(value)
        if isinstance(value, datetime) and timezone.is_naive(value)
        else value
    )


def written_value(field: Any, value: Any, main_language: str = "en") -> Any:
    if isinstance(field, TextField):
        listed = LISTED_TEXTS.get(field.name)
        versions = {code: listed(text) if listed else text for code, text in value.items()}
        return versions[main_language] if list(versions) == [main_language] else versions
    if field.name == "bands":
        return {
            name: f"{rule} bands" if isinstance(rule, int) else rule for name, rule in value.items()
        }
    if field.name == "quotas":
        return {
            "; ".join(f"{name}={v}" for name, v in quota["when"].items()): quota["limit"]
            for quota in value
        }
    if isinstance(value, datetime):
        return value.isoformat()
    return str(value) if isinstance(value, Decimal | str) else value
