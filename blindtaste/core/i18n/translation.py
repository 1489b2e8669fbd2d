"""gettext for code that also runs without Django: English until the app installs its translator."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

_translate: Callable[[str], str] = str


def use(translate: Callable[[str], str]) -> None:
    """Installs the translator. The app calls this once, as it starts."""
    global _translate
    _translate = translate


def gettext(message: str) -> str:
    return _translate(message)


def gettext_noop(message: str) -> str:
    """Marks a message for the catalogue; it is translated where it is shown."""
    return message


@dataclass(frozen=True, repr=False)
class Message:
    """A sentence that is stored now and read later, in the reader's language."""

    text: str  # as in the catalogue, with a %(name)s for each value
    values: Mapping[str, object] = field(default_factory=dict)

    def __str__(self) -> str:
        return gettext(self.text) % self.values

    def __repr__(self) -> str:
        return repr(str(self))


def as_messages(sentences: Iterable[str]) -> list[Message]:
    """Wraps sentences that are worded already, so that a % in them is left alone."""
    return [Message("%(text)s", {"text": sentence}) for sentence in sentences]
