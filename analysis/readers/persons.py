"""The two tables of constructs that are about the person: their questions, and the answers."""

from dataclasses import replace

import pandas as pd

from analysis.engine.inputs import PERSON_QUESTION_COLUMNS, PERSON_RESPONSE_COLUMNS
from analysis.engine.persons import BEFORE, END
from analysis.readers.inputs import Reader
from analysis.readers.questions import QUESTIONS, checked_questions
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.table import Table

PERSON_QUESTIONS = replace(
    QUESTIONS,
    name="person_questions",
    aliases={**QUESTIONS.aliases, "place": ()},
    required=[*QUESTIONS.required, ["place"]],
)
PERSON_RESPONSES = Layout(
    name="person_responses",
    aliases=dict.fromkeys(PERSON_RESPONSE_COLUMNS, ()),
    required=[[column] for column in PERSON_RESPONSE_COLUMNS],
)


def read_persons(read: Reader, people: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The questions and the answers. They are empty unless both are there."""
    question_table = read(PERSON_QUESTIONS)
    response_table = read(PERSON_RESPONSES)
    if question_table is None or response_table is None:
        return (
            pd.DataFrame(columns=PERSON_QUESTION_COLUMNS),
            pd.DataFrame(columns=PERSON_RESPONSE_COLUMNS),
        )
    places = question_table.names("place")
    question_table.refuse(~places.isin([BEFORE, END]), "place", _("give “before” or “end”."))
    questions = checked_questions(question_table, scale_keys=["construct", "place"])
    questions = questions.assign(place=places.to_numpy())
    responses = checked_answers(response_table, questions)
    return questions, responses[responses["participant"].isin(people["participant"])]


def checked_answers(table: Table, questions: pd.DataFrame) -> pd.DataFrame:
    table.unique(["participant", "question"])
    codes = table.ids("question")
    values = table.numbers("value")
    by_code = questions.set_index("question")
    table.refuse(~codes.isin(by_code.index), "question", _("“%(value)s” is not a question."))
    on_scale = values.between(codes.map(by_code["min"]), codes.map(by_code["max"]))
    table.refuse(~on_scale, "value", _("“%(value)s” is not on its question's scale."))
    participants = table.ids("participant")
    return pd.DataFrame({"participant": participants, "question": codes, "value": values})
