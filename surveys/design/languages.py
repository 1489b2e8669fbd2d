"""The languages that participants' pages exist in, and which one a person gets."""

from collections.abc import Collection, Iterator, Sequence

from django.conf import settings
from django.utils.translation.trans_real import parse_accept_lang_header

# The admin and the report lack these, so they are not in the settings and have no .po files.
# Each has a file in `labels/` and one in `bank/`.
FOR_PARTICIPANTS = ["de", "es", "fr", "ja", "nl", "pt"]
KNOWN = [*dict(settings.LANGUAGES), *FOR_PARTICIPANTS]
# Browsers name a region; our translations are by script.
CHINESE = {
    "zh-tw": "zh-hant",
    "zh-hk": "zh-hant",
    "zh-mo": "zh-hant",
    "zh-cn": "zh-hans",
    "zh-sg": "zh-hans",
    "zh": "zh-hans",
}


def codes_for(tag: str) -> Iterator[str]:
    """The languages that would serve a tag, the closest first: `de-at`, then `de`."""
    parts = tag.lower().split("-")
    for length in range(len(parts), 0, -1):
        code = "-".join(parts[:length])
        yield code
        if code in CHINESE:
            yield CHINESE[code]


def closest(tag: str, available: Collection[str] = KNOWN) -> str | None:
    return next((code for code in codes_for(tag) if code in available), None)


def browser_language(offered: Sequence[str], accept_language: str) -> str:
    """The first of those offered is the fallback."""
    for tag, _quality in parse_accept_lang_header(accept_language):
        if code := closest(tag, offered) or other_variant(tag, offered):
            return code
    return offered[0]


def other_variant(tag: str, offered: Sequence[str]) -> str | None:
    """Someone who asks for `pt` or `pt-pt` can read `pt-br`."""
    for wanted in codes_for(tag):
        for code in offered:
            if wanted in codes_for(code):
                return code
    return None
