"""How a study file names a table: by its path, or by that and how to read it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import yaml
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.file_settings import (
    SINGLE_SETTINGS,
    FileSettings,
    SettingNeeded,
    checked_setting,
)
from surveys.importing.studyfile.nodes import Node

FILE = "file"
ONE_LINE = 10_000


class FileEntry(NamedTuple):
    path: str
    settings: FileSettings

    def written(self) -> str | dict[str, object]:
        stated = self.settings.stated()
        return {FILE: self.path, **stated} if stated else self.path


def read_entry(node: Node) -> FileEntry:
    if not node.is_mapping:
        return FileEntry(node.text(), FileSettings())
    nodes = node.mapping([FILE, *FileSettings.model_fields], required=[FILE])
    single = {}
    for name in SINGLE_SETTINGS:
        if name in nodes:
            with nodes[name].blamed():
                single[name] = checked_setting(name, nodes[name].exact_text())
    roles = nodes["columns"].mapping(keep_empty=True) if "columns" in nodes else {}
    columns = {role: "" if header.is_empty else header.text() for role, header in roles.items()}
    return FileEntry(nodes[FILE].text(), FileSettings(**single, columns=columns))


@contextmanager
def entries_suggested() -> Iterator[None]:
    """Adds to a refusal the entry that may help."""
    try:
        yield
    except SettingNeeded as refusal:
        entry = FileEntry(refusal.file, refusal.example).written()
        example = yaml.safe_dump(
            entry, default_flow_style=True, allow_unicode=True, sort_keys=False, width=ONE_LINE
        )
        advice = _("To say how to read it, name it in the study file like this: %(entry)s")
        raise Refusal(f"{refusal}\n" + advice % {"entry": example.strip()}) from None
