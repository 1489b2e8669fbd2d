"""Checks the files or DataFrames of `list_metrics`, and evaluates them."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import pandas as pd

from analysis.metrics.coding import Data, Options
from analysis.metrics.evaluation import ListMetrics, evaluate
from analysis.metrics.titles import with_one_id_per_item
from blindtaste.core.errors import Refusal
from blindtaste.core.i18n.translation import as_messages
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import refusals
from blindtaste.core.tables.account import Account
from blindtaste.core.tables.frugal import repeats
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.reading import from_frame, read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table
from surveys.readers import layouts, recommendations, user_data
from surveys.readers.catalogue import checked_catalogue
from surveys.readers.categories import categories_of

LARGEST_K = 1000
# Nobody is shown these items, so they need no titles.
UNTITLED_CATALOGUE = replace(layouts.CATALOGUE, required=[["item_id"]])


@dataclass(frozen=True)
class NamedFrame:
    """A caller's DataFrame, with the name that a file would have had."""

    name: str
    frame: pd.DataFrame


Input = Source | NamedFrame


def default_algorithm(file: Input) -> str:
    """Whose rows these are, if no column says."""
    return recommendations.default_name(file) if isinstance(file, Source) else file.name


def check_options(options: Options) -> None:
    finite_ratings = math.isfinite(options.relevant) and math.isfinite(options.neutral or 0)
    if not (1 <= options.k <= LARGEST_K and options.half_life > 1 and finite_ratings):
        raise Refusal(_("k must be 1 to 1000, the half-life above 1, and the ratings numbers."))


class InputReader:
    """Reads each kind of input, and keeps their accounts."""

    def __init__(self) -> None:
        self.accounts: list[Account] = []

    def table(self, file: Input, layout: Layout) -> Table:
        if isinstance(file, Source):
            table = read_table(file, layout)
        else:
            table = from_frame(file.name, file.frame, layout)
        self.accounts.append(table.account)
        return table

    def catalogue(self, file: Input | None) -> pd.DataFrame | None:
        if file is None:
            return None
        table = self.table(file, UNTITLED_CATALOGUE)
        for role in table.headers.keys() - {"item_id", "categories"}:
            table = table.without_role(role)
        table = checked_catalogue(table)
        return pd.DataFrame({"item_id": table.frame["item_id"], "categories": categories_of(table)})

    def ratings(self, file: Input | None, layout: Layout) -> pd.DataFrame | None:
        if file is None:
            return None
        table = self.table(file, layout)
        return user_data.checked_ratings(table, graded=layout is user_data.HOLDOUT).frame

    def lists(
        self, files: Sequence[Input], catalogue: pd.DataFrame | None, known_ids: Collection[str]
    ) -> dict[str, pd.DataFrame]:
        """The rows by algorithm."""
        lists = {}
        for file in chain.from_iterable(map(parts_of, files)):
            table = self.table(file, layouts.LISTS)
            if not len(table):
                raise refusals.no_rows(table.name)
            tables = recommendations.by_algorithm(table, default_algorithm(file), known_ids)
            for algorithm, ranked in tables.items():
                if algorithm in lists:
                    text = _("Two files hold lists for “%(name)s”. Rename one, or join them.")
                    raise Refusal(text % {"name": algorithm})
                if catalogue is not None:
                    recommendations.require_known(ranked, catalogue["item_id"])
                rows = ranked.frame[["user_id", "round", "item_id"]]
                # An item may stand in two labelled rows, but is one hit.
                lists[algorithm] = rows[~repeats(rows)] if "row" in ranked else rows
        return lists

    def predictions(self, files: Sequence[Input], algorithms: list[str]) -> pd.DataFrame | None:
        if not files:
            return None
        frames = []
        for file in files:
            table = self.table(file, user_data.PREDICTIONS)
            if "algorithm" not in table:
                table = table.with_columns({"algorithm": default_algorithm(file)})
            frames.append(user_data.checked_predictions(table, algorithms).frame)
        check_one_file_per_algorithm(frames)
        return pd.concat(frames)


def parts_of(file: Input) -> Sequence[Input]:
    return recommendations.sheets_of(file) if isinstance(file, Source) else [file]


def ids_in(*frames: pd.DataFrame | None) -> Collection[str]:
    columns = [frame["item_id"].drop_duplicates() for frame in frames if frame is not None]
    return pd.concat(columns) if columns else ()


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
    read = InputReader()
    items = read.catalogue(catalogue)
    holdout_rows = read.ratings(holdout, user_data.HOLDOUT)
    history_rows = read.ratings(history, user_data.HISTORY)
    lists_by_algorithm = read.lists(lists, items, ids_in(items, holdout_rows, history_rows))
    data = Data(
        lists=lists_by_algorithm,
        holdout=holdout_rows,
        history=history_rows,
        catalogue=items,
        predictions=read.predictions(predictions, list(lists_by_algorithm)),
        options=options,
    )
    metrics = evaluate(with_one_id_per_item(data))
    doubts = as_messages(doubt for account in read.accounts for doubt in account.doubts)
    return replace(metrics, notes=[*doubts, *metrics.notes], accounts=read.accounts)
