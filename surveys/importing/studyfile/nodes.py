"""YAML as plain text with line numbers.

So `No` stays a word, `007` stays an id, and every error says where it is.
"""

import difflib
import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self

import yaml
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, shortened, some

MAX_BYTES = 2**20
MAX_ENTRIES = 1000
MAX_ALIASES = 100
MAX_DEPTH = 20

MOST_VALUES_NAMED = 30
MOST_KEYS_NAMED = 3
LONGEST_KEY_COMPARED = 100
CLOSE = 0.75  # difflib's ratio; beside a key this near, those further off are not named

TRUE_WORDS = {"true", "yes", "on", "1"}
FALSE_WORDS = {"false", "no", "off", "0"}
EMPTY_WORDS = {"", "~", "null"}
# YAML can spell a null character or half of a surrogate pair, but a database cannot store them.
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
# A value of these keys starts with #, which makes it a comment unless it has quotes.
KEYS_WITH_HASH = {"colour"}
HASH_AND_WORD = re.compile(r"[ \t]+(#\S+)")


class Located(Refusal):
    """A refusal that already names its file and line."""


def at_line(file: str, line: int, cause: object) -> Located:
    text = _("%(file)s, line %(line)s: %(cause)s")
    return Located(text % {"file": file, "line": line, "cause": cause})


def unknown_key(key: str, allowed: Collection[str], elsewhere: Mapping[str, str]) -> str:
    spellings = {**elsewhere, **{name: name for name in allowed}}
    compared = key[:LONGEST_KEY_COMPARED].lower()
    nearest = difflib.get_close_matches(compared, spellings, MOST_KEYS_NAMED, cutoff=CLOSE)
    if not nearest:
        nearest = difflib.get_close_matches(compared, spellings, MOST_KEYS_NAMED, cutoff=0)
    suggestions = some(spellings[name] for name in nearest)
    cause = _("unknown key “%(key)s”. Did you mean: %(keys)s?")
    return cause % {"key": shortened(key), "keys": suggestions}


def check_limits(file: str, text: str) -> None:
    """Aliases are never expanded, but each is read again, so their number bounds the work."""
    aliases = 0
    depth = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        if isinstance(event, yaml.AliasEvent):
            aliases += 1
        elif isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if aliases > MAX_ALIASES:
            raise Located(_("%(file)s has more than 100 YAML aliases.") % {"file": file})
        if depth > MAX_DEPTH:
            raise Located(_("%(file)s is nested more than 20 levels deep.") % {"file": file})


