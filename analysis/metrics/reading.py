"""Checks the files or DataFrames of `list_metrics`, and evaluates them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from analysis.metrics.coding import Data, Options
from analysis.metrics.evaluation import ListMetrics, evaluate
from blindtaste.core.errors import Refusal
from blindtaste.core.i18n.translation import as_messages
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.columns import Layout
from blindtaste.core.tables.reading import from_frame, read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table
from surveys.readers import layouts, recommendations, user_data
from surveys.readers.catalogue import categories_of, checked_catalogue

LARGEST_K = 1000
# Nobody is shown these items, so they need no titles.
UNTITLED_CATALOGUE = replace(layouts.CATALOGUE, required=[["item_id"]])


@dataclass(frozen=True)
class NamedFrame:
    """A caller's DataFrame, with the name that a file would have had."""

    name: str
    frame: pd.DataFrame


Input = Source | NamedFrame


def table_of(file: Input, layout: Layout) -> Table:
    if isinstance(file, Source):
        return read_table(file, layout)
    return from_frame(file.name, file.frame, layout)


def default_algorithm(file: Input) -> str:
    """Whose rows these are, if no column says."""
    return file.stem if isinstance(file, Source) else file.name


def check_options(options: Options) -> None:
    finite_ratings = math.isfinite(options.relevant) and math.isfinite(options.neutral or 0)
    if not (1 <= options.k <= LARGEST_K and options.half_life > 1 and finite_ratings):
        raise Refusal(_("k must be 1 to 1000, the half-life above 1, and the ratings numbers."))


def read_catalogue(file: Input | None) -> pd.DataFrame | None:
    if file is None:
        return None
    table = checked_catalogue(table_of(file, UNTITLED_CATALOGUE))
    categories = categories_of(table)
    return pd.DataFrame({"item_id": table.frame["item_id"], "categories": categories})


def read_lists(
    files: Sequence[Input], catalogue: pd.DataFrame | None
) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """The rows by algorithm, and what there is to say of the files."""
    lists = {}
    remarks = []
    for file in files:
        table = table_of(file, layouts.LISTS)
        if not len(table):
            text = _("%(file)s has a header but no rows.")
            raise Refusal(text % {"file": table.name})
        remarks += recommendations.order_doubts(table)
        tables = recommendations.by_algorithm(table, default_algorithm(file))
        for algorithm, ranked in tables.items():
            if algorithm in lists:
                text = _("Two files hold lists for “%(name)s”. Rename one, or join them.")
                raise Refusal(text % {"name": algorithm})
            if catalogue is not None:
                recommendations.require_known(ranked, catalogue["item_id"])
            lists[algorithm] = ranked.frame[["user_id", "round", "item_id"]]
    return lists, remarks


def read_ratings(file: Input | None, graded: bool) -> tuple[pd.DataFrame | None, list[str]]:
    """A holdout or a history, and what there is to say of the file."""
    if file is None:
        return None, []
    table, remarks = user_data.checked_ratings(table_of(file, user_data.RATINGS), graded)
    return table.frame, remarks


def read_predictions(files: Sequence[Input], algorithms: list[str]) -> pd.DataFrame | None:
    if not files:
        return None
    frames = []
    for file in files:
        table = table_of(file, user_data.PREDICTIONS)
        if "algorithm" not in table:
            table = replace(table, frame=table.frame.assign(algorithm=default_algorithm(file)))
        frames.append(user_data.checked_predictions(table, algorithms).frame)
    check_one_file_per_algorithm(frames)
    return pd.concat(frames)


def check_one_file_per_algorithm(frames: Sequence[pd.DataFrame]) -> None:
    seen = set()
    for frame in frames:
        for algorithm in frame["algorithm"].unique():
            if algorithm in seen:
                text = _("“%(key)s” is given twice.")
                raise Refusal(text % {"key": algorithm})
            seen.add(algorithm)


def measure_lists(
    *,
    lists: Sequence[Input],
    holdout: Input | None,
    history: Input | None,
    catalogue: Input | None,
    predictions: Sequence[Input],
    options: Options,
) -> ListMetrics:
    check_options(options)
    items = read_catalogue(catalogue)
    lists_by_algorithm, list_remarks = read_lists(lists, items)
    holdout_rows, holdout_remarks = read_ratings(holdout, graded=True)
    history_rows, history_remarks = read_ratings(history, graded=False)
    data = Data(
        lists=lists_by_algorithm,
        holdout=holdout_rows,
        history=history_rows,
        catalogue=items,
        predictions=read_predictions(predictions, list(lists_by_algorithm)),
        options=options,
    )
    metrics = evaluate(data)
    remarks = as_messages([*list_remarks, *holdout_remarks, *history_remarks])
    return replace(metrics, notes=[*remarks, *metrics.notes])
