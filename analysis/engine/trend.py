"""The scores of a series' studies over time, each with its change since the last. No Django."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from analysis.engine import influence, persons
from analysis.engine.measures import NO_ALGORITHM
from analysis.engine.results import Results
from analysis.stats.change import change_between
from analysis.stats.figures import Figure
from analysis.stats.scoring import COMPOSITE

COLUMNS = [
    *["study", "construct", "algorithm", "estimate", "se", "low", "high"],
    *["change", "change_se", "change_low", "change_high", "n", "since", "break"],
]
SCORE_CELLS = ["construct", "algorithm", "n", "estimate", "se", "df", "low", "high"]
# What a score's meaning rests on, of each of its questions. The code and the order are free.
MEANING = ["text", "reversed", "min", "max", "labels"]


@dataclass
class Snapshot:
    """One study of the series."""

    study: str
    results: Results
    influence: pd.DataFrame  # see `influence.table_of`
    # Each arm's label now, by its label in the results, which may be from before an unblinding.
    labels: Mapping[str, str] = field(default_factory=dict)

    def scores(self) -> pd.DataFrame:
        """Of the lists' constructs, and then of those about the person."""
        results = self.results
        parts = [
            results.scores,
            of_persons(results.person_constructs.assign(algorithm=NO_ALGORITHM)),
        ]
        if not results.summary.one_arm:
            by_arm = of_persons(results.person_arm_scores)
            parts.append(by_arm[by_arm["algorithm"].isin(results.summary.algorithms)])
        return pd.concat([part[SCORE_CELLS] for part in parts if len(part)] or [no_scores()])

    def meaning_of(self, construct: str) -> Hashable:
        """Two scores can be compared only where this is the same."""
        results = self.results
        composite = results.settings.composite
        if construct == COMPOSITE and composite:
            return frozenset((self.meaning_of(name), weight) for name, weight in composite.items())
        asked = results.questions[results.questions["construct"] == construct]
        if asked.empty:
            about_person = results.person_questions
            columns = map(persons.score_column, about_person["construct"], about_person["place"])
            return wording_of(about_person[[column == construct for column in columns]])
        # A strength is relative to the others that were compared.
        rivals = results.summary.algorithms if results.summary.side_by_side else []
        return wording_of(asked), frozenset(self.labels.get(name, name) for name in rivals)


def no_scores() -> pd.DataFrame:
    return pd.DataFrame(columns=SCORE_CELLS)


def of_persons(table: pd.DataFrame) -> pd.DataFrame:
    """Under names such as `openness_end`. A change within one session is not followed."""
    if table.empty:
        return no_scores()
    scores = table[table["place"] != persons.CHANGE]
    return scores.assign(
        construct=list(map(persons.score_column, scores["construct"], scores["place"]))
    )


def wording_of(questions: pd.DataFrame) -> Hashable:
    """Spacing and capitals are no rewording."""
    rows = questions[MEANING].astype("str").fillna("").to_numpy().tolist()
    return tuple(sorted(tuple(" ".join(cell.casefold().split()) for cell in row) for row in rows))


@dataclass(frozen=True)
class Reading:
    """One score in one study."""

    snapshot: Snapshot
    construct: str
    algorithm: str  # as in the snapshot's results
    n: float
    figure: Figure

    @property
    def label(self) -> str:
        return self.snapshot.labels.get(self.algorithm, self.algorithm)

    def correlation_with(self, other: "Reading") -> float:
        """It comes from the people who are in both."""
        return float((self.influence() * other.influence()).sum())

    def influence(self) -> pd.Series:
        return self.snapshot.influence[influence.column_of(self.construct, self.algorithm)]


def readings_of(snapshot: Snapshot) -> Iterator[Reading]:
    for score in snapshot.scores().itertuples():
        figure = Figure(score.estimate, score.se, score.df, score.low, score.high)
        yield Reading(snapshot, score.construct, score.algorithm, score.n, figure)


def table_of(snapshots: Sequence[Snapshot]) -> pd.DataFrame:
    """They are in the order of time. The last time is the latest study that has that score."""
    latest: dict[tuple[str, str], Reading] = {}
    rows = []
    for snapshot in snapshots:
        for reading in readings_of(snapshot):
            key = (reading.construct, reading.label)
            has_score = not np.isnan(reading.figure.estimate)
            rows.append(row_of(reading, latest.get(key) if has_score else None))
            if has_score:
                latest[key] = reading
    return pd.DataFrame(rows, columns=COLUMNS).astype({"n": "Int64", "break": int})


def row_of(reading: Reading, last: Reading | None) -> list[object]:
    """Across a break there is no change to give."""
    change = Figure(np.nan)
    is_break = False
    if last:
        construct = reading.construct
        is_break = reading.snapshot.meaning_of(construct) != last.snapshot.meaning_of(construct)
    if last and not is_break:
        change = change_between(last.figure, reading.figure, reading.correlation_with(last))
    score = reading.figure
    return [
        *[reading.snapshot.study, reading.construct, reading.label],
        *[score.estimate, score.se, score.low, score.high],
        *[change.estimate, change.se, change.low, change.high],
        *[reading.n, last.snapshot.study if last else "", is_break],
    ]
