"""Reads users' history, holdout, predicted ratings and A/B outcomes. No Django."""

import re
from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from blindtaste.core.errors import Refusal, some
from blindtaste.core.file_settings import FIRST, FileSettings
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import columns, guesses, nesting
from blindtaste.core.tables.account import rows_named
from blindtaste.core.tables.frugal import repeats
from blindtaste.core.tables.guesses import Guess
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.limits import check_shape
from blindtaste.core.tables.numerals import STARTS_AS_NUMBER
from blindtaste.core.tables.table import Table
from surveys.readers import headerless
from surveys.readers.shapes import with_a_row_per_item

MOST_OUTCOMES = 30
MOST_ALGORITHMS_NAMED = 12
COUNTS = re.compile(
    r"\b(n|num|count|quantity|qty|weight|play|click|view|visit|rank|position|order|day|month|type"
    r"|code|fold|group|category|price)s?\b|次数|次數|数量|數量"
)

USER_AND_ITEM = [
    *guesses.USER,
    *guesses.ITEM,
    Guess("user_id", f"{nesting.KEYS}|{nesting.OUTER} id"),
    Guess("item_id", nesting.VALUES),
    *guesses.ONLY_ID_IS_USER,
    # With no ids, items go by their titles, as they do in lists.
    Guess("item_id", "|".join(map(columns.words, columns.TITLE)), if_needed=True),
    *(replace(guess, role="item_id", if_needed=True) for guess in guesses.TITLE),
]
HOLDOUT = Layout(
    name="holdout",
    aliases={
        "user_id": columns.USER,
        "item_id": columns.ITEM,
        "rating": ("stars", "relevance", "label", "score", "overall", "rate", "评分", "評分"),
    },
    required=[["user_id"], ["item_id"]],
    guesses=[
        *USER_AND_ITEM,
        Guess("rating", r"(?!av|mean|num|total)(\w+ )?ratings?", if_alone=True),
    ],
    headerless=headerless.ratings,
)
HISTORY = replace(HOLDOUT, name="history")
PREDICTIONS = Layout(
    name="predictions",
    aliases={
        "user_id": columns.USER,
        "item_id": columns.ITEM,
        "algorithm": columns.ALGORITHM,
        "prediction": columns.SCORE,
    },
    required=[["user_id"], ["item_id"], ["prediction"]],
    guesses=USER_AND_ITEM,
)
OUTCOMES = Layout(
    name="outcomes",
    aliases={
        "user_id": columns.USER,
        "algorithm": (*columns.ALGORITHM, "group"),
        "measure": ("metric", "outcome", "指标", "指標"),
        "value": ("数值", "數值"),
    },
    required=[["user_id"], ["algorithm"]],
    guesses=[*guesses.USER, *guesses.ONLY_ID_IS_USER],
)


def checked_ratings(table: Table, graded: bool) -> Table:
    """A row per user and item. Ratings are read only if `graded`, as a holdout's are."""
    table = with_a_row_per_item(table, HOLDOUT)
    if not graded:
        table = table.without_role("rating")
    elif "rating" not in table and "rating" not in table.settings.columns:
        table = with_stars_as_rating(table)
    frame = pd.DataFrame({"user_id": table.ids("user_id"), "item_id": table.ids("item_id")})
    if "rating" in table:
        frame["rating"] = table.numbers("rating")
    elif graded and (unread := table.unread_numbers()):
        text = _("%(file)s has no rating, so every row is relevant. Not used: %(columns)s.")
        table.account.doubt(text % {"file": table.name, "columns": some(unread)})
    table = replace(table, frame=frame)

    repeated = repeats(frame[["user_id", "item_id"]])
    if repeated.any():
        cause = _("item “%(value)s” has another rating from this user in an earlier row.")
        if not table.settings.repeats:
            rated_otherwise = repeated & ~repeats(frame)
            table.refuse(rated_otherwise, "item_id", cause, FileSettings(repeats=FIRST))
        text = _("%(file)s repeats a user and item in %(rows)s. Each pair counts once.")
        rows = rows_named(frame.index[repeated].unique())
        table.account.doubt(text % {"file": table.name, "rows": rows})
    return table.without(repeated, _("repeats an earlier row"))


def with_stars_as_rating(table: Table) -> Table:
    """One column of one to five stars is the rating, whatever it is called, unless it counts."""
    named_freely = [
        name for name in table.unread_numbers() if not COUNTS.search(columns.words(name))
    ]
    stars = [name for name in named_freely if are_stars(table.frame[name])]
    if len(stars) != 1:
        return table
    text = _("%(file)s: “%(column)s” is taken for the rating, since it runs up to 5.")
    table.account.doubt(text % {"file": table.name, "column": stars[0]})
    return table.with_role(stars[0], "rating")


def are_stars(cells: pd.Series) -> bool:
    on_the_scale = cells.str.fullmatch("[0-4]([.,][0-9]+)?|5([.,]0+)?").all()
    return bool(on_the_scale and cells.str.startswith("5").any())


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
        # A column with a slip among its numbers is refused, but one of words is a remark.
        others = [name for name in table.frame if name not in keys]
        measures = [name for name in others if table.frame[name].str.match(STARTS_AS_NUMBER).any()]
        if not measures:
            table.require("measure")  # refuses, and lists the columns that there are
        check_shape(table.name, len(table) * len(measures), columns=1)  # a row for each value
        table.account.use(map(table.header_of, measures))
        frame = pd.concat(keys.assign(measure=name, value=table.numbers(name)) for name in measures)
    if frame["measure"].nunique() > MOST_OUTCOMES:
        text = _("%(file)s has more than 30 measures.")
        raise Refusal(text % {"file": table.name})
    return replace(table, frame=frame)


def check_arms(outcomes: Table, people: Table, arm_column: str) -> None:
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
    if len(strangers):
        text = _(
            "%(file)s: users who are not in the panel will be left out (%(count)s): %(users)s."
        )
        values = {"file": outcomes.name, "count": len(strangers), "users": some(strangers)}
        outcomes.account.doubt(text % values)
