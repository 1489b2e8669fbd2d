"""The answers to one question, of any type, as a table."""

import numpy as np
import pandas as pd

from analysis.study.collected import EXPOSURE_KEYS, LEFT, Collected
from surveys.design.questions.asked import Asked
from surveys.models import Place
from surveys.models.answers import DONT_KNOW

NO_POSITION = 0  # that of a page before or after the lists
NEITHER_SIDE = -1


def stored_answers(collected: Collected, code: str) -> pd.DataFrame:
    """A row per page that has an answer: participant, position and the value as it is stored."""
    pages, answers = collected.answered
    values = answers[code] if code in answers else pd.Series(np.nan, pages.index)
    every_page = pages[["participant", "position"]].assign(value=values)
    return every_page[values.notna()]


def single_answers(collected: Collected, asked: Asked) -> pd.DataFrame:
    """A row per field that was answered.

    Each has its list's position, side and algorithm, and its item's rank. The algorithm is "" for
    an answer that is about no one list.
    """
    paired = collected.study.paired
    on_items = asked.question.place == Place.ITEM
    answers = stored_answers(collected, asked.code).assign(side=LEFT, rank=np.nan)
    if on_items or asked.type.needs_lists:
        answers = one_row_per_list(answers, lists_per_screen=2 if paired else 1)
    elif paired:
        answers["side"] = NEITHER_SIDE  # about the pair, so about neither algorithm
    if on_items:
        answers = one_row_per_item(answers)
    answers = answers[answers["value"].notna()]
    answers = answers.merge(collected.exposures[[*EXPOSURE_KEYS, "algorithm"]], how="left")
    return answers.assign(algorithm=answers["algorithm"].astype("str").fillna(""))


def one_row_per_list(page_answers: pd.DataFrame, lists_per_screen: int) -> pd.DataFrame:
    """Unpacks answers that hold a value for each list on their page, from left to right.

    A page at the end shows all of a person's lists, so there a value's place gives its position.
    """
    list_answers = page_answers.explode("value")
    place = list_answers.groupby(level=0).cumcount()
    positions = list_answers["position"]
    return list_answers.assign(
        side=place % lists_per_screen,
        position=positions.mask(positions == NO_POSITION, place // lists_per_screen + 1),
    )


def one_row_per_item(list_answers: pd.DataFrame) -> pd.DataFrame:
    """Unpacks answers that hold a value for each item of their list, from the top."""
    item_answers = list_answers.reset_index(drop=True).explode("value")
    item_answers["rank"] = item_answers.groupby(level=0).cumcount() + 1
    return item_answers


def definite_answers(collected: Collected, asked: Asked) -> pd.DataFrame:
    """The single answers other than "don't know"."""
    answers = single_answers(collected, asked)
    is_definite = np.array([value != DONT_KNOW for value in answers["value"]], dtype=bool)
    return answers[is_definite]
