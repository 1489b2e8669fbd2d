"""YAML as plain text with line numbers: `No` stays a word, `007` stays an id, and every error says
where it is.
"""

import difflib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

import yaml
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, shortened, some

MAX_BYTES = 2**20
MAX_ENTRIES = 1000
MAX_ALIASES = 100
MAX_DEPTH = 20


class Located(Refusal):
    """A refusal that already names its file and line."""


def check_limits(file: str, text: str) -> None:
    """Aliases are never expanded, but each is read again, so their number bounds the work."""
    aliases = depth = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        aliases += isinstance(event, yaml.AliasEvent)
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(
            event, yaml.CollectionEndEvent
        )
        if aliases > MAX_ALIASES:
            raise Located(_("%(file)s has more than 100 YAML aliases.") % {"file": file})
        if depth > MAX_DEPTH:
            raise Located(_("%(file)s is nested more than 20 levels deep.") % {"file": file})


@dataclass(frozen=True)
class Node:
    file: str
    key: str
    node: yaml.Node

    @classmethod
    def parse(cls, file: str, text: str) -> Self:
        try:
            check_limits(file, text)
            root = yaml.compose(text, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            cause = f"{error.problem}. " + _(
                "Put quotes around text that has a question mark, a comma or a colon."
            )
            raise Located(
                _("%(file)s, line %(line)s: %(cause)s")
                % {"file": file, "line": line, "cause": cause}
            ) from None
        except (yaml.YAMLError, ValueError, OverflowError):
            raise Located(_("%(file)s is not YAML.") % {"file": file}) from None
        if root is None:
            raise Located(_("%(file)s is empty.") % {"file": file})
        return cls(file, "", root)

    def refusal(self, cause: object) -> Located:
        cause = f"{self.key}: {cause}" if self.key else cause
        line = self.node.start_mark.line + 1
        return Located(
            _("%(file)s, line %(line)s: %(cause)s")
            % {"file": self.file, "line": line, "cause": cause}
        )

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except Located:
            raise
        except Refusal as refusal:
            raise self.refusal(refusal) from None
        except ValidationError as error:
            raise self.refusal(" ".join(error.messages)) from None

    @property
    def is_text(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    @property
    def is_empty(self) -> bool:
        return (
            isinstance(self.node, yaml.ScalarNode)
            and self.node.style is None
            and self.node.value in {"", "~", "null"}
        )

    def text(self) -> str:
        if not self.is_text:
            raise self.refusal(
                _(
                    "expected a single value. Put quotes around text that has a colon or starts "
                    "with a bracket."
                )
            )
        if any(letter == "\0" or "\ud800" <= letter <= "\udfff" for letter in self.node.value):
            raise self.refusal(_("this is not readable text."))
        return self.node.value.strip()

    def flag(self) -> bool:
        word = self.text().lower()
        if word not in {"true", "yes", "on", "1", "false", "no", "off", "0"}:
            raise self.refusal(
                _("expected true or false, not “%(value)s”.") % {"value": shortened(word)}
            )
        return word in {"true", "yes", "on", "1"}

    def check_length(self) -> None:
        if len(self.node.value) > MAX_ENTRIES:
            raise self.refusal(_("more than 1,000 entries."))

    def entries(self) -> list[Self]:
        """A single value stands for a list of one."""
        if not isinstance(self.node, yaml.SequenceNode):
            return [self]
        self.check_length()
        return [type(self)(self.file, self.key, node) for node in self.node.value]

    def texts(self) -> list[str]:
        return [entry.text() for entry in self.entries()]

    def mapping(
        self, allowed: Collection[str] | None = None, required: Collection[str] = ()
    ) -> dict[str, Self]:
        if not self.is_mapping:
            raise self.refusal(_("expected lines of the form key: value."))
        self.check_length()
        found: dict[str, Self] = {}
        for key_node, value in self.node.value:
            place = type(self)(self.file, self.key, key_node)
            key = place.text()
            if key in found:
                raise place.refusal(_("“%(key)s” is given twice.") % {"key": shortened(key)})
            if allowed is not None and key not in allowed:
                likely = difflib.get_close_matches(key[:100], allowed, 1) or sorted(allowed)
                raise place.refusal(
                    _("unknown key “%(key)s”. Did you mean: %(keys)s?")
                    % {"key": shortened(key), "keys": some(likely, 50)}
                )
            found[key] = type(self)(self.file, f"{self.key}.{key}" if self.key else key, value)
        found = {key: node for key, node in found.items() if not node.is_empty}
        for key in required:
            if key not in found:
                raise self.refusal(_("“%(key)s” is missing.") % {"key": key})
        return found
