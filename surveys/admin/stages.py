"""The rows of a study's home page. Other apps add theirs here, without loading the page itself."""

from collections.abc import Callable
from dataclasses import dataclass, field

from blindtaste.core.admin.pages import Request
from surveys.models import Study


@dataclass
class Stage:
    title: str
    summary: str
    links: list[tuple[str, str]] = field(default_factory=list)  # label and URL; the first is the main one
    problems: list[str] = field(default_factory=list)
    done: bool = False
    optional: bool = False


# Other apps' stages: those of a draft stand before "open", the others after it.
PANELS: list[Callable[[Request, Study], Stage | None]] = []
