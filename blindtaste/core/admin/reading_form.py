"""The part of the review page in which a researcher says how one file is to be read."""

from collections.abc import Mapping

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from blindtaste.core.errors import shortened
from blindtaste.core.file_settings import (
    FIRST,
    NONE,
    SINGLE_SETTINGS,
    FileSettings,
)
from blindtaste.core.storage.staged import Preview
from blindtaste.core.texts import Label

Choices = Mapping[str, Label]

COLUMN = "column-"  # before a role, in its field's name
LEAVE_OUT = "leave_out"
ROLE_NAMES: dict[str, Label] = {
    "user_id": _("Person"),
    "item_id": _("Item"),
    "similar_id": _("Similar item"),
    "algorithm": _("Algorithm"),
    "rank": _("Place in the list"),
    "score": _("Score"),
    "distance": _("Distance"),
    "round": _("Round"),
    "context": _("Text above the list"),
    "explanation": _("Explanation"),
    "row": _("Label of the row"),
    "title": _("Title"),
    "subtitle": _("Author or artist"),
    "year": _("Year"),
    "categories": _("Categories"),
    "description": _("Description"),
    "image": _("Image"),
    "audio": _("Audio"),
    "video": _("Video"),
    "link": _("Link"),
    "text": _("Full text"),
    "badges": _("Badges"),
    "popularity": _("Popularity"),
    "email": _("Email address"),
    "variable": _("Variable"),
    "category": _("Category"),
    "count": _("Count"),
    "rating": _("Rating"),
    "prediction": _("Predicted rating"),
    "measure": _("Measure"),
    "value": _("Value"),
    "code": _("Voucher code"),
}
# By Python's name for each.
ENCODINGS: dict[str, Label] = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "gb18030": _("Simplified Chinese (GB18030)"),
    "big5": _("Traditional Chinese (Big5)"),
    "cp950": _("Traditional Chinese (CP950)"),
    "cp932": _("Japanese (Shift-JIS)"),
    "cp949": _("Korean (CP949)"),
    "cp1252": _("Western European (Windows-1252)"),
    "mac-roman": _("Western European (Mac)"),
    "cp1250": _("Central European (Windows-1250)"),
    "cp1251": _("Cyrillic (Windows-1251)"),
    "cp1253": _("Greek (Windows-1253)"),
    "cp1254": _("Turkish (Windows-1254)"),
}
SEPARATORS: dict[str, Label] = {
    "comma": _("Comma"),
    "semicolon": _("Semicolon"),
    "tab": _("Tab"),
    "bar": _("Bar ( | )"),
    "slash": _("Slash ( / )"),
    "space": _("Space"),
    "colon": _("Colon"),
    "colons": _("Two colons ( :: )"),
    NONE: _("None"),
}
QUOTES = {"double": _("Double"), "single": _("Single"), NONE: _("None")}
DECIMAL_MARKS: dict[str, Label] = {"point": _("Point (1,234.5)"), "comma": _("Comma (1.234,5)")}
REPEATS: dict[str, Label] = {"": _("Is an error"), FIRST: _("Is left out")}
AUTOMATIC: dict[str, Label] = {"": _("Work it out")}
HEADER_ROWS_OFFERED = 30


class ReadingForm(forms.Form):
    """It starts as the file was read. Only what the researcher changes becomes a setting."""

    def __init__(
        self, preview: Preview, number: int, data: QueryDict | None, is_alone: bool
    ) -> None:
        super().__init__(data, prefix=f"file-{number}")
        self.preview = preview
        self.add_columns()
        self.add_format()
        if not is_alone:
            label = _("Leave this file out")
            self.fields[LEAVE_OUT] = forms.BooleanField(label=label, required=False)

    def offer(self, name: str, label: Label, choices: Choices, initial: str) -> None:
        offered = dict(choices)
        offered.setdefault(initial, initial or AUTOMATIC[""])
        self.fields[name] = forms.ChoiceField(
            label=label, choices=list(offered.items()), initial=initial, required=False
        )

    def add_columns(self) -> None:
        """A column is chosen by its number, since a header may have any characters in it."""
        headers = list(enumerate(self.preview.headers, 1))
        choices = {"": "–"} | {str(number): shortened(header) for number, header in headers}
        numbers = {
            role: str(number)
            for number, header in headers
            for role in self.preview.uses.get(header, "").split(", ")
        }
        for role in self.preview.roles:
            self.offer(COLUMN + role, ROLE_NAMES.get(role, role), choices, numbers.get(role, ""))
            self.fields[COLUMN + role].help_text = role  # as messages and the manual call it

    def add_format(self) -> None:
        preview = self.preview
        used = preview.read_with
        if len(preview.sheets) > 1:
            sheets = {sheet: sheet for sheet in preview.sheets}
            self.offer("sheet", _("Sheet"), sheets, used.sheet)
        if used.encoding:
            self.offer("encoding", _("Encoding"), ENCODINGS, used.encoding)
        if used.separator:
            self.offer("separator", _("Separator"), SEPARATORS, used.separator)
            self.offer("quote", _("Quotation marks"), QUOTES, used.quote)
        if used.header:
            rows: dict[str, Label] = {
                str(row): str(row) for row in range(1, HEADER_ROWS_OFFERED + 1)
            }
            rows[NONE] = _("None")
            self.offer("header", _("Row of the header"), rows, used.header)
        if preview.roles:
            self.offer(
                "decimal", _("Decimal mark"), AUTOMATIC | DECIMAL_MARKS, preview.settings.decimal
            )
        has_ids = {"item_id", "user_id", "code"}.intersection(preview.roles)
        if has_ids and {"prediction", "measure"}.isdisjoint(preview.roles):
            self.offer("repeats", _("A row that repeats an id"), REPEATS, preview.settings.repeats)
        if "item_id" in preview.roles:
            label = _("Between the items or categories in one cell")
            self.offer(
                "inner_separator", label, AUTOMATIC | SEPARATORS, preview.settings.inner_separator
            )

    @property
    def column_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(COLUMN)]

    @property
    def format_fields(self) -> list[forms.BoundField]:
        return [field for field in self if not field.name.startswith(COLUMN)]

    @property
    def format_in_brief(self) -> str:
        """Such as "UTF-8 · Comma", to be seen while the fields are folded away."""
        used = self.preview.read_with
        parts = [ENCODINGS.get(used.encoding, used.encoding), SEPARATORS.get(used.separator, "")]
        if used.separator == NONE:
            parts.pop()
        return " · ".join(str(part) for part in [used.sheet, *parts] if part)

    @property
    def changes(self) -> dict[str, str]:
        """By the field's name. A field that was not sent has not changed."""
        if not self.is_valid():
            return {}
        sent = [name for name in self.changed_data if self.add_prefix(name) in self.data]
        return {name: self.cleaned_data[name] for name in sent}

    @property
    def is_left_out(self) -> bool:
        return LEAVE_OUT in self.changes

    def settings(self) -> FileSettings:
        """The earlier ones with the changes."""
        earlier = self.preview.settings
        changes = self.changes
        single = {name: changes[name] for name in SINGLE_SETTINGS if name in changes}
        return earlier.updated(**single, columns=self.chosen_columns())

    def chosen_columns(self) -> dict[str, str]:
        headers = self.preview.headers
        # One that is no longer there, as after a change of sheet, could never be unchosen.
        earlier = self.preview.settings.columns.items()
        columns = {role: header for role, header in earlier if header in ["", *headers]}
        for role in self.preview.roles:
            if (number := self.changes.get(COLUMN + role)) is not None:
                columns[role] = headers[int(number) - 1] if number else ""
        return columns
