"""The responses table in the long layout: a row per person, list and question."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from analysis.readers.participants import PARTICIPANT, PARTICIPANT_GUESSES
from analysis.readers.values import answer_values
from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import columns
from blindtaste.core.tables.guesses import Guess
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.table import Table
from panels.bands import WITHHELD

MOST_ALGORITHMS = 50
LAST_POSITION = 1000
ALIASES = {
    "participant": PARTICIPANT,
    "algorithm": (*columns.ALGORITHM, "condition"),
    "left": ("list_a",),
    "right": ("list_b",),
    "position": ("order",),
    "question": ("item", "code"),
    "value": ("answer", "response", "rating"),
}
GUESSES = [
    *PARTICIPANT_GUESSES,
    Guess("question", "question (id|code|name|text)"),
    Guess("algorithm", "(algorithm|model|recommender|condition) (name|id)|treatment"),
]


def responses_layout(codes: Iterable[str]) -> Layout:
    """Suits a wide file too, in which the questions' codes are columns and nothing else is sure."""
    return Layout("responses", dict.fromkeys(codes, ()) | ALIASES, required=[], guesses=GUESSES)


def checked_responses(table: Table, questions: pd.DataFrame) -> pd.DataFrame:
    """A row per answer that was given, with its value as a number."""
    participants = table.ids("participant")
    responses = algorithms_shown(table)
    responses.insert(0, "participant", participants)
    responses["position"] = checked_positions(table)
    responses["question"] = table.ids("question")

    unknown = ~responses["question"].isin(questions["question"])
    table.refuse(unknown, "question", _("“%(value)s” is not in the questions table."))
    cause = _("a second answer to “%(value)s”. Tell repeated ratings apart with a position.")
    table.refuse(responses.duplicated(), "question", cause)

    responses["value"] = answer_values(table, questions)
    answers = replace(table, frame=responses)
    return answers.without(responses["value"].isna(), _("no answer")).frame


def algorithms_shown(table: Table) -> pd.DataFrame:
    """The column `algorithm`; for lists that were side by side, `left` and `right`."""
    if "left" in table or "right" in table:
        shown = checked_sides(table)
    else:
        shown = pd.DataFrame({"algorithm": table.names("algorithm")})
    algorithms = pd.unique(shown.to_numpy().ravel())
    if len(algorithms) > MOST_ALGORITHMS:
        text = _("%(file)s names more than 50 algorithms: %(names)s.")
        raise Refusal(text % {"file": table.name, "names": some(algorithms)})
    return shown


def checked_sides(table: Table) -> pd.DataFrame:
    left = table.names("left")
    right = table.names("right")
    cause = _(
        "the algorithm is withheld, because too few people had answered. Export again later, "
        "or after unblinding."
    )
    table.refuse(left == WITHHELD, "left", cause)
    table.refuse(left == right, "left", _("“%(value)s” is on both sides."))
    return pd.DataFrame({"left": left, "right": right})


def checked_positions(table: Table) -> pd.Series:
    """All 0 if the file gives none."""
    if (table.optional("position") == "").all():
        return pd.Series(0, index=table.frame.index)
    positions = table.numbers("position", least=0)
    faulty = (positions % 1 != 0) | (positions > LAST_POSITION)
    table.refuse(faulty, "position", _("the position must be a whole number up to 1000."))
    return positions.astype(int)
