"""The questions table: each question's construct and scale."""

from collections.abc import Sequence

import pandas as pd

from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.table import Table

QUESTIONS = Layout(
    name="questions",
    aliases={
        "question": ("code", "item", "variable"),
        "construct": ("factor", "dimension"),
        "reversed": (
            "reverse",
            "reverse_coded",
            "reverse_scored",
            "reverse_keyed",
            "is_reversed",
            "is_reverse",
            "rev",
            "反向",
            "反向计分",
            "反向計分",
        ),
        "min": ("minimum", "lowest"),
        "max": ("maximum", "highest"),
        "labels": (),
        "text": ("wording",),
    },
    required=[["question"], ["construct"], ["min"], ["max"]],
)


def checked_questions(table: Table, scale_keys: Sequence[str] = ("construct",)) -> pd.DataFrame:
    """Questions that agree in the `scale_keys` are scored together."""
    table.unique(["question"])
    questions = pd.DataFrame(
        {
            "question": table.ids("question"),
            "construct": table.names("construct"),
            "reversed": table.flags("reversed", default=False).astype(int),
            "min": table.numbers("min"),
            "max": table.numbers("max"),
            "text": table.optional("text"),
            "labels": table.optional("labels"),
        }
    )

    no_range = questions["min"] >= questions["max"]
    table.refuse(no_range, "max", _("the maximum must be above the minimum."))

    scored_together = questions.groupby([table.names(key) for key in scale_keys])
    first_scale = scored_together[["min", "max"]].transform("first")
    another_scale = (questions[["min", "max"]] != first_scale).any(axis=1)
    cause = _("the questions of “%(value)s” must share one scale.")
    table.refuse(another_scale, "construct", cause)

    bars = questions["labels"].str.count(r"\|")
    steps = questions["max"] - questions["min"]
    miscounted = (questions["labels"] != "") & (bars != steps)
    cause = _("give one label per point, lowest first, with | between them.")
    table.refuse(miscounted, "labels", cause)

    return questions.reset_index(drop=True)
