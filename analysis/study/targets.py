"""What a study's people are weighted to.

Each production arm is weighted on its own, so the arm itself is no margin.
"""

from collections import defaultdict

import pandas as pd

from panels.bands import without_part
from surveys.models import Algorithm, Study


def strata_names(study: Study) -> list[str]:
    return [name for name in study.strata if name != study.arm_column]


def raking_names(study: Study) -> list[str]:
    return [name for name in study.frozen.rake if name != study.arm_column]


def stratum_sizes(study: Study) -> dict[str, float]:
    """By label: as at opening or, where a product posts its users, all that it has posted."""
    if not study.algorithms.filter(source=Algorithm.Source.API).exists():
        return study.frozen.sizes
    return dict(study.cells.filter(population__gt=0).values_list("label", "population"))


def strata_cross_arms(study: Study) -> bool:
    """Whether the sample was stratified by the production arm and by something else."""
    return study.arm_column in study.strata and bool(strata_names(study))


def without_arm(study: Study, label: str) -> str:
    """A stratum's label, less the part that names its production arm."""
    if not strata_cross_arms(study):
        return label
    return without_part(label, study.strata.index(study.arm_column))


def strata_across_arms(study: Study, labels: pd.Series) -> pd.Series:
    shortened = {label: without_arm(study, label) for label in labels.unique()}
    return labels.map(shortened).astype("str")


def sizes_across_arms(study: Study) -> dict[str, float]:
    """The people in each stratum, with its production arms added up."""
    sizes: dict[str, float] = defaultdict(float)
    for label, size in study.frozen.sizes.items():
        sizes[without_arm(study, label)] += size
    return dict(sizes)
