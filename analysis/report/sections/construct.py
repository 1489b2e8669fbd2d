"""One construct: its verdict, one chart and the cautions that go with it. The rest is folded."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.engine import balance
from analysis.engine.results import Results
from analysis.engine.scores import HIGH_DESIGN_EFFECT
from analysis.report.apa import f_text
from analysis.report.blocks import Block, Chart, Charts, Fold, Section, Text
from analysis.report.charts.plots import Intervals, Point
from analysis.report.construct_names import name_of
from analysis.report.estimates import (
    MOST_PAIRS_SHOWN,
    difference_grid,
    points_of,
    rests_on_few,
    score_grid,
)
from analysis.report.factor_effects import FactorEffects
from analysis.report.numbers import absent, number, p_value
from analysis.report.rows import Difference, Score, TermTest, rows_of
from analysis.report.variants import turned_by, variant_labels
from analysis.report.wording import MOST_SENTENCES, Verdict
from blindtaste.core.errors import some

AROUND_ZERO = [0.0]  # as the span of a chart


def section(results: Results, construct: str, place: int) -> Section:
    """`place` counts from 1, which is the primary construct's."""
    verdict = Verdict(results, construct)
    effects = FactorEffects(results, construct)
    scores = rows_of(results.scores, Score, construct=construct)
    by_condition = [
        Charts([score_chart(results, construct, scores, f"scores-{place}")]),
        *omnibus(results, verdict),
    ]
    notes = [Text(caution, "caution") for caution in cautions(results, verdict, scores)]
    pairs = list(pair_blocks(results, verdict, place))
    blocks: list[Block]
    if effects.lead:
        blocks = [effects.charts(place), effects.test_grid(_("Effects")), *notes]
        blocks.append(Fold(_("Marginal means"), effects.detail_grids()))
        blocks.append(Fold(_("Each condition, and the pairs"), [*by_condition, *pairs]))
    elif results.summary.one_arm:
        blocks = [*by_condition, *notes]
    else:
        blocks = [*by_condition, *notes, Fold(_("Differences"), pairs)]

    badges = []
    if place == 1:
        badges.append(_("Primary"))
    if verdict.standing.lower_is_better:
        badges.append(_("Lower is better"))
    badge = " · ".join(badges)
    return Section(
        f"construct-{place}", name_of(construct), blocks, badge, headline=headline(verdict, effects)
    )


def headline(verdict: Verdict, effects: FactorEffects) -> str:
    """With factors, their effects say more than which pairs of conditions differ."""
    of_effects = list(effects.sentences()) if effects.lead else []
    if not of_effects:
        return f"{verdict.headline()} {verdict.size()}".strip()
    if verdict.standing.winner:
        of_effects.append(verdict.headline())
    return " ".join(of_effects)


def omnibus(results: Results, verdict: Verdict) -> Iterator[Block]:
    """Of two, it is the pair's own test."""
    for test in rows_of(results.omnibus, TermTest, construct=verdict.construct):
        if absent(test.p) and sum(not absent(pair.p) for pair in verdict.pairs) > 1:
            yield Text(_("Too few people rated each of these for a test of all at once."), "made")
        elif test.df1 > 1:
            yield Text(_("Test of any difference: %(test)s") % {"test": f_text(test)}, "made")


def pair_blocks(results: Results, verdict: Verdict, place: int) -> Iterator[Block]:
    has_many = len(verdict.pairs) > MOST_PAIRS_SHOWN
    told = verdict.pairs_to_tell()
    drawn = told if has_many else verdict.pairs
    for pair in told[:MOST_SENTENCES] if has_many else told:
        yield Text(verdict.sentence(pair), "pair")
    if len(drawn) > 1:
        yield Charts([difference_chart(results, verdict.construct, drawn, f"differences-{place}")])
    yield difference_grid(_("Differences"), verdict.pairs, folded=has_many)
    if verdict.head_to_head:
        yield difference_grid(_("Head to head: each pair's own comparisons"), verdict.head_to_head)


def cautions(results: Results, verdict: Verdict, scores: list[Score]) -> Iterator[str]:
    if verdict.misfit:
        text = _(
            "The head-to-head results do not add up to one ranking (p %(p)s), so the strengths "
            "simplify them. Read the head-to-head table too."
        )
        yield text % {"p": p_value(verdict.misfit.p)}
    for note in results.notes:
        if note.text == balance.HARDLY_REPRESENTED:
            yield str(note)
    unasked = [score.algorithm for score in scores if not score.n]
    if unasked and results.summary.has_factors:
        yield _("There are no answers for: %(names)s.") % {"names": ", ".join(unasked)}
        yield _("A factor's effect is tested only where every combination of levels has answers.")
    thinly_rated = [score.algorithm for score in scores if rests_on_few(score)]
    if thinly_rated:
        text = _("† Fewer than 30 people rated %(names)s, so read these figures with care.")
        if results.settings.weighted:
            text = _(
                "† The effective n is below 30 for %(names)s, so read these figures with care."
            )
        yield text % {"names": some(thinly_rated, MOST_SENTENCES)}
    design_effect = results.summary.design_effect
    if design_effect and design_effect > HIGH_DESIGN_EFFECT:
        yield _("The design effect is above 3: a few people carry much of the weight.")
    turning = turned_by(results, verdict.construct)
    if turning:
        labels = variant_labels()
        text = _("A verdict here changes under another analysis: %(variants)s.")
        yield text % {"variants": ", ".join(labels[variant] for variant in turning)}


def score_chart(results: Results, construct: str, scores: list[Score], name: str) -> Chart:
    if results.summary.side_by_side:
        text = _("%(name)s: strengths with 95%% intervals")
        span = AROUND_ZERO
    else:
        text = _("%(name)s: scores with 95%% intervals")
        span = list(results.summary.scales[construct])
    plot = Intervals(title=text % {"name": name_of(construct)}, points=points_of(scores), span=span)
    return Chart(name, plot, score_grid(_("Scores"), results, construct))


def difference_chart(results: Results, construct: str, pairs: list[Difference], name: str) -> Chart:
    if results.settings.watched_alpha:
        text = _("%(name)s: differences, allowing for looks (filled: clear)")
    else:
        text = _("%(name)s: differences (filled: clear)")
    title = text % {"name": name_of(construct)}
    return Chart(name, Intervals(title=title, points=list(map(gap_point, pairs)), span=AROUND_ZERO))


def gap_point(pair: Difference) -> Point:
    low, high = pair.deciding_limits
    text = number(pair.estimate)
    return Point(
        label=pair.label, estimate=pair.estimate, low=low, high=high, text=text, filled=pair.clear
    )
