"""Turns answers into numbers, whether they came as numbers, as labels or as both."""

import re
from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.table import NO_VALUE, Table

NO_ANSWER = {"don't know", "do not know", "i don't know", "not sure", "?", "不知道", "不清楚"}
NEUTRAL = ["neutral", "neither agree nor disagree", "neither disagree nor agree", "中立", "一般"]
# Agreement scales that need no `labels` column, by their length: the wordings of each point.
USUAL_LABELS = {
    5: [
        ["strongly disagree", "非常不同意", "很不同意"],
        ["disagree", "somewhat disagree", "不同意"],
        NEUTRAL,
        ["agree", "somewhat agree", "同意"],
        ["strongly agree", "非常同意", "很同意"],
    ],
    7: [
        ["strongly disagree", "非常不同意", "很不同意"],
        ["disagree", "不同意"],
        ["somewhat disagree", "slightly disagree", "有点不同意", "有點不同意"],
        NEUTRAL,
        ["somewhat agree", "slightly agree", "有点同意", "有點同意"],
        ["agree", "同意"],
        ["strongly agree", "非常同意", "很同意"],
    ],
}
SOMEWHAT_POINTS = {3, 5}  # of seven
ANSWERS_TO_JUDGE_A_SCALE = 50
MOST_LABELS_NAMED = 20

NUMERAL = r"[-+−]?[\d.,]+([eE][-+]?\d+)?"
NUMBER_THEN_LABEL = r"\(?([-+]?\d+)\)?(?:\s*[-=:.]\s*|\s+)[^\d\s].*"  # 4 - Agree, or (4) Agree
LABEL_THEN_NUMBER = r"\D+\(([-+]?\d+)\)"  # Agree (4)


def answer_values(table: Table, questions: pd.DataFrame) -> pd.Series:
    """The number for each row's answer, and NaN for no answer."""
    answers = table.frame[["question", "value"]]
    numerals = as_numerals(table, questions)
    unreadable = ~numerals.isin(NO_VALUE) & ~numerals.str.fullmatch(NUMERAL)
    cause = _(
        "“%(value)s” is neither a number nor a known label. List the scale's labels in the "
        "questions table."
    )
    refuse_answers(table, unreadable, cause)
    note_labels(table, numerals)

    with_numerals = replace(table, frame=answers.assign(value=numerals))
    values = with_numerals.numbers("value", required=False)
    scales = questions.set_index("question")
    low = answers["question"].map(scales["min"]).astype(float)
    high = answers["question"].map(scales["max"]).astype(float)
    off_scale = (values < low) | (values > high)
    refuse_answers(table, off_scale, _("%(value)s is outside the question's scale."))
    return values


def note_labels(table: Table, numerals: pd.Series) -> None:
    """Says what each answer that was in words has become."""
    written = table.frame["value"]
    differs = (numerals != written).to_numpy()
    if differs.any():
        pairs = pd.DataFrame({"label": written[differs], "number": numerals[differs]})
        distinct = pairs.drop_duplicates().sort_values("number", kind="stable").to_numpy()
        readings = [f"{label} → {number.removesuffix('.0') or '–'}" for label, number in distinct]
        text = _("Answers in words were read as: %(readings)s.")
        table.account.tell(text % {"readings": some(readings, MOST_LABELS_NAMED)})


def as_numerals(table: Table, questions: pd.DataFrame) -> pd.Series:
    """Each row's answer as the text of a number, as far as it can be read."""
    answers = table.frame[["question", "value"]]
    # There are many rows but few different answers, so each of those is read only once.
    distinct = answers.drop_duplicates()
    # A column of numbers holds values even where labels are numbers too, as on a 0 to 10 scale
    # stored from 1. So labels count only for questions that someone answered in words.
    worded = questions[questions["question"].isin(answered_in_words(distinct))]
    check_seven_points(table, worded)
    labels_by_code = {
        question.question: label_values(question.labels, question.min, question.max)
        for question in worded.itertuples()
    }
    numerals = [
        as_numeral(answer, labels_by_code.get(code, {})) for code, answer in distinct.to_numpy()
    ]
    place_in_distinct = answers.groupby(["question", "value"], sort=False).ngroup()
    return pd.Series(numerals, dtype="str").take(place_in_distinct).set_axis(answers.index)


def as_numeral(answer: str, labels: dict[str, float]) -> str:
    """Blank for no answer. What cannot be read comes back as it was."""
    label = tidy(answer)
    if label in labels:
        return repr(labels[label])
    if label in NO_ANSWER:
        return ""
    for pattern in (NUMBER_THEN_LABEL, LABEL_THEN_NUMBER):
        if match := re.fullmatch(pattern, answer):
            return match[1]
    return answer


def tidy(label: str) -> str:
    """Without the differences of case, spacing and apostrophes."""
    words = label.casefold().replace("’", "'").split()
    return " ".join(words)


def answered_in_words(answers: pd.DataFrame) -> Collection[str]:
    """The codes of the questions that have any answer other than a number or none."""
    cells = answers["value"]
    is_no_answer = cells.isin(NO_VALUE) | cells.map(tidy).isin(NO_ANSWER)
    in_words = ~is_no_answer & ~cells.str.fullmatch(NUMERAL)
    return set(answers.loc[in_words, "question"])


def label_values(labels: str, low: float, high: float) -> dict[str, float]:
    """The value of each of a question's own labels, or else of each usual one."""
    if labels:
        return {tidy(label): low + step for step, label in enumerate(labels.split("|"))}
    return usual_label_values(low, high)


def usual_label_values(low: float, high: float) -> dict[str, float]:
    points = int(high - low) + 1
    values: dict[str, float] = {}
    for step, wordings in enumerate(USUAL_LABELS.get(points, [])):
        values |= dict.fromkeys(wordings, low + step)
    return values


def check_seven_points(table: Table, worded: pd.DataFrame) -> None:
    """Refuses what looks like a five-point scale that was declared to have seven.

    “Agree” is 4 of 5, but 6 of 7. On a true seven-point scale, one of many answers says “somewhat”.
    """
    has_seven_points = worded["max"] - worded["min"] == 6
    codes = worded.loc[(worded["labels"] == "") & has_seven_points, "question"]
    answers = table.frame.loc[table.frame["question"].isin(codes), "value"]
    if len(answers) < ANSWERS_TO_JUDGE_A_SCALE:
        return
    usual = usual_label_values(1, 7)
    labels_used = {tidy(answer) for answer in answers.unique()}
    points_used = {point for label, point in usual.items() if label in labels_used}
    if points_used and points_used.isdisjoint(SOMEWHAT_POINTS):
        text = _(
            "%(file)s has only five of a seven-point scale's labels. Check min and max, or list "
            "the labels in the questions table."
        )
        raise Refusal(text % {"file": table.name})


def refuse_answers(table: Table, faulty: pd.Series, cause: str) -> None:
    """A wide row has many answers, so the question is named too."""
    if not faulty.any():
        return
    code = table.frame["question"][faulty.to_numpy()].iloc[0]
    # The cause is a template, in which a code's own % must not count.
    escaped = code.replace("%", "%%")
    table.refuse(faulty, "value", f"{cause} ({escaped})")
