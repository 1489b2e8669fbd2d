"""Tables in Markdown, to paste into a paper or a ticket."""

import re
from collections.abc import Sequence

SPECIAL = re.compile(r"([\\|*_`<\[])")
LEFT_ALIGNED = " --- "
RIGHT_ALIGNED = " ---: "


def escaped(cell: object) -> str:
    on_one_line = " ".join(str(cell).split())
    return SPECIAL.sub(r"\\\1", on_one_line)


def line(cells: Sequence[object]) -> str:
    return "| " + " | ".join(map(escaped, cells)) + " |"


def table(
    caption: str, headers: Sequence[str], rows: Sequence[Sequence[object]], labels: int
) -> str:
    """The first `labels` columns hold words, and the others figures."""
    columns = range(len(headers))
    alignments = [LEFT_ALIGNED if column < labels else RIGHT_ALIGNED for column in columns]
    rule = "|" + "|".join(alignments) + "|"
    return "\n".join([f"**{escaped(caption)}**", "", line(headers), rule, *map(line, rows)])
