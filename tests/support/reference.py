"""The reference studies, whose figures come from R."""

from pathlib import Path

import pandas as pd

REFERENCE = Path(__file__).parents[1] / "analysis" / "reference"
WEIGHTINGS = {
    "unweighted": {},
    "design": {"strata": "activity"},
    "raked": {"strata": "activity", "rake": ["age", "gender"]},
    "raked_importance": {
        "strata": "activity",
        "rake": ["age", "gender"],
        "importance": "importance",
    },
}


def tables(design):
    return [
        pd.read_csv(REFERENCE / design / f"{name}.csv")
        for name in ["responses", "questions", "participants", "population"]
    ]


def factorial_tables(design):
    """The tables of a study of 3 algorithms by 2 lengths, by the names that `analyze` takes."""
    rows = pd.read_csv(REFERENCE / "factorial" / f"{design}.csv")
    people = rows.drop_duplicates("participant")
    items = rows.filter(regex=r"_\d$").columns
    questions = {"question": items, "construct": items.str[:-2], "min": 1, "max": 5}
    levels = [
        (condition, factor, level)
        for condition in sorted(rows["algorithm"].unique())
        for factor, level in zip(["algorithm", "length"], condition.split("/"), strict=True)
    ]
    counts = {"variable": "activity", "category": ["heavy", "light"], "count": [1000, 9000]}
    expertise = {"question": ["knows"], "construct": "expertise", "min": 1, "max": 5}
    return {
        "responses": rows.drop(columns=["activity", "expertise"]),
        "questions": pd.DataFrame(questions),
        "participants": people[["participant", "activity"]],
        "population": pd.DataFrame(counts),
        "conditions": pd.DataFrame(levels, columns=["condition", "factor", "level"]),
        "person_questions": pd.DataFrame(expertise).assign(place="before"),
        "person_responses": people[["participant"]].assign(
            question="knows", value=people["expertise"]
        ),
    }
