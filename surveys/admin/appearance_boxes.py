"""The boxes for a layout, a colour, the limits of a choice and the patterns of addresses."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from blindtaste.core.errors import Refusal
from blindtaste.core.texts import Label
from surveys.design.addresses import PARTS
from surveys.importing.studyfile.nodes import Node
from surveys.importing.studyfile.notations import read_value
from surveys.models import Layout
from surveys.models.settings.definition import Setting
from surveys.models.settings.design import LONGEST_LIST
from surveys.models.settings.presentation import COLOUR

STANDARD_COLOUR = "#4338ca"  # --brand in tokens.css
LONGEST_PATTERN = 1000
PART_LABELS = {"image": _("Image"), "audio": _("Audio"), "video": _("Video"), "link": _("Link")}


@contextmanager
def as_invalid() -> Iterator[None]:
    """Turns the study file's refusal of a value into a form's."""
    try:
        yield
    except Refusal as refusal:
        raise forms.ValidationError(capfirst(str(refusal))) from None


def read_typed(setting: Setting, value: object) -> object:
    with as_invalid():
        return read_value(setting, Node.of_typed(value))


def label_of(setting: Setting) -> str:
    return capfirst(str(setting.field.verbose_name))


class LayoutCards(forms.RadioSelect):
    template_name = "surveys/admin/widgets/layouts.html"

    def __init__(self, default: str) -> None:
        super().__init__()
        self.default = default

    def get_context(self, name: str, value: object, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"default": self.default}


def layout_cards(usual: forms.Field, held: str, default: str) -> forms.ChoiceField:
    """The default's card leaves the setting empty, so that saving the page does not pin it."""
    choices = [
        ("" if layout == default and layout != held else layout, label)
        for layout, label in Layout.choices
    ]
    return forms.ChoiceField(
        label=usual.label,
        help_text=usual.help_text,
        required=False,
        choices=choices,
        widget=LayoutCards(default),
    )


class ColourBoxes(forms.TextInput):
    """A picker cannot be empty, so it stands beside a box. Whichever was changed counts."""

    template_name = "surveys/admin/widgets/colour.html"

    def get_context(self, name: str, value: object, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"swatch": swatch_for(str(value or ""))}

    def value_from_datadict(self, data: Mapping[str, Any], files: object, name: str) -> str:
        typed = data.get(name, "")
        shown = data.get(f"{name}_shown")
        picked = data.get(f"{name}_picked")
        if typed == shown and picked and picked != swatch_for(shown):
            return picked
        return typed


def swatch_for(typed: str) -> str:
    """Where the picker starts."""
    colour = "#" + typed.strip().lower().removeprefix("#")
    return colour if re.match(COLOUR.regex, colour) else STANDARD_COLOUR


class ColourField(forms.CharField):
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        help_text = _(
            "Of the buttons and links that participants see. Pick one, or type one such as "
            "#0f766e. Leave the box empty for the standard colour."
        )
        super().__init__(
            label=label_of(setting), help_text=help_text, required=False, widget=ColourBoxes
        )

    def clean(self, value: object) -> object:
        return read_typed(self.setting, super().clean(value))


class LabelledBoxes(forms.MultiWidget):
    """For a mapping with these keys, or a list in their order."""

    template_name = "surveys/admin/widgets/boxes.html"

    def __init__(self, boxes: Mapping[str, forms.Field], css_class: str) -> None:
        super().__init__({key: box.widget for key, box in boxes.items()})
        self.labels = {key: box.label for key, box in boxes.items()}
        self.css_class = css_class

    def decompress(self, value: Mapping[str, object] | None) -> list[object]:
        return [(value or {}).get(key) for key in self.labels]

    def get_context(self, name: str, value: object, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = super().get_context(name, value, attrs)
        boxes = zip(self.labels.values(), context["widget"]["subwidgets"], strict=True)
        return context | {"boxes": list(boxes), "css_class": self.css_class}


class SeveralBoxes(forms.MultiValueField):
    def __init__(
        self, setting: Setting, boxes: Mapping[str, forms.Field], css_class: str, help_text: Label
    ) -> None:
        self.setting = setting
        super().__init__(
            list(boxes.values()),
            label=label_of(setting),
            help_text=help_text,
            required=False,
            widget=LabelledBoxes(boxes, css_class),
        )


class LimitsField(SeveralBoxes):
    def __init__(self, setting: Setting) -> None:
        labels = {"least": _("At least"), "most": _("At most")}
        boxes = {
            key: forms.IntegerField(label=label, min_value=0, max_value=LONGEST_LIST)
            for key, label in labels.items()
        }
        help_text = _(
            "People choose on the cards, before the questions. Leave both empty for no choosing."
        )
        super().__init__(setting, boxes, "counts", help_text)

    def compress(self, data_list: Sequence[int | None]) -> object:
        if None in data_list:
            text = _("Give both numbers. For exactly one item, both are 1.")
            raise forms.ValidationError(text)
        return read_typed(self.setting, list(data_list))

    def has_changed(self, initial: Sequence[int] | None, data: object) -> bool:
        return super().has_changed(initial or None, data)  # an empty list would stand for no boxes


class PatternsField(SeveralBoxes):
    def __init__(self, setting: Setting) -> None:
        boxes = {
            part: forms.CharField(label=PART_LABELS[part], max_length=LONGEST_PATTERN)
            for part in PARTS
        }
        help_text = _(
            "Put a column of the catalogue in braces, as in "
            "https://example.org/posters/{poster_path}"
        )
        super().__init__(setting, boxes, "", help_text)

    def compress(self, data_list: Sequence[str]) -> object:
        typed = zip(PARTS, data_list, strict=False)  # the list is empty when every box is
        return read_typed(self.setting, {part: pattern for part, pattern in typed if pattern})
