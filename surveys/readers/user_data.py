"""Reads users' history, holdout, predicted ratings and A/B outcomes. No Django."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import columns
from blindtaste.core.tables.columns import Layout
from blindtaste.core.tables.table import Table

MOST_OUTCOMES = 30
MOST_ALGORITHMS_NAMED = 12

MOVIELENS_RATING_COLUMNS = ["user_id", "item_id", "rating", "timestamp"]
RATINGS = Layout(
    aliases={
        "user_id": columns.USER,
        "item_id": columns.ITEM,
        "rating": ("stars", "relevance", "label", "score", "评分", "評分"),
    },
    required=[["user_id"], ["item_id"]],
    headerless=[
        # MovieLens 1M's ratings.dat
        (r"[^:]+::[^:]+::[\d.]+(::\d+)?", "::", MOVIELENS_RATING_COLUMNS),
        # MovieLens 100K's u.data
        (r"[^\t]+\t[^\t]+\t[\d.]+(\t\d+)?", r"\t", MOVIELENS_RATING_COLUMNS),
    ],
)
PREDICTIONS = Layout(
    aliases={
        "user_id": columns.USER,
        "item_id": columns.ITEM,
        "algorithm": columns.ALGORITHM,
        "prediction": columns.SCORE,
    },
    required=[["user_id"], ["item_id"], ["prediction"]],
)
OUTCOMES = Layout(
    aliases={
        "user_id": columns.USER,
        "algorithm": (*columns.ALGORITHM, "group"),
        "measure": ("metric", "outcome", "指标", "指標"),
        "value": ("数值", "數值"),
    },
    required=[["user_id"], ["algorithm"]],
)


def checked_ratings(table: Table, graded: bool) -> tuple[Table, list[str]]:
    """A row per user and item, and what there is to say of the file.

    Ratings are read only if `graded`: a holdout's are used, and a history's are not.
    """
    frame = pd.DataFrame({"user_id": table.ids("user_id"), "item_id": table.ids("item_id")})
    remarks = []
    if graded and "rating" in table:
        frame["rating"] = table.numbers("rating")
    elif graded and (unread := table.unread_numbers()):
        text = _("%(file)s has no rating, so every row is relevant. Not used: %(columns)s.")
        remarks.append(text % {"file": table.name, "columns": some(unread)})

    repeated = frame.duplicated(["user_id", "item_id"])
    if repeated.any():
        rated_otherwise = repeated & ~frame.duplicated()
        cause = _("item “%(value)s” has another rating from this user in an earlier row.")
        table.refuse(rated_otherwise, "item_id", cause)
        text = _("%(file)s repeats a user and item in rows %(rows)s. Each pair counts once.")
        remarks.append(text % {"file": table.name, "rows": some(frame.index[repeated])})
        frame = frame[~repeated]
    return replace(table, frame=frame), remarks


def algorithms_in(table: Table, known: Collection[str]) -> pd.Series:
    names = table.filled("algorithm")
    cause = _("“%(value)s” is not one of the algorithms:")
    # The cause is a template, in which a name's own % must not count.
    choices = some(known, MOST_ALGORITHMS_NAMED).replace("%", "%%")
    table.refuse(~names.isin(known), "algorithm", f"{cause} {choices}.")
    return names


def checked_predictions(table: Table, known: Collection[str]) -> Table:
    """A row per algorithm, user and item. A prediction may be missing."""
    keys = pd.DataFrame(
        {
            "algorithm": algorithms_in(table, known),
            "user_id": table.ids("user_id"),
            "item_id": table.ids("item_id"),
        }
    )
    cause = _("item “%(value)s” is predicted twice for one user.")
    table.unique(["algorithm", "user_id", "item_id"], cause)
    predictions = table.numbers("prediction", required=False)
    return replace(table, frame=keys.assign(prediction=predictions))


def checked_outcomes(table: Table, known: Collection[str]) -> Table:
    """A row per user and measure.

    The file has that layout too, or else a row per user in which every other column is a measure.
    """
    keys = pd.DataFrame({"user_id": table.ids("user_id"), "algorithm": algorithms_in(table, known)})
    if "measure" in table:
        table.unique(["algorithm", "measure", "user_id"])
        frame = keys.assign(measure=table.ids("measure"), value=table.numbers("value"))
    else:
        table.unique(["algorithm", "user_id"])
        measures = [name for name in table.frame if name not in keys]
        if not measures:
            table.require("measure")  # refuses, and lists the columns that there are
        frame = pd.concat(keys.assign(measure=name, value=table.numbers(name)) for name in measures)
    if frame["measure"].nunique() > MOST_OUTCOMES:
        text = _("%(file)s has more than 30 measures.")
        raise Refusal(text % {"file": table.name})
    return replace(table, frame=frame)


def check_arms(outcomes: Table, people: Table, arm_column: str) -> list[str]:
    """Outcomes must agree with the panel on who has which arm. Users whom it lacks are named."""
    people, _renamed = people.respelled([arm_column])
    people.require(arm_column)
    arm_by_user = people.frame.drop_duplicates("user_id").set_index("user_id")[arm_column]
    users = outcomes.frame["user_id"]
    panel_arms = users.map(arm_by_user)
    in_panel = panel_arms.notna()

    in_another_arm = in_panel & (panel_arms != outcomes.frame["algorithm"])
    outcomes.refuse(in_another_arm, "user_id", _("the panel has user “%(value)s” in another arm."))
    if not in_panel.any():
        cause = _("“%(value)s” is not in the panel, and nor is any other user.")
        outcomes.refuse(~in_panel, "user_id", cause)

    strangers = users[~in_panel].unique()
    if not len(strangers):
        return []
    text = _("%(file)s: users who are not in the panel will be left out (%(count)s): %(users)s.")
    return [text % {"file": outcomes.name, "count": len(strangers), "users": some(strangers)}]
