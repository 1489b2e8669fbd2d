"""Tables in Markdown, to paste into a paper or a ticket."""

from collections.abc import Sequence

from blindtaste.core.texts import markdown_escaped

LEFT_ALIGNED = " --- "
RIGHT_ALIGNED = " ---: "


def line(cells: Sequence[object]) -> str:
    return "| " + " | ".join(map(markdown_escaped, cells)) + " |"


def table(
    caption: str, headers: Sequence[str], rows: Sequence[Sequence[object]], labels: int
) -> str:
    """The first `labels` columns hold words, and the others figures."""
    columns = range(len(headers))
    alignments = [LEFT_ALIGNED if column < labels else RIGHT_ALIGNED for column in columns]
    rule = "|" + "|".join(alignments) + "|"
    return "\n".join(
        [f"**{markdown_escaped(caption)}**", "", line(headers), rule, *map(line, rows)]
    )
