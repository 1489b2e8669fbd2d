"""Which question, and which algorithm, each column of a wide table of answers is about."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.labelling import as_written

HEADER_SEPARATOR = r"[_.:\s-]+"
# A grid's question and its row: in brackets, or after a dash as in Qualtrics.
GRID_HEADERS = [re.compile(r"(?s)(.+?)\s*\[(.+)\]"), re.compile(r"(?s)(.+) - (.+)")]


@dataclass(frozen=True)
class AnswerColumn:
    name: str  # in the table
    code: str  # the question's
    algorithm: str = ""  # or the rest of its header, where each row names its algorithm


class Questions:
    """A header names a question by its code, or by its text."""

    def __init__(self, questions: pd.DataFrame) -> None:
        self.codes = list(questions["question"])
        texts = questions["text"].map(plain)
        has_own_text = (texts != "") & ~texts.duplicated(keep=False)
        by_text = dict(zip(texts[has_own_text], questions["question"][has_own_text], strict=True))
        self.by_name = by_text | {plain(code): code for code in self.codes}

    def code_of(self, name: str) -> str | None:
        return name if name in self.codes else self.by_name.get(plain(name))

    def column(self, name: str, label: str = "") -> AnswerColumn | None:
        """`label` is what else the file calls the column."""
        if name in self.codes:
            return AnswerColumn(name, name)
        readings = [self.reading(header) for header in filter(None, [as_written(name), label])]
        parts = [reading for reading in readings if reading]
        # In Q1_2, the 2 is only a row of a matrix, and a grid's row may not name its grid.
        parts.sort(key=lambda reading: reading[1].isdecimal() or not reading[1])
        return AnswerColumn(name, *parts[0]) if parts else None

    def reading(self, header: str) -> tuple[str, str] | None:
        """The question's code, and the rest of the header."""
        if code := self.code_of(header):
            return code, ""
        return self.in_grid(header) or self.joined(header)

    def in_grid(self, header: str) -> tuple[str, str] | None:
        """`sat_1 [als]` and `als[sat_1]` both give the question and the algorithm."""
        for pattern in GRID_HEADERS:
            if parts := pattern.fullmatch(header):
                stem, row = parts.groups()
                if code := self.code_of(row):
                    return code, stem
                if code := self.code_of(stem):
                    return code, row
        return None

    def joined(self, header: str) -> tuple[str, str] | None:
        """As in `novelty_1.als` and `als_novelty_1`."""
        # The longest first, as one code may be part of another.
        for code in sorted(self.codes, key=len, reverse=True):
            if code.lower() not in header.lower():
                continue
            code_first = re.escape(code) + HEADER_SEPARATOR + "(.+)"
            code_last = "(.+?)" + HEADER_SEPARATOR + re.escape(code) + r"\.?"  # R's, for a bracket
            for pattern in (code_first, code_last):
                if match := re.fullmatch(pattern, header, re.IGNORECASE):
                    return code, match[1].rstrip(".")
        return None


def answer_columns(
    names: Sequence[str], labels: Mapping[str, str], questions: Questions
) -> list[AnswerColumn]:
    columns = [questions.column(name, labels.get(name, "")) for name in names]
    return [column for column in columns if column]


def one_per_question(file: str, columns: Sequence[AnswerColumn]) -> list[AnswerColumn]:
    """Where each row names its algorithm. A column that is a question and no more comes first."""
    exact_codes = {column.code for column in columns if not column.algorithm}
    wanted = [column for column in columns if not (column.algorithm and column.code in exact_codes)]
    # Each arm's branch of a survey may have its own copy of a question.
    return [AnswerColumn(column.name, column.code) for column in wanted]


def check_none_twice(file: str, columns: Sequence[AnswerColumn]) -> None:
    names: dict[tuple[str, str], str] = {}
    for column in columns:
        first = names.setdefault((column.code, plain(column.algorithm)), column.name)
        if first != column.name:
            text = _("%(file)s has two columns for the question “%(code)s”: %(names)s.")
            both = some([first, column.name])
            raise Refusal(text % {"file": file, "code": column.code, "names": both})


def check_every_algorithm(file: str, columns: Sequence[AnswerColumn], codes: Sequence[str]) -> None:
    """Each needs a column for every question. This catches a typo, and `trust_1_time`."""
    check_none_twice(file, [column for column in columns if column.algorithm])
    present = {(column.code, plain(column.algorithm)) for column in columns}
    for column in columns:
        algorithm = plain(column.algorithm)
        lacking = [code for code in codes if (code, algorithm) not in present]
        if lacking:
            text = _(
                "%(file)s: the column “%(column)s” makes “%(name)s” an algorithm, but it has no "
                "column for: %(codes)s."
            )
            values = {
                "file": file,
                "column": column.name,
                "name": column.algorithm,
                "codes": some(lacking),
            }
            raise Refusal(text % values)
