from collections.abc import Iterable


class Refusal(Exception):
    """Something that the user can put right. The message names the cause and is shown as it is."""


def some(names: Iterable[object], most: int = 8) -> str:
    """The first few names, for a message."""
    listed = [shortened(str(name)) for name in names]
    return ", ".join(listed[:most]) + (f" … (+{len(listed) - most})" if len(listed) > most else "")


def shortened(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[:most] + "…"
