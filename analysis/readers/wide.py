"""Answers as survey tools export them: a column per question, and labels in place of numbers.

No Django.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import pandas as pd

from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.table import NO_VALUE, Table

NO_ANSWER = {"don't know", "do not know", "i don't know", "not sure", "?", "不知道", "不清楚"}
NEUTRAL = "neutral/neither agree nor disagree/neither disagree nor agree/中立/一般"
# Agreement labels that need no `labels` column, by the number of points; a slash separates wordings
# of one point.
USUAL_LABELS = {
    5: (
        f"strongly disagree/非常不同意|disagree/somewhat disagree/不同意|{NEUTRAL}"
        "|agree/somewhat agree/同意|strongly agree/非常同意"
    ),
    7: (
        "strongly disagree/非常不同意|disagree/不同意"
        "|somewhat disagree/slightly disagree/有点不同意/有點不同意"
        f"|{NEUTRAL}|somewhat agree/slightly agree/有点同意/有點同意"
        "|agree/同意|strongly agree/非常同意"
    ),
}

NUMERAL = r"[-+−]?[\d.,]+([eE][-+]?\d+)?"


def tidy(label: str) -> str:
    return " ".join(label.casefold().replace("’", "'").split())


def label_values(labels: str, low: float, high: float) -> dict[str, float]:
    if labels:
        return {tidy(label): low + step for step, label in enumerate(labels.split("|"))}
    points = USUAL_LABELS.get(int(high - low) + 1, "").split("|")
    return {
        label: low + step
        for step, point in enumerate(points)
        for label in point.split("/")
        if label
    }


def refuse_answers(table: Table, bad: pd.Series, cause: str) -> None:
    """A wide row has many answers, so the question is named too."""
    if bad.any():
        table.refuse(
            bad,
            "value",
            f"{cause} ({table.frame['question'][bad.to_numpy()].iloc[0].replace('%', '%%')})",
        )


def check_seven_points(table: Table, codes: set[str]) -> None:
    """“Agree” is 4 of 5 or 6 of 7. If many answers never say “somewhat”, the scale is probably not
    what it claims.
    """
    answers = table.frame.loc[table.frame["question"].isin(codes), "value"]
    given, seven = {tidy(answer) for answer in answers.unique()}, label_values("", 1, 7)
    if (
        len(answers) >= 50
        and given & seven.keys()
        and not {seven.get(label) for label in given} & {3, 5}
    ):
        text = _(
            "%(file)s has only five of a seven-point scale's labels. Check min and max, or list "
            "the labels in the questions table."
        )
        raise Refusal(text % {"file": table.name})


def answer_values(table: Table, questions: pd.DataFrame) -> pd.Series:
    """Numbers, labels, or both as in "4 - Agree". NaN for no answer."""
    scales = {row["question"]: row for row in questions.to_dict("records")}
    labels = {
        code: label_values(row["labels"], row["min"], row["max"]) for code, row in scales.items()
    }
    pairs = table.frame[["question", "value"]]
    distinct = pairs.drop_duplicates()
    # A column of numbers holds values even where labels are numbers too, as on a 0 to 10 scale
    # stored from 1.
    worded = set(
        distinct.loc[
            ~distinct["value"].isin(NO_VALUE)
            & ~distinct["value"].str.fullmatch(NUMERAL)
            & ~distinct["value"].map(tidy).isin(NO_ANSWER),
            "question",
        ]
    )

    def as_number(question: str, answer: str) -> str:
        if question in worded and tidy(answer) in labels[question]:
            return repr(labels[question][tidy(answer)])
        if tidy(answer) in NO_ANSWER:
            return ""
        both = re.fullmatch(
            r"\(?([-+]?\d+)\)?(?:\s*[-=:.]\s*|\s+)[^\d\s].*|\D+\(([-+]?\d+)\)", answer
        )
        return both[1] or both[2] if both else answer

    check_seven_points(
        table,
        {
            code
            for code in worded
            if not scales[code]["labels"] and scales[code]["max"] - scales[code]["min"] == 6
        },
    )
    numbers = pd.Series([as_number(*pair) for pair in distinct.to_numpy()], dtype="str")
    text = numbers.take(pairs.groupby(["question", "value"], sort=False).ngroup()).set_axis(
        pairs.index
    )
    cause = _(
        "“%(value)s” is neither a number nor a known label. List the scale's labels in the "
        "questions table."
    )
    refuse_answers(table, ~text.isin(NO_VALUE) & ~text.str.fullmatch(NUMERAL), cause)
    values = replace(table, frame=pairs.assign(value=text)).numbers("value", required=False)
    low, high = (
        pairs["question"].map(questions.set_index("question")[end]).astype(float)
        for end in ("min", "max")
    )
    refuse_answers(
        table, (values < low) | (values > high), _("%(value)s is outside the question's scale.")
    )
    return values


def with_sides(table: Table, column: str, algorithms: Sequence[str]) -> Table:
    """Splits a column such as "knn vs als" or "KNNALS" into left and right."""
    table = table.respelled([column])[0]
    cells, sides = table.filled(column), {}
    for cell in cells.unique():
        joined = [
            (a, b)
            for a, b in permutations(algorithms, 2)
            if re.fullmatch(rf"{re.escape(a)}[\W_]*(vs\W*)?{re.escape(b)}", cell)
        ]
        split = re.split(r"\s+vs\.?\s+|\s*[|/,;]\s*", cell)
        if len(joined) == 1 or (not algorithms and len(split) == 2):
            sides[cell] = joined[0] if joined else tuple(split)
    table.refuse(
        ~cells.isin(list(sides)),
        column,
        _("“%(value)s” does not name two algorithms. List their names with --algorithms."),
    )
    frame = table.frame.drop(columns=column).assign(
        left=cells.map(lambda c: sides[c][0]), right=cells.map(lambda c: sides[c][1])
    )
    return replace(table, frame=frame)


def split_header(header: str, codes: Sequence[str]) -> tuple[str, str] | None:
    """`novelty_1.als` and `als_novelty_1` both give the question and the algorithm."""
    for code in sorted(codes, key=len, reverse=True):
        if found := re.fullmatch(
            rf"{re.escape(code)}[_.:\s-]+(.+)|(.+?)[_.:\s-]+{re.escape(code)}",
            header,
            re.IGNORECASE,
        ):
            return code, found[1] or found[2]
    return None


def lengthened(table: Table, codes: Sequence[str]) -> tuple[Table, Table]:
    """A row per answer, and a row per person with the columns that describe them.

    Row numbers are kept.
    """
    frame = table.frame
    # Qualtrics puts the questions' texts and its own ids under the header.
    if len(frame) > 1 and frame.iloc[1].str.startswith('{"ImportId"').any():
        frame = frame.iloc[2:]
    keys = [
        name for name in ("participant", "algorithm", "left", "right", "position") if name in frame
    ]
    per_list = "algorithm" in keys or "left" in keys
    found = {
        header: (header, "") if per_list else split_header(header, codes)
        for header in frame.columns.difference(keys, sort=False)
        if header in codes or not per_list
    }
    answers = {
        header: meaning
        for header, meaning in found.items()
        if meaning and (per_list or header not in codes)
    }
    if missing := set(codes) - {code for code, _algorithm in answers.values()}:
        raise Refusal(
            _(
                "%(file)s needs the columns question and value, or a column for each question: "
                "%(codes)s. With a row per "
                "person, add an algorithm column or put the algorithm into each header, as in "
                "%(example)s. If one column names a pair, give it as --pair."
            )
            % {"file": table.name, "codes": some(sorted(missing)), "example": f"{codes[0]}.als"}
        )
    if "participant" not in keys:
        if per_list:
            table.require("participant")
        frame, keys = frame.assign(participant=frame.index.astype("str")), ["participant", *keys]
    spelling = {plain(algorithm): algorithm for _code, algorithm in reversed(answers.values())}
    present = {(code, plain(algorithm)) for code, algorithm in answers.values()}
    for header, (_code, algorithm) in answers.items():
        if lacking := [code for code in codes if (code, plain(algorithm)) not in present]:
            text = _(
                "%(file)s: the column “%(column)s” makes “%(name)s” an algorithm, but it has no "
                "column for: %(codes)s."
            )
            raise Refusal(
                text
                % {"file": table.name, "column": header, "name": algorithm, "codes": some(lacking)}
            )
    long = pd.concat(
        frame[keys].assign(
            question=code,
            value=frame[header],
            **({} if per_list else {"algorithm": spelling[plain(algorithm)]}),
        )
        for header, (code, algorithm) in answers.items()
    ).sort_index(kind="stable")
    others = frame.drop(columns=[*answers, *keys[1:]])
    constant = others.groupby("participant").nunique().max() <= 1
    people = others[["participant", *constant.index[constant]]].drop_duplicates("participant")
    return replace(table, frame=long[long["value"] != ""], headers={}), replace(table, frame=people)
