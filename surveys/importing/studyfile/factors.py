"""How factors, their levels and the limits of a choice are spelt."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod
from typing import cast

from django.utils.translation import gettext as _

from blindtaste.core.errors import shortened, some
from surveys.design.presentation import ALGORITHM
from surveys.importing.studyfile.nodes import FALSE_WORDS, Node
from surveys.models import Study
from surveys.models.settings.definition import Setting
from surveys.models.settings.design import LONGEST_LIST, MOST_CONDITIONS
from surveys.models.settings.values import Factor, Level, LevelSettings

# A slash joins levels into a condition's name, and a colon joins factors into an interaction's.
NAME = re.compile(r"[^/:\x00-\x1f]{1,40}")
COUNT = re.compile(r"[0-9]{1,3}")
# What a level can set. Each is spelt as the study's own setting is.
LEVEL_SETTINGS = {name: Setting.all_of(Study)[name] for name in LevelSettings.__annotations__}


def read_limits(node: Node) -> list[int]:
    """`2` is exactly two, `[1, 3]` is one to three, and `false` or `0` is no choosing."""
    words = node.texts()
    if not words or (len(words) == 1 and words[0].lower() in FALSE_WORDS):
        return []
    if len(words) > 2 or not all(map(COUNT.fullmatch, words)):
        raise node.refusal(_("give a number, or the least and the most, such as [1, 3]."))
    least, most = int(words[0]), int(words[-1])
    if least > most:
        raise node.refusal(_("the least is above the most."))
    if most > LONGEST_LIST:
        raise node.refusal(_("at most 100 items can be chosen."))
    return [least, most] if most else []


def write_limits(limits: Sequence[int]) -> int | list[int]:
    if not limits:
        return 0
    least, most = limits
    return most if least == most else [least, most]


def checked_name(node: Node, name: str) -> str:
    """Of a factor or a level."""
    if not NAME.fullmatch(name):
        cause = _("“%(name)s” must have 1 to 40 characters, and no / or :.")
        raise node.refusal(cause % {"name": shortened(name)})
    return name


def checked_factor_name(node: Node, name: str) -> str:
    if name == ALGORITHM:
        raise node.refusal(_("“algorithm” is a factor already. Choose another name."))
    return checked_name(node, name)


def read_algorithm_levels(node: Node) -> dict[str, str]:
    return {
        checked_factor_name(entry, factor): checked_name(entry, entry.text())
        for factor, entry in node.mapping().items()
    }


@dataclass(frozen=True)
class Factors:
    """`{length: {short: {list_length: 5}, long: {list_length: 10}}}`"""

    read_setting: Callable[[Setting, Node], object]
    write_setting: Callable[[Setting, object], object]

    def read(self, node: Node) -> list[Factor]:
        entries = node.mapping(keep_empty=True)
        factors = [self.read_factor(name, entry) for name, entry in entries.items()]
        combinations = prod(len(factor["levels"]) for factor in factors)
        if combinations > MOST_CONDITIONS:
            cause = _("the levels make %(count)s combinations, and a study can have 32 conditions.")
            raise node.refusal(cause % {"count": combinations})
        set_by: dict[str, str] = {}
        for factor in factors:
            keys = {key for level in factor["levels"] for key in level["settings"]}
            if clashes := sorted(keys & set_by.keys()):
                cause = _("%(factors)s both set %(key)s. Only one factor can.")
                names = some([set_by[clashes[0]], factor["name"]])
                raise node.refusal(cause % {"factors": names, "key": clashes[0]})
            set_by |= dict.fromkeys(keys, factor["name"])
        return factors

    def read_factor(self, name: str, node: Node) -> Factor:
        entries = node.mapping(keep_empty=True)
        if len(entries) < 2:
            raise node.refusal(_("a factor needs at least two levels."))
        levels = [self.read_level(level, entry) for level, entry in entries.items()]
        return Factor(name=checked_factor_name(node, name), levels=levels)

    def read_level(self, name: str, node: Node) -> Level:
        """One that sets nothing has the study's own settings."""
        entries = {} if node.is_empty else node.mapping(LEVEL_SETTINGS)
        settings = {
            key: self.read_setting(LEVEL_SETTINGS[key], entry) for key, entry in entries.items()
        }
        for key in ["list_length", "layout"]:
            if key in settings and not settings[key]:
                raise entries[key].refusal(_("give a value, or leave the key out."))
        return Level(name=checked_name(node, name), settings=cast(LevelSettings, settings))

    def write(self, factors: Sequence[Factor]) -> dict[str, dict[str, object]]:
        return {
            factor["name"]: {level["name"]: self.write_level(level) for level in factor["levels"]}
            for factor in factors
        }

    def write_level(self, level: Level) -> dict[str, object]:
        stored = dict(level["settings"])
        return {
            key: self.write_setting(setting, stored[key])
            for key, setting in LEVEL_SETTINGS.items()
            if key in stored
        }
