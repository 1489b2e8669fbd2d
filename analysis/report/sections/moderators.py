"""Whether the gaps between conditions depend on a construct that is about the person."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.persons import END
from analysis.engine.results import Results
from analysis.report.apa import f_text
from analysis.report.blocks import Block, Chart, Charts, Grid, Section, Text
from analysis.report.charts.plots import Lines, Point
from analysis.report.construct_names import arm_header, name_of, names_of
from analysis.report.estimates import point_of
from analysis.report.factor_effects import term_label, test_cells
from analysis.report.numbers import absent, number, with_interval
from analysis.report.rows import Estimate, TermTest, distinct, rows_of

MOST_CHARTS = 4


@dataclass(frozen=True, kw_only=True)
class Moderation(TermTest):
    moderator: str
    place: str

    @property
    def label(self) -> str:
        return f"{term_label(self.term)} × {name_of(self.moderator)}"


@dataclass(frozen=True, kw_only=True)
class ScoreAt(Estimate):
    value: float  # of the moderator
    algorithm: str


def section(results: Results) -> Section:
    return Section("moderators", _("Does it depend on the person?"), list(blocks(results)))


def blocks(results: Results) -> Iterator[Block]:
    tests = [test for test in rows_of(results.moderation, Moderation) if not absent(test.p)]
    if not tests:
        return
    explanation = _(
        "Each test asks whether the gaps change with a construct that is about the person. They "
        "are exploratory, and not corrected for their number."
    )
    yield Text(explanation)
    if asked_last := distinct(test.moderator for test in tests if test.place == END):
        text = _("Asked only at the end, so the lists may have changed it: %(names)s.")
        yield Text(text % {"names": names_of(asked_last)}, "caution")
    rows = [[name_of(test.construct), test.label, *test_cells(test)] for test in tests]
    headers = [_("Construct"), _("Effect"), "F", "df", "p"]
    yield Grid(_("Moderators"), headers, rows, labels=2, strong=[test.clear for test in tests])

    primary = results.summary.constructs[0]
    drawn = dict.fromkeys(
        (test.construct, test.moderator)
        for test in tests
        if test.clear or test.construct == primary
    )
    yield Charts(
        [
            chart(results, *pair, f"moderator-{index}")
            for index, pair in enumerate(list(drawn)[:MOST_CHARTS], 1)
        ]
    )


def for_the_paper(results: Results) -> Iterator[str]:
    text = _("In an exploratory test, %(construct)s showed the interaction %(term)s, %(test)s.")
    for test in rows_of(results.moderation, Moderation):
        if test.clear:
            names = {"construct": name_of(test.construct), "term": test.label}
            yield text % (names | {"test": f_text(test)})


def chart(results: Results, construct: str, moderator: str, name: str) -> Chart:
    scores = rows_of(results.moderated_scores, ScoreAt, construct=construct, moderator=moderator)
    lowest = min(score.value for score in scores)
    series: dict[str, list[Point]] = {}
    rows: dict[str, list[str]] = {}
    labels = []
    for score in scores:
        text = _("Low (%(value)s)") if score.value == lowest else _("High (%(value)s)")
        labels.append(text % {"value": number(score.value, 1)})
        series.setdefault(score.algorithm, []).append(point_of(labels[-1], score))
        rows.setdefault(score.algorithm, [score.algorithm]).append(with_interval(score))
    text = _("%(name)s, at one SD below and above the mean of %(moderator)s")
    title = text % {"name": name_of(construct), "moderator": name_of(moderator)}
    table = Grid(title, [arm_header(results), *distinct(labels)], list(rows.values()))
    return Chart(name, Lines(title=title, x_label=name_of(moderator), series=series), table)
