"""Answers, offline measures, behaviour and A/B outcomes together, and where they disagree."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from analysis.engine import measures
from analysis.engine.results import Results
from analysis.metrics.observed import SHARE_OF_CHOICES
from analysis.report import overview, standings
from analysis.report.blocks import Block, Charts, Section, Text
from analysis.report.measure_names import OFFLINE
from analysis.report.rows import distinct
from analysis.report.standings import ACCURACY, Standing

MOST_DISAGREEMENTS = 4
# Each of these is the name of an offline measure and of a construct in the bank.
NAMESAKES = ["novelty", "diversity", "serendipity"]


@dataclass(frozen=True)
class Sources:
    """Each source's standings, by construct or measure."""

    asked: dict[str, Standing]
    lists_seen: dict[str, Standing]
    all_lists: dict[str, Standing]
    behaviour: dict[str, Standing]
    outcomes: dict[str, Standing]

    @property
    def offline(self) -> dict[str, Standing]:
        """Of the lists seen where there is a choice, since those are what people rated."""
        return self.all_lists | self.lists_seen


def section(results: Results) -> Section:
    parts = list(blocks(results))
    disagrees = any(isinstance(part, Text) and part.style == "caution" for part in parts)
    if radar := overview.charts(results):
        parts.append(Charts(radar))
    return Section("scorecard", _("Scorecard"), parts, unfolded=disagrees)


def blocks(results: Results) -> Iterator[Block]:
    lists_seen = standings.of_measures(results, measures.OFFLINE)
    outcomes = standings.of_outcomes(results)
    if not (lists_seen or outcomes):
        return
    algorithms = results.summary.algorithms
    all_lists = standings.of_whole_files(results)
    of_files = [*all_lists.values(), *outcomes.values()]
    in_files = sorted({name for standing in of_files for name in standing.values})
    # Files know only algorithms, so they share no table with conditions that cross those.
    apart = results.summary.has_factors and set(in_files).isdisjoint(algorithms)
    sources = Sources(
        asked=standings.of_constructs(results),
        lists_seen=lists_seen,
        all_lists={} if apart else all_lists,
        behaviour=standings.of_measures(results, measures.CHOICE_SHARE)
        | standings.of_measures(results, measures.BEHAVIOUR),
        outcomes={} if apart else outcomes,
    )

    yield from disagreements(sources, results.summary.outcome)
    yield from standings.grid_of(standings.marks_note(), main_rows(sources), algorithms)
    undirected = [name for name, outcome in outcomes.items() if not outcome.better]
    if undirected:
        text = _(
            "Not marked or compared with the answers until you say which way is better: %(names)s."
        )
        yield Text(text % {"names": ", ".join(undirected)}, "caution")
    yield from standings.trade_offs(sources.offline, algorithms)
    caption = _("All offline measures")
    yield from standings.grid_of(caption, offline_rows(sources), algorithms, folded=True)
    if apart:
        yield from standings.grid_of(_("From the files, by algorithm"), of_files, in_files)
    explanation = _(
        "“The lists seen” are those that participants rated, with the answers' weights. "
        "“All lists” are those in the imported files, unweighted."
    )
    yield Text(explanation, "made")
    for note in results.offline_notes:
        yield Text(str(note), "made")


def from_source(source: str, rows: Iterable[Standing]) -> list[Standing]:
    return [replace(standing, label=f"{source} · {standing.label}") for standing in rows]


def main_rows(sources: Sources) -> list[Standing]:
    return [
        *from_source(_("Asked"), sources.asked.values()),
        *from_source(_("Offline"), standings.headline_measures(sources.offline)),
        *from_source(_("Behaviour"), sources.behaviour.values()),
        *from_source(_("A/B test"), sources.outcomes.values()),
    ]


def offline_rows(sources: Sources) -> Iterator[Standing]:
    for measure in OFFLINE:
        for source in (sources.lists_seen, sources.all_lists):
            if measure in source:
                yield source[measure]


def stand_ins(sources: Sources, overall: str | None) -> Iterator[tuple[Standing, Standing]]:
    """Each measure, with the construct that it is usually taken to stand for.

    `overall` is the construct that sums up the others, if there are others.
    """
    asked = sources.asked
    if not asked:
        return
    overall = overall or next(iter(asked))
    pairings = [(ACCURACY, overall), (ACCURACY, "accuracy")]
    pairings += [(name, name) for name in NAMESAKES]
    for measure, construct in pairings:
        if measure in sources.lists_seen and construct in asked:
            yield sources.lists_seen[measure], asked[construct]
    for outcome in sources.outcomes.values():
        yield outcome, asked[overall]
    for measure, behaviour in sources.behaviour.items():
        if measure.endswith(": picks") or measure == SHARE_OF_CHOICES.key:
            yield behaviour, asked[overall]


def disagreement(measure: Standing, construct: Standing) -> str | None:
    """About the pair that people rate furthest apart, of those that the measure turns round.

    Both rankings must be clear: two noisy rankings differ all the time.
    """
    turned = [(liked, other) for liked, other in construct.wins if (other, liked) in measure.wins]
    if not turned:
        return None

    def rated_gap(pair: tuple[str, str]) -> float:
        liked, other = pair
        return abs(construct.values[liked] - construct.values[other])

    liked, other = max(turned, key=rated_gap)
    text = _(
        "%(measure)s is better for %(other)s than for %(liked)s, but people rate "
        "%(liked)s better on %(construct)s."
    )
    return text % {
        "measure": measure.label,
        "other": other,
        "liked": liked,
        "construct": construct.label,
    }


def disagreements(sources: Sources, overall: str | None) -> list[Text]:
    compared = [disagreement(*pairing) for pairing in stand_ins(sources, overall)]
    sentences = distinct(sentence for sentence in compared if sentence)
    if not sentences:
        text = _(
            "No measure clearly ranks two algorithms the other way round from what people said."
        )
        return [Text(text)]
    return [Text(sentence, "caution") for sentence in sentences[:MOST_DISAGREEMENTS]]
