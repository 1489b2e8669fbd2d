"""How each type of value is spelt in the study file. The admin's boxes spell it the same way."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

import yaml
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.texts import Text, TextField, lines, lines_with_gaps
from surveys.design import platforms
from surveys.design.origins import MOST_ORIGINS, checked_origin
from surveys.importing.studyfile import factors
from surveys.importing.studyfile.labels import Labels
from surveys.importing.studyfile.nodes import Node, Nodes
from surveys.importing.studyfile.patterns import read_patterns
from surveys.models import Better
from surveys.models.settings import values
from surveys.models.settings.definition import Setting
from surveys.models.settings.texts import DEFAULT_LANGUAGE, LANGUAGE_CODE
from surveys.models.settings.values import BandRule, Quota, ValueType
from surveys.taking.quality import FLAGS

EQUAL_BANDS = re.compile(r"([2-9]|1\d|20) bands")
QUOTA_LIMIT = re.compile(r"[0-9]{1,8}")
NEVER_WRAP = 10**6  # as a line's width

Splitter = Callable[[str], list[str]]


def plainly(value: object) -> object:
    """As one of the types that YAML has."""
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, Decimal | str):  # a member of `TextChoices` is a str, but not a plain one
        return str(value)
    return value


@dataclass(frozen=True)
class Notation:
    read: Callable[[Node], object]
    write: Callable[[Any], object] = plainly  # takes what the setting holds


def checked_language(node: Node, code: str) -> str:
    code = code.lower()
    with node.blamed():
        LANGUAGE_CODE(code)
    return code


def read_language(node: Node) -> str:
    return checked_language(node, node.text())


def read_languages(node: Node) -> list[str]:
    return [checked_language(node, code) for code in node.texts()]


def read_colour(node: Node) -> str:
    """With or without its #."""
    colour = node.text().lower()
    return "#" + colour.removeprefix("#") if colour else ""


def read_names(node: Node) -> list[str]:
    return list(dict.fromkeys(node.texts()))


def read_quality_flags(node: Node) -> list[str]:
    return [entry.one_of(FLAGS) for entry in node.entries()]


def read_accepted_values(node: Node) -> dict[str, list[str]]:
    accepted = {name: entry.texts() for name, entry in node.mapping().items()}
    return {name: texts for name, texts in accepted.items() if texts}


def read_model(node: Node) -> dict[str, list[str]]:
    model = {outcome: read_names(entry) for outcome, entry in node.mapping().items()}
    return {outcome: names for outcome, names in model.items() if names}


def read_directions(node: Node) -> dict[str, str]:
    return {name: entry.one_of(Better.values) for name, entry in node.mapping().items()}


def read_weights(node: Node) -> dict[str, float]:
    weights = {name: entry.number() for name, entry in node.mapping().items()}
    return {name: weight for name, weight in weights.items() if weight}


def read_shares(node: Node) -> dict[str, float]:
    shares = {name: entry.number() for name, entry in node.mapping().items()}
    if any(share <= 0 for share in shares.values()):
        raise node.refusal(_("every share must be above 0."))
    return shares


def read_rates(node: Node) -> dict[str, float]:
    rates = {label: entry.number() for label, entry in node.mapping().items()}
    if not all(0 < rate <= 1 for rate in rates.values()):
        raise node.refusal(_("every rate must be above 0 and at most 1."))
    return rates


def read_origins(node: Node) -> list[str]:
    addresses = node.texts()
    if len(addresses) > MOST_ORIGINS:
        raise node.refusal(_("name at most 20 sites."))
    with node.blamed():
        return list(dict.fromkeys(map(checked_origin, addresses)))


def read_exits(node: Node) -> dict[str, str]:
    exits = {}
    for outcome, entry in node.mapping(platforms.OUTCOMES).items():
        exits[outcome] = entry.text()
        with entry.blamed():
            platforms.check_exit(exits[outcome])
    return exits


def read_bands(node: Node) -> dict[str, BandRule]:
    return {name: read_band_rule(entry) for name, entry in node.mapping().items()}


def read_band_rule(node: Node) -> BandRule:
    """Such as `4 bands` or `[30, 50]`."""
    if node.is_text and (match := EQUAL_BANDS.fullmatch(node.text())):
        return int(match[1])
    return sorted({entry.number() for entry in node.entries()})


def write_bands(bands: Mapping[str, BandRule]) -> dict[str, str | list[float]]:
    written: dict[str, str | list[float]] = {}
    for name, rule in bands.items():
        written[name] = f"{rule} bands" if isinstance(rule, int) else rule
    return written


def read_quotas(node: Node) -> list[Quota]:
    return [read_quota(cell, limit) for cell, limit in node.mapping().items()]


def read_quota(cell: str, limit: Node) -> Quota:
    malformed = limit.refusal(_("a quota looks like gender=Woman; age=18-29: 50"))
    answers = {}
    for condition in cell.split(";"):
        code, _sign, answer = map(str.strip, condition.partition("="))
        if not code or not answer:
            raise malformed
        answers[code] = answer
    if not QUOTA_LIMIT.fullmatch(limit.text()):
        raise malformed
    return Quota(when=answers, limit=int(limit.text()))


