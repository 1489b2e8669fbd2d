"""What a study's people are weighted to.

Each production arm is weighted on its own, so the arm itself is no margin.
"""

from collections import defaultdict

import pandas as pd

from panels.bands import without_part
from surveys.models import Study


def strata_names(study: Study) -> list[str]:
    return [name for name in study.strata if name != study.arm_column]


def raking_names(study: Study) -> list[str]:
    return [name for name in study.frozen.rake if name != study.arm_column]


def strata_cross_arms(study: Study) -> bool:
    return study.arm_column in study.strata and bool(strata_names(study))


def across_arms(study: Study, label: str) -> str:
    return (
        without_part(label, study.strata.index(study.arm_column))
        if strata_cross_arms(study)
        else label
    )


def strata_across_arms(study: Study, labels: pd.Series) -> pd.Series:
    return labels.map({label: across_arms(study, label) for label in labels.unique()}).astype("str")


def sizes_across_arms(study: Study) -> dict[str, float]:
    sizes: dict[str, float] = defaultdict(float)
    for label, size in study.frozen.sizes.items():
        sizes[across_arms(study, label)] += size
    return dict(sizes)
