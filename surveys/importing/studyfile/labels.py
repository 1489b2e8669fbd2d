"""How `labels` is spelt: a text under each name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from blindtaste.core.texts import Text
from surveys.design import labels
from surveys.design.labels.names import REPLACEABLE
from surveys.importing.studyfile.nodes import Node


@dataclass(frozen=True)
class Labels:
    read_text: Callable[[Node], Text]
    write_text: Callable[[Text], object]

    def read(self, node: Node) -> dict[str, Text]:
        texts = {name: self.read_one(name, one) for name, one in node.mapping(REPLACEABLE).items()}
        return {name: text for name, text in texts.items() if text}

    def read_one(self, name: str, node: Node) -> Text:
        text = self.read_text(node)
        with node.blamed():
            return {language: labels.checked(name, label) for language, label in text.items()}

    def write(self, texts: Mapping[str, Text]) -> dict[str, object]:
        return {name: self.write_text(texts[name]) for name in REPLACEABLE if name in texts}
