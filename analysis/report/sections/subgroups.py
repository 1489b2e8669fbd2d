"""Whether the algorithms differ in the same way for different kinds of people."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Block, Grid, Lazily, Section, Text
from analysis.report.construct_names import name_of
from analysis.report.estimates import effective_n
from analysis.report.numbers import number, p_value, with_interval
from analysis.report.rows import Row, Score, distinct, rows_of


@dataclass(frozen=True, kw_only=True)
class Interaction(Row):
    """The F test that the differences between algorithms are the same in every group."""

    construct: str
    attribute: str
    f: float
    df1: float
    df2: float
    p: float
    p_holm: float
    clear: bool


@dataclass(frozen=True, kw_only=True)
class GroupScore(Score):
    construct: str
    group: str


def section(results: Results) -> Section:
    parts = Lazily(blocks(results))
    return Section("subgroups", _("Subgroups"), parts, unfolded=results.summary.one_arm)


def blocks(results: Results) -> Iterator[Block]:
    tests = rows_of(results.subgroup_tests, Interaction)
    if not tests:
        return
    explanation = _(
        "Subgroups are exploratory. Holm's correction covers the attributes within one construct."
    )
    yield Text(explanation)
    yield interaction_grid(tests, results)
    for attribute in distinct(test.attribute for test in tests):
        scores = rows_of(results.subgroup_scores, GroupScore, attribute=attribute)
        if scores:  # anonymising removes the scores of small groups
            yield group_grid(attribute, scores, results)


def interaction_grid(tests: list[Interaction], results: Results) -> Grid:
    caption = _("Does the difference between algorithms differ by group?")
    if results.summary.one_arm:
        caption = _("Does the score differ by group?")
    headers = [_("Construct"), _("Attribute"), "F", "df", "p", _("Holm p")]
    rows = [
        [
            name_of(test.construct),
            test.attribute,
            number(test.f),
            f"{number(test.df1, 0)}, {number(test.df2, 0)}",
            p_value(test.p),
            p_value(test.p_holm),
        ]
        for test in tests
    ]
    return Grid(caption, headers, rows, labels=2, strong=[test.clear for test in tests])


def group_grid(attribute: str, scores: list[GroupScore], results: Results) -> Grid:
    rows: dict[tuple[str, str], list[str]] = {}
    for score in scores:
        key = (name_of(score.construct), score.group)
        cells = rows.setdefault(key, list(key))
        cells.append(f"{with_interval(score)} ({effective_n(score)})")
    text = _("Scores by %(attribute)s, with n in brackets")
    if results.settings.weighted:
        text = _("Scores by %(attribute)s, with the effective n in brackets")
    caption = text % {"attribute": attribute}
    headers = [_("Construct"), _("Group"), *results.summary.algorithms]
    return Grid(caption, headers, list(rows.values()), labels=2, folded=not results.summary.one_arm)
