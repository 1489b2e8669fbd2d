"""The one error that users are shown, and help with wording it."""

from collections.abc import Iterable


class Refusal(Exception):
    """Something that the user can put right. The message names the cause and is shown as it is."""


class FieldRefusal(Refusal):
    """Of one part of what a program sent, such as `attributes.age`."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


def some(names: Iterable[object], most: int = 8) -> str:
    """The first few names, and how many more there are, for a message."""
    listed = [shortened(str(name)) for name in names]
    shown = ", ".join(listed[:most])
    if len(listed) <= most:
        return shown
    return f"{shown} … (+{len(listed) - most})"


def shortened(text: str, most: int = 60) -> str:
    """A user's text, fit to be quoted in a message that is stored: no database takes a NUL."""
    shown = text if len(text) <= most else text[:most] + "…"
    return shown.replace("\0", "␀")
