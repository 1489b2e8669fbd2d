"""How the answers to each graded question are spread over its scale."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Chart, Charts, Grid, Section, Text
from analysis.report.charts.plots import Diverging
from analysis.report.construct_names import arm_header
from analysis.report.estimates import MOST_PAIRS_SHOWN
from analysis.report.numbers import percent
from analysis.report.rows import Question, Row, rows_of


@dataclass(frozen=True, kw_only=True)
class AnswerShare(Row):
    algorithm: str
    against: str  # the other algorithm, side by side; otherwise empty
    value: int
    share: float

    @property
    def bar(self) -> str:
        return f"{self.algorithm} | {self.against}" if self.against else self.algorithm


def section(results: Results) -> Section:
    title = _("Answers to each question")
    charts = []
    for index, question in enumerate(rows_of(results.questions, Question), 1):
        answers = rows_of(results.distributions, AnswerShare, question=question.question)
        bars = {answer.bar for answer in answers}
        if 0 < len(bars) <= MOST_PAIRS_SHOWN:  # a slider has none
            charts.append(chart(question, answers, f"answers-{index}", arm_header(results)))
    if not charts:
        return Section("answers", title)
    explanation = _("Shares of the answers as given, before any reversing.")
    if results.settings.weighted:
        explanation = _("Weighted shares of the answers as given, before any reversing.")
    return Section("answers", title, [Text(explanation), Charts(charts)])


def scale_labels(question: Question, answers: list[AnswerShare]) -> list[str]:
    if question.labels:
        return question.labels.split("|")
    values = sorted({answer.value for answer in answers})
    return [str(value) for value in values]


def chart(question: Question, answers: list[AnswerShare], name: str, arm: str) -> Chart:
    bars: dict[str, list[float]] = {}
    for answer in answers:
        bars.setdefault(answer.bar, []).append(answer.share)
    labels = scale_labels(question, answers)
    bar_header = "A | B" if answers[0].against else arm
    rows = [[bar, *map(percent, shares)] for bar, shares in bars.items()]
    table = Grid(question.question, [bar_header, *labels], rows)
    return Chart(name, Diverging(title=question.title, answers=labels, bars=bars), table)
