"""The scores in the two shapes that statistics programs want, with names that they accept."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from analysis.engine import estimate
from analysis.engine.conditions import ALGORITHM, ARM_COLUMNS
from analysis.engine.inputs import Settings, Tables
from analysis.study import behaviour
from analysis.study.collected import LEFT, RIGHT, Collected

SPSS_KEYWORDS = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
LONGEST_STEM_BYTES = 58  # SPSS takes 64, and a name that is taken needs room for a number


def ratings_table(inputs: Tables, settings: Settings) -> pd.DataFrame:
    """A row per person and list: the answers as given, then each construct's score."""
    ratings = estimate.start(inputs, settings).everyones_ratings
    algorithms = np.array(ratings.algorithms)
    if ratings.left is None:
        arms = {"algorithm": algorithms[ratings.arm]}
    else:
        arms = {"left": algorithms[ratings.left], "right": algorithms[ratings.arm]}
    pseudonyms = inputs.participants["participant"].take(ratings.person).array
    keys = pd.DataFrame({"participant": pseudonyms, **arms, "position": ratings.position})

    codes = list(ratings.questions["question"])
    answers = pd.DataFrame(ratings.values, columns=codes).astype("Int8")

    taken = {*keys.columns, *codes}  # a lone question is a construct of the same name
    scores = {}
    for construct, values in ratings.scores.items():
        column = f"{construct}_score" if construct in taken else construct
        scores[column] = values
    return pd.concat([keys, answers, pd.DataFrame(scores)], axis=1)


def with_choices(ratings: pd.DataFrame, collected: Collected) -> pd.DataFrame:
    """Each list's choice in a few figures. Side by side, each list has its own columns."""
    if not collected.blueprint.has_choosing or collected.withheld.choices:
        return ratings
    lists = behaviour.chosen_per_list(collected).astype({"participant": "str"})
    keys = behaviour.SCREEN_KEYS
    sides = {LEFT: "_left", RIGHT: "_right"} if collected.study.paired else {LEFT: ""}
    for side, suffix in sides.items():
        names = {"chosen": f"items_chosen{suffix}", "rank": f"rank_chosen{suffix}"}
        figures = lists.loc[lists["side"] == side, [*keys, *names]].rename(columns=names)
        ratings = ratings.merge(figures, how="left", on=keys, suffixes=("", "_choice"))
    times = lists.drop_duplicates(keys)[[*keys, "seconds"]]
    times = times.rename(columns={"seconds": "seconds_to_decide"})
    return ratings.merge(times, how="left", on=keys, suffixes=("", "_choice"))


def levels_table(ratings: pd.DataFrame, conditions: pd.DataFrame) -> pd.DataFrame:
    """For each row of `ratings`, a column per factor; side by side, one for each list."""
    levels = conditions.pivot(index="condition", columns="factor", values="level")
    columns = {}
    if (levels.columns != ALGORITHM).any():
        for arm in ratings.columns.intersection(ARM_COLUMNS):
            suffix = "level" if arm == "algorithm" else arm
            for factor in conditions["factor"].unique():
                columns[f"{factor}_{suffix}"] = ratings[arm].map(levels[factor])
    return pd.DataFrame(columns, ratings.index)


def levels_by_person(ratings: pd.DataFrame, inputs: Tables, settings: Settings) -> pd.DataFrame:
    """A row per person who rated anything, and a column per factor that varies between people."""
    between = [factor.name for factor in settings.study.factors if factor.between]
    arm = "left" if "left" in ratings else "algorithm"
    firsts = ratings.drop_duplicates("participant")
    own = pd.DataFrame({"participant": firsts["participant"], "algorithm": firsts[arm]})
    levels = levels_table(own, inputs.conditions).filter([f"{name}_level" for name in between])
    return own[["participant"]].join(levels)


def wide_table(
    ratings: pd.DataFrame, participants: pd.DataFrame, collected: Collected
) -> pd.DataFrame:
    """A row per person who counts.

    Headers end in the algorithm, or where there is none in the position. Rounds are numbered.
    """
    study = collected.study
    if study.paired or collected.arms_withheld:
        suffixes = ratings["position"].astype("str")
        ratings = ratings.drop(columns="position")
    else:
        suffixes = ratings["algorithm"].astype("str")
        ratings = ratings.drop(columns="algorithm")
        if study.rounds > 1:
            rounds = (ratings["position"] - 1) // collected.blueprint.screens_per_round + 1
            suffixes += "." + rounds.astype("str")
    column_groups = [
        lists.set_index("participant").add_suffix(f".{suffix}")
        for suffix, lists in ratings.groupby(suffixes)
    ]
    if column_groups:
        by_person = pd.concat(column_groups, axis=1).copy()  # which joins its many pieces
    else:
        by_person = ratings.set_index("participant")  # nobody has rated anything
    return with_people(by_person.rename_axis("participant").reset_index(), participants)


def beside(table: pd.DataFrame, more: pd.DataFrame, suffix: str) -> pd.DataFrame:
    """With further columns for its rows. One whose name is taken gets the suffix."""
    return table.merge(more, how="left", left_index=True, right_index=True, suffixes=("", suffix))


def with_people(table: pd.DataFrame, participants: pd.DataFrame) -> pd.DataFrame:
    """The rows of the people who count, with their attributes and weights, under safe names."""
    included = participants[participants["included"] == 1]
    included = included.drop(columns=["included", "status", "exclusion"])
    joined = table.merge(included, on="participant", suffixes=("", "_person"))
    return joined.set_axis(identifiers(joined.columns), axis=1)


def identifiers(names: Iterable[str]) -> list[str]:
    """Distinct names that R formulas, lavaan and SPSS all accept."""
    chosen = []
    taken = set()  # in lower case, since SPSS does not tell cases apart
    for name in names:
        stem = identifier(name)
        candidate = stem
        number = 1
        while candidate.lower() in taken:
            number += 1
            candidate = f"{stem}_{number}"
        chosen.append(candidate)
        taken.add(candidate.lower())
    return chosen


def identifier(name: str) -> str:
    stem = re.sub(r"[^\w.]", "_", name).rstrip("._")
    if not stem[:1].isalpha():
        stem = "x" + stem
    # The cut may fall inside a character, which is then dropped.
    stem = stem.encode()[:LONGEST_STEM_BYTES].decode(errors="ignore")
    return stem + "_" if stem.lower() in SPSS_KEYWORDS else stem
