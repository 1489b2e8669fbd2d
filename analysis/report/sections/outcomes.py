"""The outcomes of a production A/B test, and whether its users were split as planned."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report import balance
from analysis.report.blocks import Block, Chart, Charts, Grid, Section, Text
from analysis.report.estimates import estimate_chart
from analysis.report.numbers import digits_for, number, p_value, percent
from analysis.report.rows import Difference, Outcome, Row, rows_of

SPLIT_ALARM = 0.001  # the check is run on every test, so the usual 5% would cry wolf


@dataclass(frozen=True, kw_only=True)
class Arm(Row):
    algorithm: str
    users: int
    share: float
    planned: float
    p: float  # of the test of the whole split, so the same in every row


def section(results: Results) -> Section:
    title = _("A/B test outcomes")
    arms = rows_of(results.split, Arm)
    if not arms:
        return Section("outcomes", title)
    split_p = arms[0].p
    blocks: list[Block] = [split_check(split_p)]
    blocks += [Text(str(note), "caution") for note in results.outcome_notes]

    by_measure: dict[str, list[Outcome]] = {}
    for outcome in rows_of(results.outcomes, Outcome):
        by_measure.setdefault(outcome.measure, []).append(outcome)
    if by_measure:
        charts = [
            chart(results, measure, outcomes, f"outcome-{index}")
            for index, (measure, outcomes) in enumerate(by_measure.items(), 1)
        ]
        blocks += [Charts(charts), spread_grid(by_measure)]
    blocks += balance.by_arm(rows_of(results.outcome_balance, balance.Balance))
    blocks.append(split_grid(arms))
    return Section("outcomes", title, blocks, unfolded=split_p < SPLIT_ALARM)


def split_check(p: float) -> Text:
    if p < SPLIT_ALARM:
        text = _(
            "The split of users does not match the plan (p: %(p)s). Something other than "
            "chance sorted them, so do not trust these comparisons until you know what."
        )
        return Text(text % {"p": p_value(p)}, "caution")
    text = _("The split of users is in line with the plan (p: %(p)s).")
    return Text(text % {"p": p_value(p)})


def chart(results: Results, measure: str, outcomes: list[Outcome], name: str) -> Chart:
    differences = rows_of(results.outcome_differences, Difference, measure=measure)
    pairs = [pair.higher_first() for pair in differences]
    sizes = [number(outcome.n, 0) for outcome in outcomes]
    return estimate_chart(name, measure, outcomes, pairs, size_header="n", sizes=sizes)


def spread_grid(by_measure: dict[str, list[Outcome]]) -> Grid:
    rows = []
    for measure, outcomes in by_measure.items():
        digits = digits_for(outcome.estimate for outcome in outcomes)
        for outcome in outcomes:
            figures = [outcome.estimate, outcome.sd, outcome.p10, outcome.median, outcome.p90]
            cells = [number(figure, digits) for figure in figures]
            rows.append([measure, outcome.algorithm, *cells])
    headers = [_("Measure"), _("Algorithm"), _("Mean"), _("SD"), "10%", _("Median"), "90%"]
    return Grid(_("Spread between users"), headers, rows, labels=2)


def split_grid(arms: list[Arm]) -> Grid:
    headers = [_("Algorithm"), "n", _("Share"), _("Planned")]
    rows = [
        [arm.algorithm, number(arm.users, 0), percent(arm.share, 1), percent(arm.planned, 1)]
        for arm in arms
    ]
    return Grid(_("Split of users"), headers, rows, folded=True)
