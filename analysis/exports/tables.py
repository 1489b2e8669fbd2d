"""A study's tables for other programs.

They carry pseudonyms only, and while the study is blind nothing that names an arm.
"""

import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _

from analysis.engine import estimate
from analysis.engine.inputs import Settings
from analysis.exports.folders import (
    Files,
    result_files,
)
from analysis.study.collected import Collected, frame_of
from analysis.study.run import analyse_study, steady
from blindtaste.core.errors import Refusal
from blindtaste.core.tables import writing
from panels.bands import WITHHELD
from surveys.building.editing import require_opened
from surveys.design.page_plan import PREFERENCES
from surveys.design.questions.asked import Asked
from surveys.design.questions.base import joined
from surveys.models import Study
from surveys.models.answers import DONT_KNOW
from surveys.taking import cards

ANSWER_COLUMNS = ["participant", "algorithm", "position", "rank", "question", "value"]


def identifiers(names: Iterable[str]) -> list[str]:
    """Distinct names that R formulas, lavaan and SPSS all accept."""
    taken: dict[str, str] = {}
    for name in names:
        stem = re.sub(r"[^\w.]", "_", name).rstrip("._")
        stem = (stem if stem[:1].isalpha() else "x" + stem).encode()[:58].decode(errors="ignore")
        stem += "_" * (
            stem.lower()
            in {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
        )
        free = next(
            n
            for n in (stem, *(f"{stem}_{k}" for k in range(2, len(taken) + 3)))
            if n.lower() not in taken
        )
        taken[free.lower()] = free
    return list(taken.values())


@dataclass
class Export:
    """Its tables are read as they are written out, so get it from `exporting`."""

    study: Study

    def __post_init__(self) -> None:
        self.collected = Collected(self.study)
        self.inputs, self.results = analyse_study(self.collected)
        self.questions = list(self.collected.blueprint.questions.values())

    @cached_property
    def participants(self) -> pd.DataFrame:
        people = self.inputs.participants
        return people.assign(
            included=people["included"].astype(int),
            weight=people["participant"].map(self.results.weights),
        )

    def cells(self, asked: Asked) -> pd.DataFrame:
        rows = self.collected.single_answers(asked)
        # A column with a gap holds its whole numbers as floats.
        values = [
            asked.type.cell(int(v) if isinstance(v, float) and v.is_integer() else v)
            for v in rows["value"]
        ]
        return rows.assign(question=asked.code, value=pd.Series(values, rows.index, dtype=object))[
            ANSWER_COLUMNS
        ]

    def stacked(self, frames: list[pd.DataFrame]) -> pd.DataFrame:
        rows = (
            pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=ANSWER_COLUMNS)
        )
        return rows.assign(
            position=rows["position"].astype("Int64").replace(0, pd.NA),
            rank=rows["rank"].astype("Int64"),
        )

    def other_answers(self) -> pd.DataFrame:
        """Everything that responses.csv lacks, but free text: other questions, and each "don't
        know".
        """
        frames = [
            self.cells(a)
            for a in self.questions
            if not a.type.free_text and (a.question.dont_know or not a.construct)
        ]
        rows = self.stacked(frames)
        return rows[
            ~rows["question"].isin(self.inputs.questions["question"]) | (rows["value"] == DONT_KNOW)
        ]

    def free_text(self) -> pd.DataFrame:
        notes = frame_of(self.collected.everyone.exclude(notes=""), ["pk", "notes"]).set_axis(
            ["participation", "value"], axis=1
        )
        frames = [self.cells(asked) for asked in self.questions if asked.type.free_text]
        notes = self.collected.named(notes).assign(
            algorithm="", position=0, rank=np.nan, question="(interview notes)"
        )
        return self.stacked([*frames, notes[ANSWER_COLUMNS]]).drop(columns="rank")

    @cached_property
    def ratings(self) -> pd.DataFrame:
        """A row per person and list: the answers as given, then each construct's score."""
        ratings = estimate.start(self.inputs, self.results.settings).everyones_ratings
        names = np.array(ratings.algorithms)
        shown = (
            {"algorithm": names[ratings.arm]}
            if ratings.left is None
            else {"left": names[ratings.left], "right": names[ratings.arm]}
        )
        keys = pd.DataFrame(
            {
                "participant": self.participants["participant"].take(ratings.person).array,
                **shown,
                "position": ratings.position,
            }
        )
        codes = list(ratings.questions["question"])
        scores = {
            name + "_score" * (name in {*codes, *keys}): values
            for name, values in ratings.scores.items()
        }
        return pd.concat(
            [
                keys,
                pd.DataFrame(ratings.values, columns=codes).astype("Int8"),
                pd.DataFrame(scores),
            ],
            axis=1,
        )

    def with_people(self, rows: pd.DataFrame) -> pd.DataFrame:
        people = self.participants[self.participants["included"] == 1].drop(
            columns=["included", "status", "exclusion"]
        )
        joined = rows.merge(people, on="participant", suffixes=("", "_person"))
        return joined.set_axis(identifiers(joined.columns), axis=1)

    def long(self) -> pd.DataFrame:
        return self.with_people(self.ratings)

    def wide(self) -> pd.DataFrame:
        """A row per person.

        Headers end in the algorithm, or where there is none in the position; rounds are numbered.
        """
        rows = self.ratings
        if self.study.paired or self.collected.arms_withheld:
            suffix, rows = rows["position"].astype("str"), rows.drop(columns="position")
        else:
            suffix, rows = rows["algorithm"].astype("str"), rows.drop(columns="algorithm")
            if self.study.rounds > 1:
                suffix += "." + (
                    (rows["position"] - 1) // self.collected.blueprint.screens_per_round + 1
                ).astype("str")
        parts = [
            part.set_index("participant").add_suffix(f".{name}")
            for name, part in rows.groupby(suffix)
        ]
        frame = pd.concat(parts, axis=1) if parts else rows.set_index("participant")
        return self.with_people(frame.rename_axis("participant").reset_index())

    def page_times(self) -> pd.DataFrame:
        """With the order of questions and choices, where they were shuffled."""
        pages = self.collected.pages
        orders = [order or {} for order in pages["order"]]
        return pages[["participant", "step", "position", "seconds"]].assign(
            question_order=["|".join(order.get("questions", [])) for order in orders],
            choice_order=[
                "; ".join(f"{code}={joined(c)}" for code, c in order.get("choices", {}).items())
                for order in orders
            ],
        )

    def items_in(self, shown: pd.DataFrame) -> pd.DataFrame:
        shown = shown[shown["items"].map(len) > 0]
        texts = [
            text
            for items, texts in zip(shown["items"], shown["explanations"], strict=True)
            for text in texts or [""] * len(items)
        ]
        rows = (
            shown.drop(columns="explanations").explode("items").rename(columns={"items": "item_id"})
        )
        titles = {
            key: item.title
            for key, item in cards.items_by_key(
                self.collected.blueprint, rows["item_id"].unique()
            ).items()
        }
        rows = rows.assign(
            rank=rows.groupby(level=0).cumcount() + 1,
            title=rows["item_id"].map(titles),
            explanation=texts,
        )
        rows["side"] = rows["side"].map({0: "left", 1: "right"}) if self.study.paired else ""
        columns = [
            "participant",
            "algorithm",
            "position",
            "side",
            "round",
            "rank",
            "item_id",
            "title",
            "explanation",
            "context",
            "shared",
        ]
        return rows.astype({"shared": int})[columns]

    def preferences(self) -> pd.DataFrame:
        rows = self.collected.answers_to(f"*{PREFERENCES}")
        picks = [
            (person, *pick)
            for person, value in zip(rows["participant"], rows["value"], strict=True)
            for pick in value
        ]
        return pd.DataFrame(picks, columns=["participant", "item_id", "rating"]).astype(
            {"rating": "Int64"}
        )

    def codebook(self) -> pd.DataFrame:
        rows = []
        for asked in self.questions:
            question = asked.question
            for language in (
                code
                for code in self.study.possible_languages
                if code in asked.wording or code == self.study.language
            ):
                options = (
                    asked.type.options(asked, language)
                    + [(DONT_KNOW, "don't know")] * question.dont_know
                )
                described = (
                    asked.code,
                    asked.construct or "",
                    question.type,
                    question.place,
                    int(question.reversed),
                    question.role,
                )
                rows += [
                    (*described, language, asked.text(language), value, label)
                    for value, label in options or [("", "")]
                ]
        return pd.DataFrame(
            rows,
            columns=[
                "question",
                "construct",
                "type",
                "place",
                "reversed",
                "use",
                "language",
                "text",
                "value",
                "label",
            ],
        )

    def tables(self) -> Iterator[tuple[str, Iterable[pd.DataFrame]]]:
        """Each in one or more parts."""
        yield from ((name, [frame]) for name, frame in self.whole_tables())
        if not self.study.blind:
            yield "items_shown", map(self.items_in, self.collected.shown())

    def whole_tables(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """One at a time, so that only one large table is in memory."""
        yield from {"responses": self.inputs.responses, "questions": self.inputs.questions}.items()
        yield from {"participants": self.participants, "population": self.inputs.population}.items()
        yield from {
            "measures": self.inputs.measures,
            "assignments": self.inputs.assignments,
        }.items()
        makers = [self.long, self.wide, self.other_answers, self.page_times, self.codebook]
        makers += [self.preferences] if self.collected.blueprint.preferences else []
        makers += [] if self.study.blind else [self.free_text]
        for make in makers:
            yield make.__name__, make()
        if self.study.double_blind and not self.study.blind:
            yield (
                "arms",
                pd.DataFrame(
                    [(arm.code, arm.name) for arm in self.collected.blueprint.conditions],
                    columns=["code", "algorithm"],
                ),
            )

    def settings(self) -> Settings:
        """With which `analyze` scores this export.

        After anonymising, the weights may be all that is left to go by.
        """
        settings = self.results.settings
        weighted_on = self.participants[
            [name for name in [settings.strata, *settings.rake] if name]
        ]
        if self.study.results_final and (
            settings.importance or (weighted_on == WITHHELD).any(axis=None)
        ):
            return replace(
                settings,
                strata=None,
                rake=[],
                importance="weight" if len(self.results.weights) else None,
            )
        return settings

    def files(self, for_excel: bool = False) -> Files:
        yield "analysis.json", [self.settings().to_json().encode()]
        yield from result_files(self.results, for_excel)
        for name, parts in self.tables():
            chunks = (
                writing.csv_chunks(part, for_excel and not index, header=not index)
                for index, part in enumerate(parts)
            )
            yield f"{name}.csv", chain.from_iterable(chunks)

    def workbook(self) -> bytes:
        sheets = {"scores": self.results.scores, "differences": self.results.differences}
        return writing.workbook(sheets | {name: pd.concat(parts) for name, parts in self.tables()})

    def spss(self) -> bytes:
        try:
            import pyreadstat
        except ImportError:
            raise Refusal(_("SPSS files need an extra package: pip install pyreadstat")) from None
        frame, language = self.long(), self.study.language
        asked = {
            name: a
            for name, code in zip(frame, self.ratings, strict=False)
            for a in self.questions
            if a.code == code
        }
        numeric = {name: float for name in frame if pd.api.types.is_numeric_dtype(frame[name])}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "long.sav")
            pyreadstat.write_sav(
                frame.astype(dict.fromkeys(frame, object) | numeric),
                path,
                column_labels={name: a.text(language)[:80] for name, a in asked.items()},
                variable_value_labels={
                    name: {v: label[:40] for v, label in a.type.options(a, language)}
                    for name, a in asked.items()
                },
            )
            return path.read_bytes()


@contextmanager
def exporting(study: Study) -> Iterator[Export]:
    require_opened(study)
    with steady(study):
        yield Export(study)