def write_quotas(quotas: list[Quota]) -> dict[str, int]:
    limits = {}
    for quota in quotas:
        cell = "; ".join(f"{code}={answer}" for code, answer in quota["when"].items())
        limits[cell] = quota["limit"]
    return limits


def end_of_day(text: str) -> datetime | None:
    """The midnight that ends this date. None for anything but a date with no time."""
    try:
        next_day = date.fromisoformat(text) + timedelta(days=1)
        return timezone.make_aware(datetime.combine(next_day, time.min))
    except (ValueError, OverflowError):
        return None


def read_closing_time(node: Node) -> datetime | str:
    """A date with a time is left for the field to read."""
    return end_of_day(node.text()) or node.text()


NOTATIONS: dict[ValueType[object], Notation] = {
    values.ACCEPTED_VALUES: Notation(read_accepted_values),
    values.BANDS: Notation(read_bands, write_bands),
    values.CLOSING_TIME: Notation(read_closing_time),
    values.COLOUR: Notation(read_colour),
    values.DIRECTIONS: Notation(read_directions),
    values.EXITS: Notation(read_exits),
    values.LANGUAGE: Notation(read_language),
    values.LANGUAGES: Notation(read_languages),
    values.LEVELS: Notation(factors.read_algorithm_levels),
    values.LIMITS: Notation(factors.read_limits, factors.write_limits),
    values.MODEL: Notation(read_model),
    values.NAMES: Notation(read_names),
    values.ORIGINS: Notation(read_origins),
    values.PATTERNS: Notation(read_patterns),
    values.QUALITY_FLAGS: Notation(read_quality_flags),
    values.QUOTAS: Notation(read_quotas, write_quotas),
    values.RATES: Notation(read_rates),
    values.SHARES: Notation(read_shares),
    values.WEIGHTS: Notation(read_weights),
}
# Texts that are stored with an entry per line, and written as lists.
SPLITTERS: dict[ValueType[object] | None, Splitter] = {
    values.LINES: lines,
    values.LINES_WITH_GAPS: lines_with_gaps,
}


@dataclass(frozen=True)
class Versions:
    """A text: its versions by language, or the main language's alone."""

    main_language: str
    split: Splitter | None

    def read(self, node: Node) -> dict[str, str]:
        entries = node.mapping() if node.is_mapping else {self.main_language: node}
        versions = {}
        for code, entry in entries.items():
            language = checked_language(entry, code)
            versions[language] = joined_lines(entry) if self.split else entry.text()
        if any(len(version) > TextField.MAX_LENGTH for version in versions.values()):
            raise node.refusal(_("longer than 20,000 characters."))
        return {language: version for language, version in versions.items() if version}

    def write(self, text: Text) -> object:
        versions: dict[str, str | list[str]] = {}
        for language, version in text.items():
            versions[language] = self.split(version) if self.split else version
        if list(versions) == [self.main_language]:
            return versions[self.main_language]
        return versions


def joined_lines(node: Node) -> str:
    return "\n".join("" if entry.is_empty else entry.text() for entry in node.entries())


def notation_of(setting: Setting, main_language: str) -> Notation:
    field = setting.field
    if isinstance(field, TextField):
        versions = Versions(main_language, SPLITTERS.get(setting.value_type))
        return Notation(versions.read, versions.write)
    if setting.value_type is values.FACTORS:
        spelling = factors.Factors(
            read_setting=partial(read_value, main_language=main_language),
            write_setting=partial(written_value, main_language=main_language),
        )
        return Notation(spelling.read, spelling.write)
    if setting.value_type is values.LABELS:
        versions = Versions(main_language, split=None)
        labels = Labels(versions.read, versions.write)
        return Notation(labels.read, labels.write)
    if setting.value_type:
        return NOTATIONS[setting.value_type]
    if isinstance(field, models.BooleanField):
        return Notation(Node.flag)
    if isinstance(field, models.FloatField):
        return Notation(Node.number)
    if field.choices:
        allowed = [choice for choice, _label in field.flatchoices]
        return Notation(partial(Node.one_of, allowed=allowed))
    return Notation(Node.text)  # which the field itself turns into a count, an amount or a time


def read_value(setting: Setting, node: Node, main_language: str = DEFAULT_LANGUAGE) -> object:
    """What the node says, once the setting's field has checked it."""
    unchecked = notation_of(setting, main_language).read(node)
    with node.blamed():
        value = setting.field.clean(unchecked, None)
    if isinstance(value, datetime) and timezone.is_naive(value):
        return timezone.make_aware(value)
    return value


def written_value(setting: Setting, value: object, main_language: str = DEFAULT_LANGUAGE) -> object:
    return notation_of(setting, main_language).write(value)


def inline(value: object) -> str:
    """As YAML on one line, with quotes where it needs them."""
    as_list = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=NEVER_WRAP)
    return as_list.strip().removeprefix("[").removesuffix("]")


def fill(
    instance: models.Model,
    settings: Mapping[str, Setting],
    nodes: Nodes,
    main_language: str = DEFAULT_LANGUAGE,
) -> None:
    """Sets what each node says. Settings and nodes are both by key."""
    for key, node in nodes.items():
        setting = settings[key]
        setattr(instance, setting.name, read_value(setting, node, main_language))
