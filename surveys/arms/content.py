"""A list as an algorithm gives it, whatever its source."""

from dataclasses import dataclass, field


@dataclass
class Content:
    items: list[str] = field(default_factory=list)
    explanations: list[str] = field(default_factory=list)
    context: str = ""
