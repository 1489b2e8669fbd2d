"""Researchers' own text, in as many languages as they give it: {"en": "…", "zh-hans": "…"}."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from django import forms
from django.conf import settings
from django.db import models
from django.utils import translation
from django.utils.translation import get_language_info

if TYPE_CHECKING:
    from django.utils.functional import _StrPromise as Promise
else:
    from django.utils.functional import Promise

Text = Mapping[str, str]
Label = str | Promise  # one of our own messages, perhaps not translated until it is shown


def pick(text: Text, *languages: str) -> str:
    """The text in the first of these languages that has it, else in any."""
    for language in languages:
        if text.get(language):
            return text[language]
    return text[min(text)] if text else ""


def in_each_language(languages: Sequence[str], message: object) -> dict[str, str]:
    """One of our own lazily translated messages, as a text."""
    texts = {}
    for language in languages:
        with translation.override(language):
            texts[language] = str(message)
    return texts


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def lines_with_gaps(text: str) -> list[str]:
    """With the empty lines between the first and the last."""
    return [line.strip() for line in text.strip().splitlines()]


def language_name(code: str) -> str:
    try:
        return dict(settings.LANGUAGES).get(code) or get_language_info(code)["name_local"]
    except KeyError:
        return code


class LinesField(forms.CharField):
    """Browsers send a line break as two characters, but count it as one against the limit."""

    def to_python(self, value: Any) -> str | None:
        text = super().to_python(value)
        return text and text.replace("\r\n", "\n")


class TextWidget(forms.MultiWidget):
    template_name = "admin/widgets/translated.html"
    use_fieldset = False

    def __init__(self, languages: Sequence[str], rows: int) -> None:
        self.languages = languages
        box = forms.Textarea if rows > 1 else forms.TextInput
        super().__init__({code: box(attrs={"rows": rows, "lang": code}) for code in languages})

    def decompress(self, value: Text | None) -> list[str]:
        return [(value or {}).get(code, "") for code in self.languages]

    def id_for_label(self, id_: str) -> str:
        return f"{id_}_0"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = super().get_context(name, value, attrs)
        for code, box in zip(self.languages, context["widget"]["subwidgets"], strict=True):
            box["language"] = language_name(code)
            box["attrs"].pop("required", None)
        return context


class TextFormField(forms.MultiValueField):
    """One box per language of the study, the main language first."""

    def __init__(self, languages: Sequence[str], rows: int = 1, **options: Any) -> None:
        self.languages = languages
        boxes = [LinesField(required=False, max_length=TextField.MAX_LENGTH) for _code in languages]
        super().__init__(
            boxes, require_all_fields=False, widget=TextWidget(languages, rows), **options
        )

    def compress(self, data_list: Sequence[str]) -> dict[str, str]:
        return {code: text for code, text in zip(self.languages, data_list, strict=False) if text}


class TextField(models.JSONField):
    MAX_LENGTH = 20_000

    def __init__(self, *args: Any, rows: int = 1, **options: Any) -> None:
        self.rows = rows
        options.setdefault("default", dict)
        super().__init__(*args, **options)
