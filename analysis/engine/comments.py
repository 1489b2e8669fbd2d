"""What people wrote: whose algorithm it is about, and which of it a report quotes."""

import pandas as pd

from analysis.engine.estimate import Analysis

QUOTED_EACH = 3
SEED = 1
CONTACT = r"[@＠]|(?:[0-9０-９][ .()-]*){6}"  # an address, or a number as long as a phone's


def with_only_arms(comments: pd.DataFrame, lists: pd.DataFrame) -> pd.DataFrame:
    """All that someone wrote goes with their algorithm, if among the `lists` they had only one."""
    theirs = lists[lists["participant"].isin(comments["participant"])]
    arms = theirs[["participant", "algorithm"]].astype("str").drop_duplicates()
    only_arms = arms.drop_duplicates("participant", keep=False).set_index("participant")
    own_arms = comments["participant"].map(only_arms["algorithm"]).astype("str")
    return comments.assign(algorithm=own_arms.fillna(comments["algorithm"]))


def drawn(analysis: Analysis) -> pd.DataFrame:
    """A few on each algorithm, and a few on none. Chance picks them, so that nobody else does.

    A report gets passed on, so it quotes nothing that looks like a way to reach someone.
    """
    comments = analysis.tables.comments
    comments = comments[comments["participant"].isin(analysis.people["participant"])]
    comments = comments[~comments["value"].astype("str").str.contains(CONTACT)]
    if comments.empty:
        return pd.DataFrame()
    shuffled = comments.sort_values(list(comments.columns)).sample(frac=1, random_state=SEED)
    different = shuffled.drop_duplicates(["algorithm", "value"])
    quoted = different.groupby("algorithm").head(QUOTED_EACH).drop(columns="participant")
    return quoted.sort_values("algorithm", kind="stable", ignore_index=True)
