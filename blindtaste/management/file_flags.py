"""The flags that say how a command's files are read."""

import shlex
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from blindtaste.core.errors import Refusal
from blindtaste.core.file_settings import (
    SINGLE_SETTINGS,
    FileSettings,
    SettingNeeded,
    checked_setting,
)
from blindtaste.core.tables.sources import Source

# For each setting: the form of its value, and its help.
FLAGS = {
    "column": ("ROLE=HEADER", "such as item_id=movie_name; a number for the header; none: rank="),
    "sheet": ("NAME", "of a workbook"),
    "encoding": ("NAME", "such as gb18030 or windows-1250"),
    "separator": ("NAME", "comma, semicolon, tab, bar, space, colon, colons or none"),
    "quote": ("NAME", "double, single or none"),
    "header": ("ROW", "its number, or none"),
    "decimal": ("MARK", "point or comma, for a number that could be read in two ways"),
    "inner_separator": ("NAME", "between the items or categories in one cell"),
    "repeats": ("first", "keep the first of two rows for one item or person, and not refuse"),
}


def flag_of(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def add_file_flags(parser: ArgumentParser, main_files: str) -> None:
    group = parser.add_argument_group(
        "how to read a file",
        f"These are for {main_files}. For any one file, put its name and a colon before the value.",
    )
    for setting, (form, help_text) in FLAGS.items():
        group.add_argument(
            flag_of(setting), action="append", default=[], metavar=form, help=help_text
        )


class FileFlags:
    """Opens a command's files, each with the flags that are meant for it."""

    def __init__(self, options: Mapping[str, Any], paths: Iterable[Path]) -> None:
        """`paths` are all the files that a flag could name."""
        self.options = options
        self.names = {name for path in paths for name in names_of(path)}
        self.main_names: set[str] = set()

    def source(self, path: Path, is_main: bool = False) -> Source:
        if is_main:
            self.main_names.add(path.name)
        single = {}
        for setting in SINGLE_SETTINGS:
            for value in self.values(setting, path, is_main):
                single[setting] = checked_flag(setting, value)
        columns = dict(map(role_and_header, self.values("column", path, is_main)))
        return Source.from_path(path, FileSettings(**single, columns=columns))

    def values(self, setting: str, path: Path, is_main: bool) -> Iterator[str]:
        for text in self.options[setting]:
            name, colon, value = text.partition(":")
            names_a_file = bool(colon) and name in self.names
            if names_a_file and name in names_of(path):
                yield value
            elif is_main and not names_a_file:
                yield text

    @contextmanager
    def suggested(self) -> Iterator[None]:
        """Adds to a refusal the flag that may help."""
        try:
            yield
        except SettingNeeded as refusal:
            is_only_main = self.main_names == {refusal.file}
            flags = as_flags(refusal.example, "" if is_only_main else f"{refusal.file}:")
            raise Refusal(
                f"{refusal}\nTo say how to read it, add a flag such as: {flags}"
            ) from None


def names_of(path: Path) -> set[str]:
    return {path.name, path.stem}


def checked_flag(setting: str, value: str) -> str:
    try:
        return checked_setting(setting, value)
    except Refusal as refusal:
        raise Refusal(f"{flag_of(setting)}: {refusal}") from None


def role_and_header(text: str) -> tuple[str, str]:
    role, equals, header = text.partition("=")
    if not equals:
        raise Refusal(f"--column takes ROLE=HEADER, such as item_id=movie_name, not “{text}”.")
    return role.strip(), header.strip()


def as_flags(settings: FileSettings, prefix: str) -> str:
    values = [(setting, getattr(settings, setting)) for setting in SINGLE_SETTINGS]
    values += [("column", f"{role}={header}") for role, header in settings.columns.items()]
    return " ".join(
        f"{flag_of(name)} {shlex.quote(prefix + text)}" for name, text in values if text
    )
