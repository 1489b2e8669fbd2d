"""A construct's verdict in words: its headline, and a sentence for each pair."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report import standings
from analysis.report.estimates import worth_showing
from analysis.report.numbers import absent, number, p_value, scale_ends
from analysis.report.rows import Difference, Row, Score, rows_of
from analysis.stats.comparisons import ALPHA, winner
from blindtaste.core.errors import some

MOST_CONDITIONS_NAMED = 3  # in a headline, where all their levels make names long
MOST_SENTENCES = 6
SIZES_FROM = [0.2, 0.5, 0.8]  # Cohen's small, medium and large d


@dataclass(frozen=True, kw_only=True)
class RankingFit(Row):
    p: float  # of the test that the head-to-head results add up to one ranking


class Verdict:
    """What can be said of one construct. Every pair here has the higher algorithm first."""

    def __init__(self, results: Results, construct: str, among: Sequence[str] = ()) -> None:
        """`among` narrows it to one group of conditions."""
        self.results = results
        self.construct = construct
        self.algorithms = among or results.summary.algorithms
        self.standing = standings.of_construct(results, construct).among(self.algorithms)
        pairs = worth_showing(
            rows_of(results.differences, Difference, construct=construct), results
        )
        self.pairs = [pair.higher_first() for pair in pairs if pair.a in self.algorithms]

        # Only a side-by-side study of more than two algorithms has these.
        direct = rows_of(results.head_to_head, Difference, construct=construct)
        self.head_to_head = [pair.higher_first() for pair in direct]
        fits = rows_of(results.ranking_fit, RankingFit, construct=construct)
        self.misfit = next((fit for fit in fits if fit.p < ALPHA), None)

    @property
    def disputed(self) -> bool:
        """Whether the head-to-head results speak against the strengths."""
        return self.misfit is not None or any(map(is_contradicted, self.pairs))

    def subject(self, algorithm: str) -> str:
        """One list for everyone says something about that list, not about its algorithm."""
        facts = self.results.settings.study
        is_fixed = facts.same_lists or algorithm in facts.fixed_lists
        if is_fixed and not self.results.summary.has_factors:
            return _("the list from %(algorithm)s") % {"algorithm": algorithm}
        return algorithm

    def says_nothing_yet(self, pair: Difference) -> bool:
        """With few people, the interval that allows for looks is wider than the scale."""
        if pair.clear or not pair.watched:
            return False
        low, high = pair.deciding_limits
        lowest, highest = self.results.summary.scales[self.construct]
        return absent(low) or high - low > highest - lowest

    def headline(self) -> str:
        if self.results.summary.one_arm:
            return capitalised(self.score_alone())
        compared = [pair for pair in self.pairs if not absent(pair.p)]
        if not compared:
            return _("No verdict: there are too few answers, or they do not vary.")
        if best := self.standing.winner:
            return capitalised(self.with_winner(best))
        if self.disputed:
            return _("No single winner: the head-to-head results do not fit one ranking.")
        if len(groups := self.groups()) > 1:
            return " ".join(map(self.headline_among, groups))
        if leaders := self.partial_winners():
            return self.with_partial_winners(leaders)
        if wins := self.standing.wins:
            return capitalised(self.without_winner(wins))
        return self.no_difference(compared)

    def score_alone(self) -> str:
        (score,) = rows_of(self.results.scores, Score, construct=self.construct)
        if absent(score.estimate):
            return _("There are no answers yet.")
        text = _(
            "%(name)s scores %(points)s on a scale from %(low)s to %(high)s (95%% interval "
            "%(interval)s)."
        )
        if absent(score.low):
            text = _("%(name)s scores %(points)s on a scale from %(low)s to %(high)s.")
        return text % {
            "name": self.subject(score.algorithm),
            "points": number(score.estimate),
            **scale_ends(self.results.summary.scales[self.construct]),
            "interval": _("%(low)s to %(high)s")
            % {"low": number(score.low), "high": number(score.high)},
        }

    def size(self) -> str:
        """Of the winner's lead on the next, or else of the widest clear gap, if any."""
        clear = [pair for pair in self.pairs if pair.clear]
        if best := self.standing.winner:
            own = [pair for pair in clear if best in (pair.a, pair.b)]
            pair = min(own, key=lambda pair: pair.estimate)
            text = _(
                "It leads %(other)s by %(points)s points on a scale from %(low)s to "
                "%(high)s, %(size)s."
            )
        elif clear:
            pair = max(clear, key=lambda pair: pair.estimate)
            text = _(
                "The widest clear difference is %(points)s points on a scale from %(low)s "
                "to %(high)s, %(size)s."
            )
        else:
            return ""
        sizes = [_("a very small gap"), _("a small gap"), _("a medium gap"), _("a large gap")]
        return text % {
            "other": self.subject(pair.b if pair.a == best else pair.a),
            "points": number(pair.estimate),
            **scale_ends(self.results.summary.scales[self.construct]),
            "size": sizes[bisect(SIZES_FROM, pair.d)],
        }

    def pairs_to_tell(self) -> list[Difference]:
        """All of a few; of many, those of the best algorithm. The clear ones come first."""
        pairs = self.pairs
        if len(pairs) > MOST_SENTENCES:
            scores = self.standing.values
            if not scores:
                return []
            lowest_first = sorted(scores, key=lambda algorithm: scores[algorithm])
            leader = lowest_first[0] if self.standing.lower_is_better else lowest_first[-1]
            pairs = [pair for pair in pairs if leader in (pair.a, pair.b)]
        return sorted(pairs, key=lambda pair: not pair.clear)

    def groups(self) -> list[list[str]]:
        """Side by side, conditions that went to different people have no gap between them."""
        rivals: dict[str, set[str]] = defaultdict(set)
        for pair in self.pairs:
            rivals[pair.a] |= {pair.a, pair.b}
            rivals[pair.b] |= {pair.a, pair.b}
        return sorted(map(sorted, set(map(frozenset, rivals.values()))))

    def headline_among(self, group: list[str]) -> str:
        headline = Verdict(self.results, self.construct, group).headline()
        return f"{some(group, MOST_CONDITIONS_NAMED)}: {headline}"

    def partial_winners(self) -> list[str]:
        """Those that beat all with which they can be compared, where that is not all there are."""
        leaders = []
        for name in self.standing.values:
            own = [vars(pair) for pair in self.pairs if name in (pair.a, pair.b)]
            if winner(own, self.standing.lower_is_better) == name:
                leaders.append(name)
        return leaders

    def with_partial_winners(self, leaders: list[str]) -> str:
        if self.standing.lower_is_better:
            text = _("Lowest, which is best, of those that they can be compared with: %(names)s.")
        else:
            text = _("Highest of those that they can be compared with: %(names)s.")
        return text % {"names": ", ".join(map(self.subject, leaders))}

    def with_winner(self, best: str) -> str:
        if self.standing.lower_is_better:
            text = _("%(name)s scores lowest, which is best.")
        else:
            text = _("%(name)s scores highest.")
        return text % {"name": self.subject(best)}

    def without_winner(self, wins: list[tuple[str, str]]) -> str:
        """The most that can be said: who is last, or else who beats the most."""
        losses = Counter(worse for _better, worse in wins)
        worst, most_losses = losses.most_common(1)[0]
        if most_losses == len(self.algorithms) - 1:
            if self.standing.lower_is_better:
                text = _("%(name)s scores highest, which is worst; there is no single winner.")
            else:
                text = _("%(name)s scores lowest; there is no single winner.")
            return text % {"name": self.subject(worst)}

        victories = Counter(better for better, _worse in wins)
        best, _most_victories = victories.most_common(1)[0]
        beaten = [self.subject(worse) for better, worse in wins if better == best]
        if self.standing.lower_is_better:
            text = _(
                "%(name)s scores below %(others)s, which is better; there is no single winner."
            )
        else:
            text = _("%(name)s scores above %(others)s; there is no single winner.")
        return text % {"name": self.subject(best), "others": self.listed(beaten)}

    def listed(self, names: list[str]) -> str:
        if self.results.summary.has_factors and len(names) > MOST_CONDITIONS_NAMED:
            return _("%(count)s other conditions") % {"count": len(names)}
        return ", ".join(names)

    def no_difference(self, compared: list[Difference]) -> str:
        if any(map(self.says_nothing_yet, compared)):
            return _("No clear difference. Allowing for the looks, there are too few people yet.")
        limits = [pair.deciding_limits for pair in compared]
        widest_gap = max(high for _low, high in limits)
        text = _(
            "No clear difference. Gaps of up to %(points)s points are still compatible with the "
            "data."
        )
        return text % {"points": number(widest_gap)}

    def direct_comparison(self, pair: Difference) -> Difference | None:
        for direct in self.head_to_head:
            if {direct.a, direct.b} == {pair.a, pair.b}:
                return direct
        return None

    def sentence(self, pair: Difference) -> str:
        low, high = pair.deciding_limits
        direct = self.direct_comparison(pair)
        values = {
            "a": self.subject(pair.a),
            "b": self.subject(pair.b),
            "estimate": number(pair.estimate),
            "low": number(low),
            "high": number(high),
            "d": number(pair.d),
            "p": p_value(pair.p_holm),
        }
        if direct:
            values["direct"] = number(direct.estimate)

        if absent(pair.p):
            text = _("%(a)s and %(b)s cannot be compared with these answers.")
        elif direct and is_contradicted(pair):
            text = _(
                "No verdict between %(a)s and %(b)s: %(a)s is %(estimate)s points higher over all "
                "comparisons, but %(direct)s points lower head to head."
            )
        elif direct and direct.clear and not pair.clear and self.misfit:
            values["a"] = self.subject(direct.a)
            values["b"] = self.subject(direct.b)
            text = _(
                "%(a)s scores %(direct)s points above %(b)s head to head, but not clearly over all "
                "comparisons."
            )
        elif self.says_nothing_yet(pair):
            text = _(
                "No clear difference between %(a)s and %(b)s: allowing for the looks, there are "
                "too few people yet."
            )
        elif pair.watched:
            text = watched_pair_text(pair)
        else:
            text = ordinary_pair_text(pair)
        return capitalised(text % values)


