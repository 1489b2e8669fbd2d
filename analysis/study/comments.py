"""What people wrote in their own words. It could name the items, so a blind study has none."""

import pandas as pd

from analysis.engine.comments import with_only_arms
from analysis.engine.inputs import COMMENT_COLUMNS
from analysis.study.answers import single_answers
from analysis.study.collected import Collected
from surveys.design.blueprint import Blueprint
from surveys.design.questions.asked import Asked
from surveys.models import Place


def comment_questions(blueprint: Blueprint) -> list[Asked]:
    """What is asked before the lists is about the person."""
    in_words = [asked for asked in blueprint.questions.values() if asked.type.free_text]
    return [asked for asked in in_words if asked.question.place != Place.BEFORE]


def comments_table(collected: Collected) -> pd.DataFrame:
    """Where someone had only one condition, all that they wrote goes with it."""
    questions = [] if collected.study.blind else comment_questions(collected.blueprint)
    if not questions:
        return pd.DataFrame(columns=COMMENT_COLUMNS)
    parts = [single_answers(collected, asked).assign(question=asked.code) for asked in questions]
    comments = pd.concat(parts, ignore_index=True)[COMMENT_COLUMNS].astype("str")
    return with_only_arms(comments[comments["value"] != ""], collected.exposures)
