"""The outcomes of a production A/B test, from the file that a study was given."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from analysis.engine import balance
from analysis.stats.margins import Stop
from analysis.stats.outcomes import compare, split
from analysis.stats.scoring import codes
from analysis.stats.weighting import Weights, weigh, weigh_each_arm
from analysis.study import fetching, targets
from blindtaste.core.i18n.translation import Message, gettext_noop
from panels import sampling
from surveys.building.draw_order import FRAME_KIND, STRATUM_COLUMN
from surveys.models import Study


@dataclass(frozen=True)
class Findings:
    """Under the algorithms' names. A table that does not apply is empty."""

    split: pd.DataFrame = field(default_factory=pd.DataFrame)  # users per arm, against the plan
    scores: pd.DataFrame = field(default_factory=pd.DataFrame)
    differences: pd.DataFrame = field(default_factory=pd.DataFrame)
    balance: pd.DataFrame = field(default_factory=pd.DataFrame)
    weighting_notes: list[Message] = field(default_factory=list)
    warnings: list[Message] = field(default_factory=list)  # of users left out, or of a stop


def findings_of(study: Study) -> Findings:
    outcomes = fetching.stored_file(study, "outcomes")
    if outcomes is None or outcomes.empty:
        return Findings()
    own_algorithms = study.algorithms.values_list("name", flat=True)
    algorithms = sorted({*own_algorithms, *outcomes["algorithm"].unique()})
    users_per_arm = outcomes.groupby("algorithm")["user_id"].nunique()
    arm_sizes = split(users_per_arm.reindex(algorithms, fill_value=0), study.planned_split)

    # Only the eligible panel of a study with production arms has attributes to weight users by.
    panel = fetching.stored_file(study, FRAME_KIND) if study.arm_column else None
    if panel is None:
        users = outcomes[["user_id"]].drop_duplicates()
        scores, differences = compare(outcomes, users["user_id"], algorithms, weigh(users, {}))
        return Findings(arm_sizes, pd.DataFrame(scores), pd.DataFrame(differences))

    outcomes, warnings = of_users_in_their_arm(outcomes, panel, study.arm_column)
    if outcomes.empty:
        return Findings(arm_sizes, warnings=warnings)
    users = panel[panel["user_id"].isin(outcomes["user_id"].unique())]
    arm = codes(users[study.arm_column], algorithms)
    try:
        weights = weigh_users(study, users, arm)
    except Stop as stop:
        return Findings(arm_sizes, warnings=[*warnings, stop.message])
    scores, differences = compare(outcomes, users["user_id"], algorithms, weights)
    return Findings(
        split=arm_sizes,
        scores=pd.DataFrame(scores),
        differences=pd.DataFrame(differences),
        balance=balance.by_arm(weights, arm, algorithms),
        weighting_notes=list(balance.notes(weights, names={})),
        warnings=warnings,
    )


def of_users_in_their_arm(
    outcomes: pd.DataFrame, panel: pd.DataFrame, arm_column: str
) -> tuple[pd.DataFrame, list[Message]]:
    """The outcomes of users whom the panel has in that very arm, and a warning of any others."""
    arm_by_user = panel[panel["user_id"] != ""].set_index("user_id")[arm_column]
    in_own_arm = outcomes["user_id"].map(arm_by_user) == outcomes["algorithm"]
    warnings = []
    if left_out := outcomes.loc[~in_own_arm, "user_id"].nunique():
        text = gettext_noop(
            "Users left out of the outcomes, because the eligible panel lacks them or has them in "
            "another arm: %(count)s."
        )
        warnings.append(Message(text, {"count": left_out}))
    return outcomes[in_own_arm], warnings


def weigh_users(study: Study, users: pd.DataFrame, arm: np.ndarray) -> Weights:
    """Each production arm to the study's population, by its strata and raking variables."""
    frozen = study.frozen
    rake = [name for name in targets.raking_names(study) if name in users]
    categories = users[rake]
    for name in rake:
        if name in frozen.cuts:
            numbers = pd.to_numeric(users[name], errors="coerce")
            categories[name] = sampling.banded(numbers, frozen.cuts[name])
    population = dict(frozen.margins)
    strata = " / ".join(targets.strata_names(study))
    if strata:
        categories[strata] = targets.strata_across_arms(study, users[STRATUM_COLUMN])
        population[strata] = targets.sizes_across_arms(study)
    return weigh_each_arm(categories, population, strata, rake, None, arm)
