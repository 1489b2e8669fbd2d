"""Researchers' own text, in as many languages as they give it: {"en": "…", "zh-hans": "…"}."""

import re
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
    return text.get(language_for(text, *languages), "")


def language_for(text: Text, *languages: str) -> str:
    """The first of these languages that has the text, else English, else any."""
    for language in [*languages, "en"]:
        if text.get(language):
            return language
    return min(text, default="")  # the same each time, whatever order the database keeps them in


def in_each_language(languages: Sequence[str], message: object) -> dict[str, str]:
    """One of our own lazily translated messages, as a text."""
    text = {}
    for language in languages:
        with translation.override(language):
            text[language] = str(message)
    return text


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def lines_with_gaps(text: str) -> list[str]:
    """Like `lines`, but an empty line between two others is kept."""
    return [line.strip() for line in text.strip().splitlines()]


def language_name(code: str) -> str:
    """The language's name for itself, or its code if Django knows none."""
    our_names = dict(settings.LANGUAGES)
    if code in our_names:
        return our_names[code]
    try:
        return get_language_info(code)["name_local"]
    except KeyError:
        return code


class LinesField(forms.CharField):
    """Browsers send a line break as two characters, but count it as one against the limit."""

    def to_python(self, value: object) -> str | None:
        text = super().to_python(value)
        if not text:
            return text
        return text.replace("\r\n", "\n")


class TextWidget(forms.MultiWidget):
    """A box for each language, with that language's name beside it."""

    template_name = "admin/widgets/translated.html"
    use_fieldset = False

    def __init__(self, languages: Sequence[str], rows: int) -> None:
        self.languages = languages
        widget = forms.Textarea if rows > 1 else forms.TextInput
        super().__init__({code: widget(attrs={"rows": rows, "lang": code}) for code in languages})

    def decompress(self, value: Text | None) -> list[str]:
        text = value or {}
        return [text.get(code, "") for code in self.languages]

    def id_for_label(self, id_: str) -> str:
        return f"{id_}_0"

    def get_context(
        self, name: str, value: object, attrs: dict[str, object] | None
    ) -> dict[str, object]:
        context = super().get_context(name, value, attrs)
        boxes = context["widget"]["subwidgets"]
        for code, box in zip(self.languages, boxes, strict=True):
            box["language"] = language_name(code)
            box["attrs"].pop("required", None)  # one language is enough
        return context


class TextFormField(forms.MultiValueField):
    """One box per language of the study, the main language first."""

    def __init__(self, languages: Sequence[str], rows: int = 1, **options: Any) -> None:
        self.languages = languages
        boxes = [LinesField(required=False, max_length=TextField.MAX_LENGTH) for _code in languages]
        widget = TextWidget(languages, rows)
        super().__init__(boxes, require_all_fields=False, widget=widget, **options)

    def compress(self, data_list: Sequence[str]) -> dict[str, str]:
        # Django gives an empty list when every box is empty.
        typed = zip(self.languages, data_list, strict=False)
        return {code: wording for code, wording in typed if wording}


class TextField(models.JSONField):
    """A column that holds a `Text`. `rows` is the height of its boxes in a form."""

    MAX_LENGTH = 20_000

    def __init__(self, *args: Any, rows: int = 1, **options: Any) -> None:
        self.rows = rows
        options.setdefault("default", dict)
        super().__init__(*args, **options)


# An underscore inside a word is safe, and so are brackets that lead to no link.
SPECIAL_IN_MARKDOWN = re.compile(r"[\\|*`<]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:])")


def markdown_escaped(text: object) -> str:
    on_one_line = " ".join(str(text).split())
    return SPECIAL_IN_MARKDOWN.sub(r"\\\g<0>", on_one_line)