@dataclass(frozen=True)
class Node:
    """A place in a file. Its methods read what is there as one type, or refuse it."""

    file: str  # empty for what was typed into a form
    key: str  # the path to it, such as sample.size
    node: yaml.Node

    @classmethod
    def parse(cls, file: str, text: str) -> Self:
        try:
            check_limits(file, text)
            root = yaml.compose(text, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            advice = _("Put quotes around text that has a question mark, a comma or a colon.")
            if re.match(r" *\t", [*text.splitlines(), ""][line - 1]):
                raise at_line(
                    file, line, _("YAML cannot be indented with tabs: use spaces.")
                ) from None
            raise at_line(file, line, f"{error.problem}. {advice}") from None
        except (yaml.YAMLError, ValueError, OverflowError):
            raise Located(_("%(file)s is not YAML.") % {"file": file}) from None
        if root is None:
            raise Located(_("%(file)s is empty.") % {"file": file})
        return cls(file, "", root)

    @classmethod
    def of_lines(cls, file: str, lines: Sequence[str]) -> Self:
        """A list with an entry per line. The lines are not YAML, so they need no quotes."""

        def mark(line: int) -> yaml.Mark:
            return yaml.Mark(file, index=0, line=line, column=0, buffer=None, pointer=0)

        entries = [yaml.ScalarNode("", text, mark(line)) for line, text in enumerate(lines)]
        return cls(file, "", yaml.SequenceNode("", entries, mark(0)))

    @classmethod
    def of_typed(cls, value: object) -> Self:
        """What a form's boxes hold, so that it is checked as it would be in a file."""
        return cls.parse("", yaml.safe_dump(value, sort_keys=False))

    def refusal(self, cause: object) -> Located:
        if self.key:
            cause = f"{self.key}: {cause}"
        if not self.file:
            return Located(str(cause))
        return at_line(self.file, self.node.start_mark.line + 1, cause)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Gives this place to any refusal inside that has none yet."""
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
        if not isinstance(self.node, yaml.ScalarNode):
            return False
        is_unquoted = self.node.style is None
        return is_unquoted and self.node.value in EMPTY_WORDS

    def text(self) -> str:
        return self.exact_text().strip()

    def exact_text(self) -> str:
        """With any spaces that it has inside its quotes."""
        if not self.is_text:
            cause = _(
                "expected a single value. Put quotes around text that has a colon or starts "
                "with a bracket."
            )
            raise self.refusal(cause)
        if UNSTORABLE.search(self.node.value):
            raise self.refusal(_("this is not readable text."))
        return self.node.value

    def flag(self) -> bool:
        word = self.text().lower()
        if word not in TRUE_WORDS | FALSE_WORDS:
            cause = _("expected true or false, not “%(value)s”.")
            raise self.refusal(cause % {"value": shortened(word)})
        return word in TRUE_WORDS

    def number(self) -> float:
        try:
            number = float(self.text())
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise self.refusal(_("expected a number."))
        return number

    def one_of(self, allowed: Collection[str]) -> str:
        word = self.text()
        if word not in allowed:
            cause = _("“%(value)s” is not one of: %(allowed)s.")
            names = some(allowed, MOST_VALUES_NAMED)
            raise self.refusal(cause % {"value": shortened(word), "allowed": names})
        return word

    def entries(self) -> list[Self]:
        """A single value stands for a list of one."""
        if not isinstance(self.node, yaml.SequenceNode):
            return [self]
        self.check_length()
        return [replace(self, node=entry) for entry in self.node.value]

    def texts(self) -> list[str]:
        return [entry.text() for entry in self.entries()]

    def mapping(
        self,
        allowed: Collection[str] | None = None,
        required: Collection[str] = (),
        keep_empty: bool = False,
        elsewhere: Mapping[str, str] = {},
    ) -> dict[str, Self]:
        """A key with an empty value counts as not given, unless `keep_empty`.

        `elsewhere` says how to write the keys that belong in another place, to suggest them.
        """
        if not self.is_mapping:
            raise self.refusal(_("expected lines of the form key: value."))
        self.check_length()
        children: dict[str, Self] = {}
        for key_node, value_node in self.node.value:
            key_itself = replace(self, node=key_node)
            key = key_itself.as_key(taken=children)
            if allowed is not None and key not in allowed:
                raise key_itself.refusal(unknown_key(key, allowed, elsewhere))
            path = f"{self.key}.{key}" if self.key else key
            children[key] = replace(self, key=path, node=value_node)
            if key in KEYS_WITH_HASH:
                children[key].check_not_a_comment()
        filled = {key: child for key, child in children.items() if not child.is_empty}
        for key in required:
            if key not in filled:
                raise self.refusal(_("“%(key)s” is missing.") % {"key": key})
        return children if keep_empty else filled

    def as_key(self, taken: Collection[str]) -> str:
        key = self.text()
        if key in taken:
            raise self.refusal(_("“%(key)s” is given twice.") % {"key": shortened(key)})
        return key

    def check_not_a_comment(self) -> None:
        end = self.node.end_mark
        comment = HASH_AND_WORD.match(end.buffer or "", end.pointer or 0)
        if self.is_empty and comment:
            cause = _(
                "YAML reads %(value)s as a comment. Put quotes around it, or leave out the #."
            )
            raise self.refusal(cause % {"value": shortened(comment[1])})

    def check_length(self) -> None:
        if len(self.node.value) > MAX_ENTRIES:
            raise self.refusal(_("more than 1,000 entries."))


Nodes = dict[str, Node]  # by key
