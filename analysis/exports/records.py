"""The tables of an export that the analysis does not read: the rest of what was asked and shown."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from analysis.readers.comments import INTERVIEW_NOTES
from analysis.study import behaviour, items
from analysis.study.answers import NO_POSITION, single_answers, stored_answers
from analysis.study.collected import LEFT, RIGHT, Collected
from surveys.design.blueprint import Blueprint
from surveys.design.questions.asked import Asked
from surveys.design.questions.base import joined
from surveys.models.answers import DONT_KNOW, PREFERENCES_CODE

ANSWER_COLUMNS = ["participant", "algorithm", "position", "rank", "question", "value"]
ITEM_COLUMNS = [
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
    "row",
    "row_number",
    "place_in_row",
    "own_item",
]
CODEBOOK_COLUMNS = [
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
]
SIDE_NAMES = {LEFT: "left", RIGHT: "right"}


def other_answers(collected: Collected) -> pd.DataFrame:
    """All that no construct scores, but free text: other questions, and each "don't know"."""
    parts = []
    scored_codes = []
    for asked in collected.questions:
        has_own_table = asked.construct or asked.person_construct
        if has_own_table:
            scored_codes.append(asked.code)
        wholly_in_responses = has_own_table and not asked.question.dont_know
        if not (asked.type.free_text or wholly_in_responses):
            parts.append(answer_cells(collected, asked))
    answers = stacked(parts)
    is_scored = answers["question"].isin(scored_codes)
    return answers[~is_scored | (answers["value"] == DONT_KNOW)]


def free_text(collected: Collected) -> pd.DataFrame:
    """Not for a blind study: people's words could name the items, and so give an arm away."""
    questions = collected.questions
    parts = [answer_cells(collected, asked) for asked in questions if asked.type.free_text]
    return stacked([*parts, interview_notes(collected)]).drop(columns="rank")


def interview_notes(collected: Collected) -> pd.DataFrame:
    """As if they were answers to one more question."""
    notes = collected.people.loc[collected.people["notes"] != "", "notes"]
    notes = pd.DataFrame({"participation": notes.index, "value": notes.to_numpy()})
    notes = collected.under_pseudonyms(notes)
    notes = notes.assign(algorithm="", position=NO_POSITION, rank=np.nan, question=INTERVIEW_NOTES)
    return notes[ANSWER_COLUMNS]


def answer_cells(collected: Collected, asked: Asked) -> pd.DataFrame:
    """A row per field that was answered, with a value that fits one cell."""
    answers = single_answers(collected, asked)
    cells = []
    for value in answers["value"]:
        # A column with a gap holds its whole numbers as floats.
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        cells.append(asked.type.cell(value))
    values = pd.Series(cells, answers.index, dtype=object)
    return answers.assign(question=asked.code, value=values)[ANSWER_COLUMNS]


def stacked(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """One table of answers, with empty cells for a position or a rank that does not apply."""
    no_answers = pd.DataFrame(columns=ANSWER_COLUMNS)
    answers = pd.concat(parts or [no_answers], ignore_index=True)
    return answers.assign(
        position=answers["position"].astype("Int64").replace(NO_POSITION, pd.NA),
        rank=answers["rank"].astype("Int64"),
    )


def page_times(collected: Collected) -> pd.DataFrame:
    """A row per page but those of text, with the order of whatever was shuffled on it."""
    steps = collected.blueprint.steps.values()
    keys = [step.key for step in steps if not (step.is_text or collected.withheld.time_on(step))]
    pages = collected.pages[collected.pages["step"].isin(keys)]
    shuffled = pages.loc[pages["order"].astype(bool), "order"]
    questions = shuffled.map(lambda order: "|".join(order.get("questions", [])))
    choices = shuffled.map(lambda order: choice_order(order.get("choices", {})))
    return pages[["participant", "step", "position", "seconds"]].assign(
        question_order=questions.astype("str").reindex(pages.index, fill_value=""),
        choice_order=choices.astype("str").reindex(pages.index, fill_value=""),
    )


def choice_order(choices_by_code: Mapping[str, Sequence[str]]) -> str:
    return "; ".join(f"{code}={joined(choices)}" for code, choices in choices_by_code.items())


def items_shown(collected: Collected) -> Iterator[pd.DataFrame]:
    """A row per item of every list, in chunks. Not for a blind study."""
    for lists in collected.exposures_with_items():
        lists = with_side_names(lists, collected).astype({"side": "category", "shared": int})
        lists["participant"] = lists["participant"].cat.remove_unused_categories()
        yield items.items_in(lists, collected.blueprint)[ITEM_COLUMNS]


def with_side_names(table: pd.DataFrame, collected: Collected) -> pd.DataFrame:
    return table.assign(side=table["side"].map(SIDE_NAMES) if collected.study.paired else "")


def choices(collected: Collected) -> pd.DataFrame:
    return about_items(behaviour.choices(collected), collected)


def actions(collected: Collected) -> pd.DataFrame:
    return about_items(behaviour.actions(collected), collected)


def about_items(ranked: pd.DataFrame, collected: Collected) -> pd.DataFrame:
    """While the study is blind they have only a rank: items and rows would tell the arms apart."""
    if not collected.study.blind:
        ranked = items.with_details(collected, ranked)
    first = ["participant", "algorithm"]
    return with_side_names(ranked, collected)[[*first, *ranked.columns.drop(first)]]


def preferences(collected: Collected) -> pd.DataFrame:
    """A row per item that someone picked for the recommenders to start from."""
    answers = stored_answers(collected, PREFERENCES_CODE)
    rows = []
    for participant, picks in zip(answers["participant"], answers["value"], strict=True):
        rows += [(participant, item_id, rating) for item_id, rating in picks]
    table = pd.DataFrame(rows, columns=["participant", "item_id", "rating"])
    return table.astype({"rating": "Int64"})


def codebook(blueprint: Blueprint) -> pd.DataFrame:
    """A row per question, language and possible answer."""
    study = blueprint.study
    rows = []
    for asked in blueprint.questions.values():
        for language in study.possible_languages:
            if language == study.language or language in asked.wording:
                rows += codebook_rows(asked, language)
    return pd.DataFrame(rows, columns=CODEBOOK_COLUMNS)


def codebook_rows(asked: Asked, language: str) -> list[tuple[object, ...]]:
    question = asked.question
    options = list(asked.type.options(asked, language))
    if question.dont_know:
        options.append((DONT_KNOW, "don't know"))
    if not options:
        options.append(("", ""))  # so that an open question has a row too
    description = (
        asked.code,
        asked.construct or asked.person_construct or "",
        question.type,
        question.place,
        int(question.reversed),
        question.role,
        language,
        asked.text(language),
    )
    return [(*description, value, label) for value, label in options]


def arms(blueprint: Blueprint) -> pd.DataFrame:
    """The key to the codes, so never for a study that is still blind."""
    rows = [(condition.code, condition.name) for condition in blueprint.conditions]
    return pd.DataFrame(rows, columns=["code", "algorithm"])
