"""What to say beside the figures: what was left out, and what could make one misleading."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from analysis.metrics.coding import Audience, Lists
from analysis.metrics.evidence import Evidence, Need
from analysis.metrics.history import History
from analysis.metrics.holdout import Holdout
from blindtaste.core.errors import some
from blindtaste.core.i18n.translation import Message, gettext_noop

MOST_ALGORITHMS_NAMED = 12


@dataclass(frozen=True)
class IdColumn:
    """The users, or the items, of the holdout or the history."""

    file: str
    name: str
    has_code: np.ndarray  # a flag for every code


def notes_on(evidence: Evidence, lists_by_algorithm: Mapping[str, Lists]) -> list[Message]:
    return [
        *doubts(evidence, lists_by_algorithm),
        *measures_left_out(evidence),
        *people_left_out(evidence, lists_by_algorithm),
        *people_without_a_list(evidence, lists_by_algorithm),
        *items_outside_catalogue(evidence),
    ]


def doubts(evidence: Evidence, lists_by_algorithm: Mapping[str, Lists]) -> Iterator[Message]:
    """Signs that a figure is low for a reason other than the algorithm."""
    columns = list(id_columns(evidence))
    for algorithm, lists in lists_by_algorithm.items():
        yield from short_lists(evidence, algorithm, lists)
        for column in columns:
            yield from no_ids_in_common(evidence, algorithm, lists, column)
    if evidence.has(Need.HOLDOUT) and not evidence.holdout.relevant.any():
        text = gettext_noop(
            "No rating in the holdout reaches %(rating)s, the lowest that counts as relevant."
        )
        yield Message(text, {"rating": f"{evidence.data.options.relevant:g}"})


def short_lists(evidence: Evidence, algorithm: str, lists: Lists) -> Iterator[Message]:
    k = evidence.data.options.k
    longest = int(lists.lengths.max())
    if longest < k and evidence.has(Need.HOLDOUT):
        text = gettext_noop(
            "No list of %(name)s has more than %(length)s items, and precision still "
            "divides by %(k)s."
        )
        yield Message(text, {"name": algorithm, "length": longest, "k": k})


def id_columns(evidence: Evidence) -> Iterator[IdColumn]:
    files: dict[str, Holdout | History] = {}
    if evidence.has(Need.HOLDOUT):
        files["holdout"] = evidence.holdout
    if evidence.has(Need.HISTORY):
        files["history"] = evidence.history
    for name, file in files.items():
        rows_per_user = np.bincount(file.users, minlength=len(evidence.coded.users))
        yield IdColumn(name, "user_id", has_code=rows_per_user > 0)
        rows_per_item = np.bincount(file.items, minlength=len(evidence.coded.items))
        yield IdColumn(name, "item_id", has_code=rows_per_item > 0)


def no_ids_in_common(
    evidence: Evidence, algorithm: str, lists: Lists, column: IdColumn
) -> Iterator[Message]:
    if column.name == "user_id":
        listed = lists.users
        ids = evidence.coded.users.ids
    else:
        listed = lists.items[lists.filled]
        ids = evidence.coded.items.ids
    if column.has_code[listed].any():
        return
    text = gettext_noop(
        "%(name)s and the %(file)s have no %(column)s in common: “%(ours)s” "
        "against “%(theirs)s”. Are the ids written alike?"
    )
    values = {
        "name": algorithm,
        "file": column.file,
        "column": column.name,
        "ours": ids[listed[0]],
        "theirs": ids[column.has_code.argmax()],
    }
    yield Message(text, values)


def measures_left_out(evidence: Evidence) -> Iterator[Message]:
    has_holdout = evidence.has(Need.HOLDOUT)
    if not has_holdout:
        text = gettext_noop("Accuracy and serendipity are left out: they need a holdout.")
        yield Message(text)
    if has_holdout and not evidence.has(Need.RATINGS):
        text = gettext_noop(
            "R-score, NDPM and prediction errors are left out: the holdout has no ratings."
        )
        yield Message(text)
    if has_holdout and evidence.data.predictions is None:
        text = gettext_noop("RMSE, MAE and AUC are left out: they need predicted ratings.")
        yield Message(text)
    if not evidence.has(Need.HISTORY):
        text = gettext_noop(
            "Novelty, unexpectedness and cold-start coverage are left out: they need a history."
        )
        yield Message(text)
    if not evidence.has(Need.CATEGORIES):
        text = gettext_noop(
            "Diversity and unexpectedness are left out: they need a catalogue with categories."
        )
        yield Message(text)


def people_left_out(
    evidence: Evidence, lists_by_algorithm: Mapping[str, Lists]
) -> Iterator[Message]:
    if not evidence.has(Need.HOLDOUT):
        return
    nothing_relevant = evidence.holdout.relevant_per_user == 0
    left_out = {
        algorithm: int(nothing_relevant[np.unique(lists.users)].sum())
        for algorithm, lists in lists_by_algorithm.items()
    }
    if any(left_out.values()):
        text = gettext_noop(
            "People with no relevant item in the holdout are left out of accuracy: %(counts)s."
        )
        yield Message(text, {"counts": named_counts(left_out)})


def people_without_a_list(
    evidence: Evidence, lists_by_algorithm: Mapping[str, Lists]
) -> Iterator[Message]:
    if not evidence.has(Need.HOLDOUT):
        return
    as_zero = {}
    left_out = {}
    for algorithm, lists in lists_by_algorithm.items():
        as_zero[algorithm] = len(evidence.unserved(lists))
        left_out[algorithm] = int(evidence.lacking_a_list(lists).sum()) - as_zero[algorithm]
    if any(as_zero.values()):
        text = gettext_noop(
            "People with a relevant item in the holdout and no list count as 0 in accuracy: "
            "%(counts)s."
        )
        yield Message(text, {"counts": named_counts(as_zero)})
    if any(left_out.values()):
        yield Message(why_left_out(evidence.data.audience), {"counts": named_counts(left_out)})


def why_left_out(audience: Audience) -> str:
    if audience is Audience.OWN:
        return gettext_noop(
            "In an A/B test each algorithm has its own users, so people in the holdout with no "
            "list from it are left out of its accuracy: %(counts)s."
        )
    return gettext_noop(
        "People in the holdout with no personal list from any algorithm are taken to be outside "
        "the study, and left out of accuracy: %(counts)s."
    )


def named_counts(count_by_algorithm: Mapping[str, int]) -> str:
    counts = [f"{algorithm} {count}" for algorithm, count in count_by_algorithm.items()]
    return some(counts, MOST_ALGORITHMS_NAMED)


def items_outside_catalogue(evidence: Evidence) -> Iterator[Message]:
    data = evidence.data
    if data.catalogue is None:
        return
    for file, frame in [("holdout", data.holdout), ("history", data.history)]:
        if frame is None or frame.empty:
            continue
        ids = frame["item_id"]
        unknown = ids[~ids.isin(data.catalogue["item_id"])].unique()
        if len(unknown):
            text = gettext_noop(
                "Items in the %(file)s that the catalogue lacks still count, but have no "
                "categories: %(items)s."
            )
            yield Message(text, {"file": file, "items": some(unknown)})
