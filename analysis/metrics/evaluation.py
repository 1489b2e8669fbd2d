"""Every measure that the given files allow, per list and per algorithm."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from analysis.metrics import exposure
from analysis.metrics.accuracy import Holdout
from analysis.metrics.coding import Coded, Data, Lists
from analysis.metrics.content import Categories, History
from analysis.stats.scoring import person_means
from analysis.stats.shapes import shaped
from analysis.stats.weighting import weigh
from blindtaste.core import progress
from blindtaste.core.errors import some
from blindtaste.core.i18n.translation import Message, gettext_noop

COLUMNS = ["algorithm", "measure", "value", "n", "low", "high"]
OVERLAP = "overlap:"


@dataclass
class ListMetrics:
    values: pd.DataFrame  # COLUMNS; only a mean over people has an interval
    curves: pd.DataFrame  # algorithm, k, precision, recall, false_positive_rate
    notes: list[Message]  # what was left out, and why


class Evaluator:
    def __init__(self, data: Data) -> None:
        self.data, self.coded = data, Coded(data)
        self.holdout = (
            None
            if data.holdout is None or data.holdout.empty
            else Holdout(self.coded, data.holdout)
        )
        self.history = (
            None
            if data.history is None or data.history.empty
            else History(self.coded, data.history)
        )
        described = data.catalogue is not None and data.catalogue["categories"].map(len).any()
        self.categories = Categories(self.coded, data.catalogue) if described else None

    def per_list(self, lists: Lists) -> dict[str, np.ndarray]:
        found: dict[str, np.ndarray] = {}
        for source in filter(None, [self.holdout, self.categories, self.history]):
            found |= source.measures(lists)
        if self.history and self.categories:
            distances = self.history.distances(lists, self.categories)
            found["unexpectedness"] = lists.mean(distances)
            if self.holdout:
                judged = self.holdout.relevant_per_user[lists.users] > 0
                found["serendipity"] = np.where(
                    judged, lists.mean(distances * self.holdout.hits(lists)), np.nan
                )
        return found

    def averaged(self, lists: Lists) -> list[tuple[str, float, int, float, float]]:
        if not (measures := self.per_list(lists)):
            return []
        people, person = np.unique(lists.users, return_inverse=True)
        weights, rows = weigh(pd.DataFrame(index=people), {}), []
        for name, values in measures.items():
            scored = shaped(weights, person_means(person, 0 * person, values, (len(people), 1)))
            mean = scored.one(0)
            rows.append((name, mean.estimate, scored.fit.n[0], mean.low, mean.high))
        return rows

    def pooled(self, name: str, lists: Lists) -> dict[str, tuple[float, int]]:
        found, predictions = dict[str, tuple[float, int]](), self.data.predictions
        if (
            self.holdout
            and self.holdout.graded
            and predictions is not None
            and (predictions["algorithm"] == name).any()
        ):
            found |= self.holdout.prediction_errors(predictions[predictions["algorithm"] == name])
        if self.history or self.data.catalogue is not None:
            found |= exposure.spread(self.coded, lists)
        if self.history or self.holdout:
            found |= exposure.reach(self.coded, lists, self.history)
        return found

    @cached_property
    def known_codes(self) -> dict[tuple[str, str], np.ndarray]:
        """For each file, a flag on every user and item that it has."""
        found = {}
        for file, source in {"holdout": self.holdout, "history": self.history}.items():
            if isinstance(source, Holdout | History):
                found[file, "user_id"] = (
                    np.bincount(source.users, minlength=len(self.coded.users)) > 0
                )
                found[file, "item_id"] = (
                    np.bincount(source.items, minlength=len(self.coded.items)) > 0
                )
        return found

    def doubts(self, lists: dict[str, Lists]) -> Iterator[Message]:
        """Signs that a figure is low for a reason other than the algorithm."""
        for name, own in lists.items():
            if (
                longest := int(own.filled.sum(axis=1).max())
            ) < self.data.options.k and self.holdout:
                text = gettext_noop(
                    "No list of %(name)s has more than %(length)s items, and precision still "
                    "divides by %(k)s."
                )
                yield Message(text, {"name": name, "length": longest, "k": self.data.options.k})
            listed = {"user_id": own.users, "item_id": own.items[own.filled]}
            for (file, column), known in self.known_codes.items():
                if not known[listed[column]].any():
                    ids = (self.coded.users if column == "user_id" else self.coded.items).ids
                    text = gettext_noop(
                        "%(name)s and the %(file)s have no %(column)s in common: “%(ours)s” "
                        "against “%(theirs)s”. Are the ids written alike?"
                    )
                    yield Message(
                        text,
                        {
                            "name": name,
                            "file": file,
                            "column": column,
                            "ours": ids[listed[column][0]],
                            "theirs": ids[known.argmax()],
                        },
                    )
        if self.holdout and not self.holdout.relevant.any():
            text = gettext_noop(
                "No rating in the holdout reaches %(rating)s, the lowest that counts as relevant."
            )
            yield Message(text, {"rating": f"{self.data.options.relevant:g}"})

    def notes(self, lists: dict[str, Lists]) -> list[Message]:
        lacking = [
            (
                not self.holdout,
                gettext_noop("Accuracy and serendipity are left out: they need a holdout."),
            ),
            (
                self.holdout and not self.holdout.graded,
                gettext_noop(
                    "R-score, NDPM and prediction errors are left out: the holdout has no ratings."
                ),
            ),
            (
                self.holdout and self.data.predictions is None,
                gettext_noop("RMSE, MAE and AUC are left out: they need predicted ratings."),
            ),
            (
                not self.history,
                gettext_noop(
                    "Novelty, unexpectedness and cold-start coverage are left out: they need a "
                    "history."
                ),
            ),
            (
                not self.categories,
                gettext_noop(
                    "Diversity and unexpectedness are left out: they need a catalogue with "
                    "categories."
                ),
            ),
        ]
        notes = [*self.doubts(lists), *(Message(text) for applies, text in lacking if applies)]
        if self.holdout:
            unjudged = {
                name: int((self.holdout.relevant_per_user[np.unique(own.users)] == 0).sum())
                for name, own in lists.items()
            }
            if any(unjudged.values()):
                text = gettext_noop(
                    "People with no relevant item in the holdout are left out of accuracy: "
                    "%(counts)s."
                )
                notes.append(
                    Message(
                        text,
                        {
                            "counts": some(
                                (f"{name} {count}" for name, count in unjudged.items()), 12
                            )
                        },
                    )
                )
        for name, source in [("holdout", self.holdout), ("history", self.history)]:
            ids = getattr(self.data, name)["item_id"] if source else None
            if (
                ids is not None
                and self.data.catalogue is not None
                and len(unknown := ids[~ids.isin(self.data.catalogue["item_id"])].unique())
            ):
                text = gettext_noop(
                    "Items in the %(file)s that the catalogue lacks still count, but have no "
                    "categories: %(items)s."
                )
                notes.append(Message(text, {"file": name, "items": some(unknown)}))
        return notes


def evaluate(data: Data) -> ListMetrics:
    evaluator = Evaluator(data)
    lists = {
        name: evaluator.coded.for_each_user(evaluator.coded.lists(name)) for name in data.lists
    }
    rows: list[tuple[object, ...]] = []
    curves = [pd.DataFrame(columns=["algorithm"])] * (not evaluator.holdout or not lists)
    for number, (name, own) in enumerate(lists.items(), 1):
        rows += [(name, *row) for row in evaluator.averaged(own)]
        rows += [
            (name, measure, *figure, np.nan, np.nan)
            for measure, figure in evaluator.pooled(name, own).items()
        ]
        if evaluator.holdout:
            curves.append(evaluator.holdout.curves(own).assign(algorithm=name))
        progress.report(number / (len(lists) + 1))
    for one, other in combinations(lists, 2):
        figure = exposure.overlap(lists[one], lists[other])
        rows += [(a, OVERLAP + b, *figure, np.nan, np.nan) for a, b in [(one, other), (other, one)]]
    curve = pd.concat(curves, ignore_index=True).reindex(
        columns=["algorithm", "k", "precision", "recall", "false_positive_rate"]
    )
    return ListMetrics(pd.DataFrame(rows, columns=COLUMNS), curve, evaluator.notes(lists))