def capitalised(sentence: str) -> str:
    """An algorithm's name keeps its case, even at the start."""
    if sentence.startswith("the list from "):
        return sentence[0].upper() + sentence[1:]
    return sentence


def is_contradicted(pair: Difference) -> bool:
    """Whether only its head-to-head result keeps the pair from being clear."""
    low, _high = pair.deciding_limits
    would_be_clear = low > 0 if pair.watched else pair.p_holm < ALPHA
    return would_be_clear and not pair.clear


def watched_pair_text(pair: Difference) -> str:
    if pair.clear:
        return _(
            "%(a)s scores %(estimate)s points above %(b)s (%(low)s to %(high)s, allowing for the "
            "looks; d = %(d)s)."
        )
    return _(
        "No clear difference between %(a)s and %(b)s: allowing for the looks, the data are "
        "compatible with anything from %(low)s to %(high)s points."
    )


def ordinary_pair_text(pair: Difference) -> str:
    if pair.clear:
        return _(
            "%(a)s scores %(estimate)s points above %(b)s (95%% interval %(low)s to %(high)s; "
            "Holm p %(p)s; d = %(d)s)."
        )
    if pair.low > 0:
        return _(
            "No clear difference between %(a)s and %(b)s: the 95%% interval, %(low)s to %(high)s "
            "points, is above 0, but not after the correction for comparing several pairs (Holm p "
            "%(p)s)."
        )
    return _(
        "No clear difference between %(a)s and %(b)s: the data are compatible with anything from "
        "%(low)s to %(high)s points."
    )
