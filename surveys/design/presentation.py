"""How one condition presents its list: the study's settings, overridden by its levels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from blindtaste.core.texts import Text
from surveys.models import Condition
from surveys.models.settings.values import Factor, Level

ALGORITHM = "algorithm"  # the factor that every study has


class Limits(NamedTuple):
    """On the number of items that a person chooses."""

    least: int
    most: int


@dataclass(frozen=True)
class Presentation:
    """It has no name in it, so a participant's page may know it."""

    list_length: int
    layout: str
    explanations: bool
    show: tuple[str, ...]
    choose: Limits | None
    instructions: Text | None = None  # a level's own, in place of the study's

    def at_level(self, level: Level) -> "Presentation":
        settings = level["settings"]
        return replace(
            self,
            list_length=settings.get("list_length", self.list_length),
            layout=settings.get("layout", self.layout),
            explanations=settings.get("explanations", self.explanations),
            show=tuple(settings.get("show", self.show)),
            choose=limits_of(settings["choose"]) if "choose" in settings else self.choose,
            instructions=settings.get("instructions", self.instructions),
        )


def limits_of(stored: Sequence[int]) -> Limits | None:
    return Limits(*stored) if stored else None


def crossed_levels(factors: Sequence[Factor], condition: Condition) -> list[Level]:
    """The condition's level of each of these factors."""
    return [
        next(level for level in factor["levels"] if level["name"] == name)
        for factor, name in zip(factors, condition.levels, strict=True)
    ]


def levels_by_factor(factors: Sequence[Factor], condition: Condition) -> dict[str, str]:
    """The algorithm, the factors that lie in its lists, and then those that are crossed."""
    algorithm = condition.algorithm
    in_lists = dict(sorted(algorithm.levels.items()))
    crossed = zip((factor["name"] for factor in factors), condition.levels, strict=True)
    return {ALGORITHM: algorithm.name, **in_lists, **dict(crossed)}
