"""Lays a study's labels, and the languages that only participants have, over gettext.

So templates and code ask for their messages as anywhere else. An overlay lasts until a language is
next activated, which `translation.override` does too: keep that off the participant's path.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.conf import settings
from django.utils import translation
from django.utils.html import escape
from django.utils.safestring import SafeData, SafeString
from django.utils.translation import trans_real

from surveys.design import labels, languages
from surveys.design.blueprint import Blueprint
from surveys.design.labels.names import NAMES


class PlainText(str):
    """A label, where gettext's callers expect a message.

    They trust a message to be HTML, and fill it with `%`. A label is text, in which only
    {placeholders} are special.
    """

    def __html__(self) -> SafeString:
        """An object that has this is left alone by `mark_safe`."""
        return escape(self)

    def __mod__(self, values: Mapping[str, object]) -> str:
        # `blocktranslate` escapes the values, and nothing afterwards.
        if all(isinstance(value, SafeData) for value in values.values()):
            return SafeString(filled(escape(self), values))
        return filled(self, values)


def filled(label: str, values: Mapping[str, object]) -> str:
    by_placeholder = {f"{{{name}}}": str(value) for name, value in values.items()}
    return labels.PLACEHOLDER.sub(lambda match: by_placeholder.get(match[0], match[0]), label)


class Overlay:
    """What Django asks of the active translation."""

    def __init__(self, language: str, blueprint: Blueprint | None) -> None:
        self.language = language
        self.blueprint = blueprint
        self.translations = labels.translations(language)
        self.catalogue = labels.catalogue(language)

    def to_language(self) -> str:
        return self.language

    def gettext(self, message: str) -> str:
        return self.label_for(message) or self.catalogue.gettext(message)

    def ngettext(self, singular: str, plural: str, number: int) -> str:
        return self.label_for(singular) or self.catalogue.ngettext(singular, plural, number)

    def label_for(self, message: str) -> PlainText | None:
        name = NAMES.get(message, "")
        label = self.own_label(name) or self.translations.get(name)
        return PlainText(label) if label else None

    def own_label(self, name: str) -> str | None:
        if not self.blueprint or name not in self.blueprint.study.labels:
            return None
        text = self.blueprint.study.labels[name]
        # In a language that we lack, whatever has no label is in English.
        spoken = languages.closest(self.language) or settings.LANGUAGE_CODE
        code = languages.closest(self.language, text) or languages.closest(spoken, text)
        return self.blueprint.fill({self.language: text[code]}, self.language) if code else None


def activate(language: str, blueprint: Blueprint | None = None) -> None:
    """For this thread. Use it inside `lifted_afterwards`."""
    # Django's own `activate` takes only a language's code.
    trans_real._active.value = Overlay(language, blueprint)  # type: ignore[attr-defined]


@contextmanager
def lifted_afterwards() -> Iterator[None]:
    """Keeps the language, which the response's headers will name, but none of the labels."""
    try:
        yield
    finally:
        translation.activate(translation.get_language() or settings.LANGUAGE_CODE)


@contextmanager
def override(language: str, blueprint: Blueprint) -> Iterator[None]:
    """Like Django's, with the study's labels."""
    with translation.override(language):
        activate(language, blueprint)
        yield
