"""A list as an algorithm gives it, whatever its source."""

from dataclasses import dataclass, field


@dataclass
class Content:
    items: list[str] = field(default_factory=list)  # their keys, the best first
    explanations: list[str] = field(default_factory=list)  # one per item, or none at all
    context: str = ""  # a heading, such as “Because you watched Heat”
