"""The study's path model. By default, the other constructs lead to satisfaction."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from analysis.engine import tabulate
from analysis.engine.estimate import Analysis
from analysis.stats.paths import PathModel, fit_model
from surveys import path_model

USUAL_OUTCOME = "satisfaction"


@dataclass(frozen=True)
class PathTables:
    outcome: str | None  # the construct that sums up the others
    regression: pd.DataFrame
    paths: pd.DataFrame


def tables_of(analysis: Analysis) -> PathTables:
    model = model_of(analysis)
    fitted = PathModel([], [])
    if model:
        fitted = fit_model(analysis.ratings, model, analysis.scored, analysis.weights)
    last_outcomes = [name for name in analysis.ratings.constructs if is_an_end(name, model)]
    return PathTables(
        outcome=outcome_among(last_outcomes) if model else None,
        regression=tabulate.regression(fitted.slopes),
        paths=tabulate.paths(fitted.paths),
    )


def is_an_end(construct: str, model: path_model.Model) -> bool:
    return construct in model and not any(construct in names for names in model.values())


def model_of(analysis: Analysis) -> path_model.Model:
    return path_model.in_order(analysis.settings.model) or usual_model(analysis)


def usual_model(analysis: Analysis) -> path_model.Model:
    """A construct that some of the outcome's conditions lack would take their rows along."""
    constructs = analysis.ratings.constructs
    if not constructs:
        return {}
    outcome = outcome_among(constructs)
    scored = analysis.scored
    has_outcome = scored[outcome].fit.n > 0
    others = [
        name for name in constructs if name != outcome and scored[name].fit.n[has_outcome].all()
    ]
    return {outcome: others} if others else {}


def outcome_among(constructs: Sequence[str]) -> str:
    for construct in constructs:
        if construct.casefold() == USUAL_OUTCOME:
            return construct
    return constructs[0]
