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
