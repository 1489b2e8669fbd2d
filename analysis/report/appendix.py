"""The questions as a paper's appendix lists them."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report import latex
from analysis.report.construct_names import name_of, place_name
from analysis.report.numbers import scale_ends
from analysis.report.rows import Question, rows_of
from blindtaste.core.texts import markdown_escaped


@dataclass(frozen=True)
class Scale:
    heading: str
    items: list[str]


def scales_of(results: Results) -> list[Scale]:
    items: dict[str, list[str]] = {}
    for table in [results.questions, results.person_questions]:
        for question in rows_of(table, Question):
            items.setdefault(heading_of(question), []).append(
                f"{question.title} [{question.question}]"
            )
    return [Scale(heading, own) for heading, own in items.items()]


def heading_of(question: Question) -> str:
    name = name_of(question.construct)
    if question.place:
        name += f", {place_name(question.place)}"
    ends = list(scale_ends((question.min, question.max)).values())
    if question.labels:
        labels = question.labels.split("|")
        ends = [f"{ends[0]} = {labels[0]}", f"{ends[1]} = {labels[-1]}"]
    return _("%(name)s (from %(low)s to %(high)s)") % {
        "name": name,
        "low": ends[0],
        "high": ends[1],
    }


def as_markdown(scales: list[Scale]) -> str:
    parts = []
    for scale in scales:
        parts.append(f"**{markdown_escaped(scale.heading)}**")
        parts.append(
            "\n".join(f"{n}. {markdown_escaped(item)}" for n, item in enumerate(scale.items, 1))
        )
    return "\n\n".join(parts)


def as_latex(scales: list[Scale]) -> str:
    lines = []
    for scale in scales:
        lines += [rf"\paragraph{{{latex.escaped(scale.heading)}}}", r"\begin{enumerate}"]
        lines += [rf"\item {latex.escaped(item)}" for item in scale.items]
        lines.append(r"\end{enumerate}")
    words = "".join(scale.heading + "".join(scale.items) for scale in scales)
    return latex.with_needs("\n".join(lines), words)
