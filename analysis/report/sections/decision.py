"""One page for whoever must decide: ship, do not ship, or ask more people."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from analysis.engine.inputs import Decision
from analysis.engine.results import Results
from analysis.report.blocks import Block, Chart, Charts, Grid, Quote, Section, Text
from analysis.report.charts.plots import Intervals
from analysis.report.construct_names import name_of, names_of
from analysis.report.estimates import point_of
from analysis.report.numbers import absent, interval, number, percent, scale_ends
from analysis.report.rows import Difference, Estimate, Row, rows_of
from analysis.report.wording import Verdict
from analysis.stats.decision import BETTER, NO_WORSE, SHIPPABLE, UNDECIDED, WORSE
from blindtaste.core.errors import shortened

BEST_FIRST = [BETTER, NO_WORSE, UNDECIDED, WORSE]
QUOTES_EACH = 2
LONGEST_QUOTE = 200


@dataclass(frozen=True, kw_only=True)
class Candidate(Row):
    algorithm: str
    decision: str
    more_people: float
    prefer: float
    prefer_neither: float
    prefer_baseline: float
    rated_both: int


@dataclass(frozen=True, kw_only=True)
class Gap(Estimate):
    """A candidate minus the baseline."""

    construct: str
    outcome: str
    disputed: bool  # by the two's own comparisons side by side


@dataclass(frozen=True, kw_only=True)
class Comment(Row):
    algorithm: str
    value: str


def section(results: Results) -> Section:
    title = _("Decision")
    decision = results.settings.decision
    if not decision or results.decision.empty:
        return Section("decision", title)
    page = Page(results, decision)
    return Section("decision", title, list(page.blocks()), headline=page.headline())


class Page:
    def __init__(self, results: Results, decision: Decision) -> None:
        self.results = results
        self.decision = decision
        self.candidates = sorted(rows_of(results.decision, Candidate), key=self.standing_of)
        self.best = self.candidates[0]
        self.names = {"candidate": self.best.algorithm, "baseline": decision.baseline}

    def gains(self, candidate: Candidate) -> list[Gap]:
        """The primary construct's first. Each is turned so that above 0 is better."""
        gaps = rows_of(self.results.decision_gaps, Gap, algorithm=candidate.algorithm)
        lower_is_better = self.results.settings.lower_is_better
        return [gap.negated() if lower_is_better(gap.construct) else gap for gap in gaps]

    def is_failing(self, candidate: Candidate) -> bool:
        """Whether it would lose more than the margin somewhere, if its gaps stayed as they are."""
        return any(gain.estimate < -self.decision.margin for gain in self.gains(candidate))

    def standing_of(self, candidate: Candidate) -> tuple[bool, int, bool, float]:
        gain = self.gains(candidate)[0].estimate
        return absent(gain), BEST_FIRST.index(candidate.decision), self.is_failing(candidate), -gain

    def headline(self) -> str:
        if self.best.decision in SHIPPABLE:
            return _("Ship %(candidate)s.") % self.names
        if self.best.decision == WORSE:
            return _("Do not ship. Keep %(baseline)s.") % self.names
        gains = self.gains(self.best)
        if any(gain.disputed for gain in gains):
            return _("Not decided: head to head, the two compare otherwise than over all pairs.")
        if not absent(more_people := self.more_people()):
            text = _("Not decided: about %(count)s more people are needed.")
            return text % {"count": number(float(f"{max(more_people, 1):.2g}"), 0)}
        if untested := [gain.construct for gain in gains if absent(gain.low)]:
            text = _("Not decided: on %(names)s there are too few answers, or they do not vary.")
            return text % {"names": names_of(untested)}
        return _(
            "Not decided: the gap is so near the margin that more people would hardly settle it."
        )

    def more_people(self) -> float:
        """It takes one candidate to ship, but all of them must fail for the baseline to stay."""
        if not self.is_failing(self.best):
            return self.best.more_people
        undecided = [each for each in self.candidates if each.decision == UNDECIDED]
        return float(np.max([each.more_people for each in undecided]))

    def blocks(self) -> Iterator[Block]:
        yield Text(" ".join([self.reason(), *self.on_guardrails()]), "answer")
        if not absent(self.best.prefer):
            yield Text(self.preference(), "answer")
        if Verdict(self.results, self.gains(self.best)[0].construct).disputed:
            caution = _("The head-to-head results do not fit one ranking. Read them too.")
            yield Text(caution, "caution")
        yield Charts([self.chart()])
        if len(self.candidates) > 1:
            yield self.candidate_grid()
        yield from self.quotes()
        text = _(
            "From %(n)s people. “No worse” means losing less than the margin of %(margin)s points. "
            "The intervals allow for the number of candidates, and for any looks."
        )
        yield Text(
            text % {"n": f"{self.results.summary.n:,}", "margin": f"{self.decision.margin:g}"},
            "made",
        )

    def reason(self) -> str:
        gain = self.gains(self.best)[0]
        if absent(gain.estimate):
            return _("%(a)s and %(b)s cannot be compared with these answers.") % {
                "a": self.best.algorithm,
                "b": self.decision.baseline,
            }
        if gain.estimate < 0:
            text = _(
                "On %(construct)s, %(candidate)s is %(points)s points worse than "
                "%(baseline)s, on a scale from %(low)s to %(high)s."
            )
        else:
            text = _(
                "On %(construct)s, %(candidate)s is %(points)s points better than "
                "%(baseline)s, on a scale from %(low)s to %(high)s."
            )
        values = {"construct": name_of(gain.construct), "points": number(abs(gain.estimate))}
        values |= scale_ends(self.results.summary.scales[gain.construct])
        return f"{text % (self.names | values)} {self.certainty(gain)}"

    def certainty(self, gain: Gap) -> str:
        pairs = rows_of(self.results.differences, Difference, construct=gain.construct)
        is_clear = any(pair.clear and {pair.a, pair.b} == {*self.names.values()} for pair in pairs)
        if is_clear and gain.estimate > 0:
            return _("That lead is clear.")
        doubt = "" if is_clear else _("That difference is not clear.")
        words = {
            NO_WORSE: _("A loss of %(margin)s points, the margin, is ruled out."),
            WORSE: _("It clearly loses more than the margin of %(margin)s points."),
            UNDECIDED: _(
                "A loss of %(margin)s points, the margin, is neither shown nor ruled out."
            ),
        }
        on_margin = words[gain.outcome] % {"margin": f"{self.decision.margin:g}"}
        return f"{doubt} {on_margin}".strip()

    def on_guardrails(self) -> Iterator[str]:
        _primary, *guardrails = self.gains(self.best)
        texts = {
            WORSE: _("Guardrails that it breaks: %(names)s."),
            UNDECIDED: _("Guardrails that are still in doubt: %(names)s."),
            NO_WORSE: _("Guardrails that hold: %(names)s."),
        }
        for outcome, text in texts.items():
            if names := [gain.construct for gain in guardrails if gain.outcome == outcome]:
                yield text % {"names": names_of(names)}

    def preference(self) -> str:
        best = self.best
        if best.rated_both:
            text = _(
                "By their ratings, %(prefer)s of people prefer %(candidate)s, %(other)s prefer "
                "%(baseline)s, and %(neither)s rate them alike."
            )
        else:
            text = _(
                "Nobody rated both. Of two people who each got one, the one with %(candidate)s "
                "rates it better %(prefer)s of the time, and the one with %(baseline)s %(other)s; "
                "the rest tie."
            )
        shares = {
            "prefer": best.prefer,
            "other": best.prefer_baseline,
            "neither": best.prefer_neither,
        }
        sentences = [text % (self.names | {name: percent(share) for name, share in shares.items()})]
        if 0 < best.rated_both < self.results.summary.n:
            text = _("That is among the %(count)s who rated both.")
            sentences.append(text % {"count": f"{best.rated_both:,}"})
        if importance := self.results.settings.importance:
            text = _("In these shares, people count by their importance (%(name)s).")
            sentences.append(text % {"name": importance})
        return " ".join(sentences)

    def chart(self) -> Chart:
        gains = self.gains(self.best)
        title = (
            _("Points that %(candidate)s gains on %(baseline)s (dashed: the margin)") % self.names
        )
        points = [point_of(name_of(gain.construct), gain) for gain in gains]
        threshold = -self.decision.margin
        plot = Intervals(title=title, points=points, span=[threshold, 0], threshold=threshold)
        rows = [
            [name_of(gain.construct), number(gain.estimate), interval(gain.low, gain.high)]
            for gain in gains
        ]
        return Chart(
            "decision-1", plot, Grid(title, [_("Construct"), _("Gain"), _("Interval")], rows)
        )

    def candidate_grid(self) -> Grid:
        words = {
            BETTER: _("Better"),
            NO_WORSE: _("No worse"),
            WORSE: _("Worse"),
            UNDECIDED: _("Not decided"),
        }
        rows = []
        for candidate in self.candidates:
            primary, *guardrails = self.gains(candidate)
            at_issue = [gain.construct for gain in guardrails if gain.outcome != NO_WORSE]
            word = words[candidate.decision]
            if at_issue:
                word += f" ({names_of(at_issue)})"
            shares = f"{percent(candidate.prefer)} : {percent(candidate.prefer_baseline)}"
            # A share of people and a chance between two people would read as one kind.
            if absent(candidate.prefer) or bool(candidate.rated_both) != bool(self.best.rated_both):
                shares = "–"
            rows.append([candidate.algorithm, word, number(primary.estimate), shares])
        caption = (
            _("Each candidate against %(baseline)s, with any guardrails that do not hold")
            % self.names
        )
        gain = f"{_('Gain')} ({name_of(self.results.summary.constructs[0])})"
        return Grid(caption, [_("Candidate"), _("Decision"), gain, _("Preferred")], rows, labels=2)

    def quotes(self) -> list[Block]:
        comments = rows_of(self.results.comments, Comment)
        quotes: list[Block] = []
        for about in [self.best.algorithm, self.decision.baseline, ""]:
            own = [comment.value for comment in comments if comment.algorithm == about]
            quotes += [Quote(shortened(text, LONGEST_QUOTE), about) for text in own[:QUOTES_EACH]]
        return [Text(_("A few comments, drawn at random"), "subhead"), *quotes] if quotes else []
