"""Reads what is known of users beside their answers: history, holdout, predicted ratings and A/B
outcomes.

No Django.
"""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import columns
from blindtaste.core.tables.columns import Layout
from blindtaste.core.tables.table import Table

PAIR = {"user_id": columns.USER, "item_id": columns.ITEM}
RATINGS = Layout(
    PAIR | {"rating": ("stars", "relevance", "label", "score", "评分", "評分")},
    [["user_id"], ["item_id"]],
    headerless=[
        (r"[^:]+::[^:]+::[\d.]+(::\d+)?", "::", ["user_id", "item_id", "rating", "timestamp"]),
        (r"[^\t]+\t[^\t]+\t[\d.]+(\t\d+)?", r"\t", ["user_id", "item_id", "rating", "timestamp"]),
    ],
)
PREDICTIONS = Layout(
    PAIR | {"algorithm": columns.ALGORITHM, "prediction": columns.SCORE},
    [["user_id"], ["item_id"], ["prediction"]],
)
OUTCOMES = Layout(
    {
        "user_id": columns.USER,
        "algorithm": (*columns.ALGORITHM, "group"),
        "measure": ("metric", "outcome", "指标", "指標"),
        "value": ("数值", "數值"),
    },
    [["user_id"], ["algorithm"]],
)
MOST_OUTCOMES = 30


def checked_ratings(table: Table, graded: bool) -> tuple[Table, list[str]]:
    """A row per user and item, and what there is to say of the file.

    Only a holdout's ratings are used.
    """
    frame = pd.DataFrame({name: table.ids(name) for name in PAIR})
    if graded and "rating" in table:
        frame["rating"] = table.numbers("rating")
    repeated, facts = frame.duplicated(list(PAIR)), []
    if graded and "rating" not in table and (unread := table.unread_numbers()):
        fact = _("%(file)s has no rating, so every row is relevant. Not used: %(columns)s.")
        facts.append(fact % {"file": table.name, "columns": some(unread)})
    if not repeated.any():
        return replace(table, frame=frame), facts
    table.refuse(
        repeated & ~frame.duplicated(),
        "item_id",
        _("item “%(value)s” has another rating from this user in an earlier row."),
    )
    fact = _("%(file)s repeats a user and item in rows %(rows)s. Each pair counts once.")
    return replace(table, frame=frame[~repeated]), [
        *facts,
        fact % {"file": table.name, "rows": some(frame.index[repeated])},
    ]


def algorithms_in(table: Table, known: Collection[str]) -> pd.Series:
    names = table.filled("algorithm")
    table.refuse(
        ~names.isin(known),
        "algorithm",
        _("“%(value)s” is not one of the algorithms:") + f" {some(known, 12)}.".replace("%", "%%"),
    )
    return names


def checked_predictions(table: Table, known: Collection[str]) -> Table:
    frame = pd.DataFrame(
        {"algorithm": algorithms_in(table, known), **{name: table.ids(name) for name in PAIR}}
    )
    table.unique(["algorithm", *PAIR], _("item “%(value)s” is predicted twice for one user."))
    return replace(
        table, frame=frame.assign(prediction=table.numbers("prediction", required=False))
    )


def checked_outcomes(table: Table, known: Collection[str]) -> Table:
    """A row per user and measure; or a row per user, in which every other column is a measure."""
    keys = pd.DataFrame({"user_id": table.ids("user_id"), "algorithm": algorithms_in(table, known)})
    if "measure" in table:
        table.unique(["algorithm", "measure", "user_id"])
        frame = keys.assign(measure=table.ids("measure"), value=table.numbers("value"))
    else:
        table.unique(["algorithm", "user_id"])
        measures = [name for name in table.frame if name not in keys]
        table.require(measures[0] if measures else "measure")
        frame = pd.concat(keys.assign(measure=name, value=table.numbers(name)) for name in measures)
    if frame["measure"].nunique() > MOST_OUTCOMES:
        raise Refusal(_("%(file)s has more than 30 measures.") % {"file": table.name})
    return replace(table, frame=frame)


def check_arms(outcomes: Table, people: Table, arm_column: str) -> list[str]:
    """Outcomes must agree with the panel on who has which arm. Users whom it lacks are named."""
    people = people.respelled([arm_column])[0]
    people.require(arm_column)
    users = outcomes.frame["user_id"]
    arms = users.map(people.frame.drop_duplicates("user_id").set_index("user_id")[arm_column])
    outcomes.refuse(
        arms.notna() & (arms != outcomes.frame["algorithm"]),
        "user_id",
        _("the panel has user “%(value)s” in another arm."),
    )
    outcomes.refuse(
        arms.isna() & arms.isna().all(),
        "user_id",
        _("“%(value)s” is not in the panel, and nor is any other user."),
    )
    strangers = users[arms.isna()].unique()
    text = _("%(file)s: users who are not in the panel will be left out (%(count)s): %(users)s.")
    return (
        [text % {"file": outcomes.name, "count": len(strangers), "users": some(strangers)}]
        if len(strangers)
        else []
    )
