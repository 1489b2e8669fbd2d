"""Buttons and standard texts: their wording in each language, and what a study may put instead.

`names` lists them, and `overlay` makes gettext give them.
"""

import re
from functools import cache
from pathlib import Path

import yaml
from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import trans_real

from blindtaste.core.errors import Refusal, shortened, some
from surveys.design import languages
from surveys.design.labels.names import MESSAGES

LONGEST = 500
GETTEXT_PLACEHOLDER = re.compile(r"%\((\w+)\)[sd]")
PLACEHOLDER = re.compile(r"\{[^{}]*\}")
ALWAYS_FILLED = ["{item}", "{items}"]
# Without their placeholders, nobody could unsubscribe, tell two lists apart, or see their choice.
KEEP_PLACEHOLDERS = ["mail-footer", "list-name", "quoted-title", "joined-titles"]


@cache
def translations(language: str) -> dict[str, str]:
    """By name. Empty for a language that gettext's catalogues serve, or that we lack."""
    code = languages.closest(language, languages.FOR_PARTICIPANTS)
    if not code:
        return {}
    path = Path(__file__).with_name(f"{code}.yaml")
    return yaml.load(path.read_text(encoding="utf-8"), yaml.CSafeLoader)


def catalogue(language: str) -> trans_real.DjangoTranslation:
    """Django's, in which `zh-tw` would find nothing."""
    code = languages.closest(language, dict(settings.LANGUAGES))
    return trans_real.translation(code or language)


def standard(name: str, language: str) -> str:
    """Our own wording, written as a label would be."""
    return translations(language).get(name) or as_label(catalogue(language).gettext(MESSAGES[name]))


def as_label(message: str) -> str:
    return GETTEXT_PLACEHOLDER.sub(r"{\1}", message)


def placeholders(name: str) -> list[str]:
    return PLACEHOLDER.findall(as_label(MESSAGES[name]))


def checked(name: str, label: str) -> str:
    """The label on one line. Refuses one with a placeholder that nothing would fill."""
    if len(label) > LONGEST:
        raise Refusal(_("A label can have at most 500 characters."))
    allowed = [*placeholders(name), *ALWAYS_FILLED]
    for used in PLACEHOLDER.findall(label):
        if used not in allowed:
            text = _("%(name)s cannot be filled in here. These can: %(names)s.")
            raise Refusal(text % {"name": shortened(used), "names": some(allowed)})
    missing = [needed for needed in placeholders(name) if needed not in label]
    if missing and name in KEEP_PLACEHOLDERS:
        raise Refusal(_("This label must contain %(name)s.") % {"name": some(missing)})
    return " ".join(label.split())
