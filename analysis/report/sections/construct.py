"""One construct: its verdict, the cautions that go with it, and its charts and tables."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.engine import balance
from analysis.engine.results import Results
from analysis.engine.scores import HIGH_DESIGN_EFFECT
from analysis.report.blocks import Block, Chart, Charts, Section, Text
from analysis.report.charts import intervals
from analysis.report.construct_names import name_of
from analysis.report.estimates import (
    MOST_PAIRS_SHOWN,
    difference_grid,
    points_of,
    rests_on_few,
    score_grid,
)
from analysis.report.numbers import p_value
from analysis.report.rows import Difference, Score, rows_of
from analysis.report.variants import turned_by, variant_labels
from analysis.report.wording import Verdict

MOST_SENTENCES = 6
AROUND_ZERO = (0,)  # as the span of a chart


def section(results: Results, construct: str, place: int) -> Section:
    """`place` counts from 1, which is the primary construct's."""
    verdict = Verdict(results, construct)
    scores = rows_of(results.scores, Score, construct=construct)
    has_many = len(verdict.pairs) > MOST_PAIRS_SHOWN
    drawn = pairs_to_tell(verdict) if has_many else verdict.pairs
    told = drawn[:MOST_SENTENCES] if has_many else pairs_to_tell(verdict)
    charts = [
        score_chart(results, construct, scores, f"scores-{place}"),
        difference_chart(results, construct, drawn, f"differences-{place}"),
    ]
    blocks: list[Block] = [Text(verdict.headline(), "headline")]
    blocks += [Text(verdict.sentence(pair), "pair") for pair in told]
    blocks += [Text(caution, "caution") for caution in cautions(results, verdict, scores)]
    blocks += [Charts(charts), difference_grid(_("Differences"), verdict.pairs, folded=has_many)]
    if verdict.head_to_head:
        caption = _("Head to head: each pair's own comparisons")
        blocks.append(difference_grid(caption, verdict.head_to_head, folded=not verdict.disputed))

    badges = []
    if place == 1:
        badges.append(_("Primary"))
    if verdict.standing.lower_is_better:
        badges.append(_("Lower is better"))
    return Section(f"construct-{place}", name_of(construct), blocks, badge=" · ".join(badges))


def pairs_to_tell(verdict: Verdict) -> list[Difference]:
    """All of a few; of many, those of the best algorithm. The clear ones come first."""
    pairs = verdict.pairs
    if len(pairs) > MOST_SENTENCES:
        scores = verdict.standing.values
        if not scores:
            return []
        lowest_first = sorted(scores, key=lambda algorithm: scores[algorithm])
        leader = lowest_first[0] if verdict.standing.lower_is_better else lowest_first[-1]
        pairs = [pair for pair in pairs if leader in (pair.a, pair.b)]
    return sorted(pairs, key=lambda pair: not pair.clear)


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
    thinly_rated = [score.algorithm for score in scores if rests_on_few(score)]
    if thinly_rated:
        text = _("† The effective n is below 30 for %(names)s, so read these figures with care.")
        yield text % {"names": ", ".join(thinly_rated)}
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
        span: tuple[float, ...] = AROUND_ZERO
    else:
        text = _("%(name)s: scores with 95%% intervals")
        span = results.summary.scales[construct]
    svg = intervals.draw(text % {"name": name_of(construct)}, points_of(scores), span)
    return Chart(name, svg, score_grid(_("Scores"), results, construct))


def difference_chart(results: Results, construct: str, pairs: list[Difference], name: str) -> Chart:
    if results.settings.watched_alpha:
        text = _("%(name)s: differences, allowing for looks (filled: clear)")
    else:
        text = _("%(name)s: differences (filled: clear)")
    points = [
        intervals.Point(pair.label, pair.estimate, *pair.deciding_limits, filled=pair.clear)
        for pair in pairs
    ]
    return Chart(name, intervals.draw(text % {"name": name_of(construct)}, points, AROUND_ZERO))
