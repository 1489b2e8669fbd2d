"""Checks the files or DataFrames of `list_metrics`, and evaluates them."""

import math
from collections.abc import Sequence
from dataclasses import replace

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
from surveys.readers import recommendations, user_data

Given = Source | tuple[str, pd.DataFrame]
UNTITLED_CATALOGUE = replace(recommendations.CATALOGUE, required=[["item_id"]])


def table_of(given: Given, layout: Layout) -> Table:
    return read_table(given, layout) if isinstance(given, Source) else from_frame(*given, layout)


def name_of(given: Given) -> str:
    return given.stem if isinstance(given, Source) else given[0]


def read_lists(
    given: Sequence[Given], catalogue: pd.DataFrame | None
) -> tuple[dict[str, pd.DataFrame], list[str]]:
    lists, doubts = {}, []
    for one in given:
        if not len(table := table_of(one, recommendations.LISTS)):
            raise Refusal(_("%(file)s has a header but no rows.") % {"file": table.name})
        doubts += recommendations.order_doubts(table)
        for name, rows in recommendations.by_algorithm(table, name_of(one)).items():
            if name in lists:
                raise Refusal(
                    _("Two files hold lists for “%(name)s”. Rename one, or join them.")
                    % {"name": name}
                )
            if catalogue is not None:
                recommendations.require_known(rows, catalogue["item_id"])
            lists[name] = rows.frame[["user_id", "round", "item_id"]]
    return lists, doubts


def read_predictions(given: Sequence[Given], algorithms: list[str]) -> pd.DataFrame | None:
    frames = []
    for one in given:
        table = table_of(one, user_data.PREDICTIONS)
        table = replace(
            table,
            frame=table.frame
            if "algorithm" in table
            else table.frame.assign(algorithm=name_of(one)),
        )
        frames.append(user_data.checked_predictions(table, algorithms).frame)
    names = pd.Series([name for frame in frames for name in frame["algorithm"].unique()])
    for name in names[names.duplicated()]:
        raise Refusal(_("“%(key)s” is given twice.") % {"key": name})
    return pd.concat(frames) if frames else None


def measure_lists(
    lists: Sequence[Given],
    holdout: Given | None,
    history: Given | None,
    catalogue: Given | None,
    predictions: Sequence[Given],
    options: Options,
) -> ListMetrics:
    if not (
        1 <= options.k <= 1000
        and options.half_life > 1
        and math.isfinite(options.relevant + (options.neutral or 0))
    ):
        raise Refusal(_("k must be 1 to 1000, the half-life above 1, and the ratings numbers."))
    items, ratings = None, {}
    if catalogue:
        table = recommendations.checked_catalogue(table_of(catalogue, UNTITLED_CATALOGUE))
        items = pd.DataFrame(
            {"item_id": table.frame["item_id"], "categories": recommendations.categories_of(table)}
        )
    ranked, facts = read_lists(lists, items)
    for name, given in {"holdout": holdout, "history": history}.items():
        if given:
            table, said = user_data.checked_ratings(
                table_of(given, user_data.RATINGS), graded=name == "holdout"
            )
            ratings[name] = table.frame
            facts += said
    metrics = evaluate(
        Data(
            ranked,
            ratings.get("holdout"),
            ratings.get("history"),
            items,
            read_predictions(predictions, list(ranked)),
            options,
        )
    )
    return replace(metrics, notes=[*as_messages(facts), *metrics.notes])
