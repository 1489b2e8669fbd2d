"""The only code that turns a study's rows into DataFrames."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import Exists, OuterRef, QuerySet

from analysis.engine.inputs import BOOKKEEPING
from analysis.study import targets
from panels import sampling
from panels.bands import WITHHELD
from surveys.design.blueprint import Blueprint
from surveys.design.questions.asked import Asked
from surveys.models import Exposure, Kind, Page, Participation, Place, Status, Study
from surveys.models.answers import DONT_KNOW

CHUNK_ROWS = 20_000
FEWEST_PEOPLE_PER_ARM = 5
ACROSS_ARMS = "stratum_across_arms"
OWN_COLUMNS = {
    *BOOKKEEPING,
    "stratum",
    ACROSS_ARMS,
    "mode",
    "language",
    "algorithm",
    "position",
    "left",
    "right",
}


def chunks(rows: QuerySet, columns: list[str]) -> Iterator[pd.DataFrame]:
    values = rows.values_list(*columns).iterator(CHUNK_ROWS)
    yield pd.DataFrame(list(islice(values, CHUNK_ROWS)), columns=columns)
    while batch := list(islice(values, CHUNK_ROWS)):
        yield pd.DataFrame(batch, columns=columns)


def frame_of(rows: QuerySet, columns: list[str]) -> pd.DataFrame:
    return pd.concat(chunks(rows, columns), ignore_index=True)


class Collected:
    """What a study has collected, under pseudonyms and the arms' labels. Previews never get in.

    It reads as it is asked, so use it inside `studies.steady`.
    """

    def __init__(self, study: Study) -> None:
        self.study, self.blueprint = study, Blueprint(study)
        self.kind = Kind.counted_in(study)
        self.everyone: QuerySet[Participation] = study.participations.filter(kind=self.kind)
        consented = self.everyone.exclude(consented_at=None).exclude(status=Status.WITHDRAWN)
        columns = (
            "pk pseudonym attributes stratum__label status step exclusion flags mode language "
            "consent_version consented_at seconds"
        )
        self.people = frame_of(consented, columns.split()).sort_values("pseudonym").set_index("pk")

    @cached_property
    def arms_withheld(self) -> bool:
        """While blind, until each arm has enough people: one try of the link would show which code
        is which list.
        """
        if not self.study.blind or self.study.simulated:
            return False
        counted = self.everyone.filter(status=Status.COMPLETE, exclusion="")
        for condition in self.blueprint.conditions:
            raters = counted.filter(
                Exists(Exposure.objects.filter(participation=OuterRef("pk"), condition=condition))
            )
            if raters[:FEWEST_PEOPLE_PER_ARM].count() < FEWEST_PEOPLE_PER_ARM:
                return True
        return False

    @cached_property
    def labels(self) -> dict[int, str]:
        label = (lambda _condition: WITHHELD) if self.arms_withheld else self.blueprint.arm_label
        return {condition.pk: label(condition) for condition in self.blueprint.conditions}

    def column_for(self, attribute: str) -> str:
        """An attribute's name in the tables, where `weight` or `status` would clash
        with our own.
        """
        return f"panel_{attribute}" if attribute in OWN_COLUMNS else attribute

    def category_column(self, attribute: str) -> str:
        return (
            f"{attribute}_band"
            if attribute in self.study.frozen.cuts
            else self.column_for(attribute)
        )

    def named(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Puts pseudonyms in place of ids, and drops the rows of anyone who is not among the
        people.
        """
        place = self.people.index.get_indexer(rows.pop("participation"))
        rows.insert(
            0,
            "participant",
            pd.Categorical.from_codes(place, self.people["pseudonym"].astype("str")),
        )
        return rows[place >= 0]

    @cached_property
    def participants(self) -> pd.DataFrame:
        people, study = self.people.reset_index(drop=True), self.study
        expected = [*study.frozen.attributes, *self.blueprint.profile]
        given = people["attributes"].tolist()
        attributes = pd.DataFrame(
            {name: [row.get(name, "") for row in given] for name in expected},
            people.index,
            dtype="str",
        )
        for name, cuts in study.frozen.cuts.items():
            banded_already = study.results_final and name in study.frozen.attributes
            numbers = pd.to_numeric(attributes[name], errors="coerce")
            attributes[f"{name}_band"] = (
                attributes[name] if banded_already else sampling.banded(numbers, cuts)
            )
        if study.arm_column not in study.frozen.rake or study.blind:
            attributes = attributes.drop(columns=study.arm_column, errors="ignore")
        attributes = attributes.rename(columns=self.column_for)
        no_stratum = WITHHELD if study.results_final and not self.blueprint.open_link else ""
        consented = pd.to_datetime(people["consented_at"], utc=True)
        attributes.insert(0, "participant", people["pseudonym"].astype("str"))
        stratum = people["stratum__label"].fillna(no_stratum).astype("str")
        if targets.strata_cross_arms(study):
            attributes[ACROSS_ARMS] = targets.strata_across_arms(study, stratum)
        return attributes.assign(
            included=(people["status"] == Status.COMPLETE) & (people["exclusion"] == ""),
            stratum=stratum,
            status=people["status"].astype("str"),
            weight=np.nan,
            mode=people["mode"].astype("str"),
            language=people["language"].astype("str"),
            flags=people["flags"].map("|".join).astype("str"),
            exclusion=people["exclusion"].astype("str"),
            consent_version=people["consent_version"].astype("Int64"),
            consented_on=consented.dt.strftime(
                "%Y-%m-%d"
            ),  # a time of day could be matched with a platform's log
            seconds=people["seconds"].astype(float),
        )

    @cached_property
    def population(self) -> pd.DataFrame:
        frozen = self.study.frozen
        margins = {"stratum": frozen.sizes} | {
            self.category_column(n): c for n, c in frozen.margins.items()
        }
        if targets.strata_cross_arms(self.study):
            margins[ACROSS_ARMS] = targets.sizes_across_arms(self.study)
        rows = [
            (name, category, counts[category])
            for name, counts in margins.items()
            for category in sampling.in_order(counts)
        ]
        frame = pd.DataFrame(rows, columns=["variable", "category", "count"])
        return frame.astype({"count": int}) if (frame["count"] % 1 == 0).all() else frame

    def exposure_chunks(self, *extra: str) -> Iterator[pd.DataFrame]:
        """By pseudonym, position and side.

        With their items, all of a large study's lists would fill the memory.
        """
        rows = Exposure.objects.filter(
            participation__study=self.study, participation__kind=self.kind
        )
        rows = rows.order_by("participation__pseudonym", "position", "side")
        for chunk in chunks(rows, ["participation", "position", "side", "condition", *extra]):
            chunk = chunk.rename(columns={"condition": "algorithm"})  # its name in every table
            frame = self.named(chunk).astype({"position": int, "side": int})
            yield frame.assign(
                algorithm=pd.Categorical(
                    frame["algorithm"].map(self.labels), sorted(set(self.labels.values()))
                )
            )

    @cached_property
    def exposures(self) -> pd.DataFrame:
        return pd.concat(self.exposure_chunks("round", "latency"), ignore_index=True)

    def shown(self) -> Iterator[pd.DataFrame]:
        """With the items, which would tell the arms apart: never while the study is blind."""
        assert not self.study.blind
        return self.exposure_chunks("round", "items", "explanations", "context", "shared")

    @cached_property
    def _pages_and_answers(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        rows = Page.objects.filter(participation__study=self.study, participation__kind=self.kind)
        pages, answers = [], []
        for chunk in chunks(
            rows, ["participation", "step", "position", "seconds", "order", "answers"]
        ):
            answers.append(pd.DataFrame(chunk.pop("answers").tolist(), chunk.index))
            pages.append(chunk.assign(order=[order or None for order in chunk["order"]]))
        frame = self.named(pd.concat(pages, ignore_index=True)).astype({"position": int})
        frame = frame.sort_values(["participant", "position"], kind="stable")
        return frame, pd.concat(answers, ignore_index=True).loc[frame.index]

    @property
    def pages(self) -> pd.DataFrame:
        return self._pages_and_answers[0]

    def answers_to(self, code: str) -> pd.DataFrame:
        """participant, position and the stored value, for everyone who answered."""
        pages, answers = self._pages_and_answers
        values = answers[code] if code in answers else pd.Series(np.nan, pages.index)
        return pages[["participant", "position"]].assign(value=values)[values.notna()]

    @cached_property
    def screens(self) -> pd.DataFrame:
        """A row per person and position, with `algorithm`, or side by side with `left`
        and `right`.
        """
        sides = [
            self.exposures.loc[
                self.exposures["side"] == side, ["participant", "position", "algorithm"]
            ]
            for side in (0, 1)
        ]
        if not self.study.paired:
            return sides[0]
        return (
            sides[0]
            .rename(columns={"algorithm": "left"})
            .merge(sides[1].rename(columns={"algorithm": "right"}))
        )

    @cached_property
    def scored_questions(self) -> list[Asked]:
        return [asked for asked in self.blueprint.questions.values() if asked.construct]

    @cached_property
    def questions(self) -> pd.DataFrame:
        language = self.study.language
        rows = [
            (
                a.code,
                a.construct,
                int(a.question.reversed),
                a.points[0],
                a.points[-1],
                a.text(language),
                self.labels_of(a),
            )
            for a in self.scored_questions
        ]
        return pd.DataFrame(
            rows, columns=["question", "construct", "reversed", "min", "max", "text", "labels"]
        )

    def labels_of(self, asked: Asked) -> str:
        return "|".join(
            label.replace("|", "/")
            for _value, label in asked.type.options(asked, self.study.language)
        )

    @cached_property
    def responses(self) -> pd.DataFrame:
        pages, answers = self._pages_and_answers
        codes = [asked.code for asked in self.scored_questions]
        values = (
            answers.reindex(columns=codes).apply(pd.to_numeric, errors="coerce").to_numpy(float)
        )  # "don't know" is missing
        row, column = np.nonzero(~np.isnan(values))
        screens = pages[["participant", "position"]].merge(self.screens, how="left")
        screens = screens[["participant", *self.screens.columns[2:], "position"]]
        return (
            screens.take(row)
            .reset_index(drop=True)
            .assign(
                question=pd.Categorical.from_codes(column, pd.Index(codes, dtype="str")),
                value=values[row, column].astype(np.int8),
            )
        )

    def single_answers(self, asked: Asked) -> pd.DataFrame:
        """A row per field that was answered: with its list's position, side and algorithm, and its
        item's rank.
        """
        rows = self.answers_to(asked.code).assign(side=0, rank=np.nan)
        on_items = asked.question.place == Place.ITEM
        if on_items or asked.type.needs_lists:
            rows = rows.explode("value")
            index = rows.groupby(level=0).cumcount()
            sides = 1 + self.study.paired
            rows = rows.assign(
                side=index % sides,
                position=rows["position"].mask(rows["position"] == 0, index // sides + 1),
            )
        elif self.study.paired:
            rows["side"] = -1  # about the pair, so about neither algorithm
        if on_items:
            rows = rows.reset_index(drop=True).explode("value")
            rows["rank"] = rows.groupby(level=0).cumcount() + 1
        rows = rows[rows["value"].notna()]
        rows = rows.merge(
            self.exposures[["participant", "position", "side", "algorithm"]], how="left"
        )
        return rows.assign(algorithm=rows["algorithm"].astype("str").fillna(""))

    def given_answers(self, asked: Asked) -> pd.DataFrame:
        rows = self.single_answers(asked)
        return rows[np.array([value != DONT_KNOW for value in rows["value"]], dtype=bool)]

    @cached_property
    def assignments(self) -> pd.DataFrame:
        steps = list(self.blueprint.steps.values())
        furthest = dict(
            zip(
                self.blueprint.steps,
                np.maximum.accumulate([step.position for step in steps]),
                strict=True,
            )
        )
        people: Any = self.people.set_index("pseudonym")
        rows = self.exposures[["participant", "position", "algorithm"]]
        reached = people["step"].map(furthest).to_numpy()[rows["participant"].cat.codes]
        rows = rows.assign(reached=(rows["position"] <= reached).astype(int))
        # Which arm's recommender failed could give its name away.
        return (
            rows[~rows["participant"].isin(people.index[people["status"] == Status.FAILED])]
            if self.study.blind
            else rows
        )
