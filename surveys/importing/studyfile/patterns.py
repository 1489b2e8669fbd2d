"""How the patterns are spelt that make an item's addresses from its columns."""

from surveys.design.addresses import PARTS, check_pattern
from surveys.importing.studyfile.nodes import Node


def read_patterns(node: Node) -> dict[str, str]:
    patterns = {}
    for part, entry in node.mapping(PARTS).items():
        patterns[part] = entry.text()
        with entry.blamed():
            check_pattern(part, patterns[part])
    return patterns
