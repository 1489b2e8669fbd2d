"""How the patterns are spelt that make an item's addresses from its columns."""

from surveys.importing.studyfile.nodes import Node

PARTS = ["image", "audio", "video", "link"]


def read_patterns(node: Node) -> dict[str, str]:
    return {part: entry.text() for part, entry in node.mapping(PARTS).items()}
