"""Free text, of which a decision's page quotes a little."""

import pandas as pd

from analysis.engine.comments import with_only_arms
from analysis.engine.inputs import COMMENT_COLUMNS
from analysis.readers.inputs import Reader

INTERVIEW_NOTES = "(interview notes)"  # in place of a question's code


def read_comments(read: Reader, lists: pd.DataFrame) -> pd.DataFrame:
    """An export's codebook tells which questions were about the person. Those are left out.

    With no codebook, only what names an algorithm is known to be about a list.
    """
    comments = read.details("free_text", COMMENT_COLUMNS)
    codebook = read.details("codebook", ["question", "place"])
    if codebook.empty:
        return comments[comments["algorithm"] != ""]
    about_person = [INTERVIEW_NOTES, *codebook.loc[codebook["place"] == "before", "question"]]
    return with_only_arms(comments[~comments["question"].isin(about_person)], lists)
