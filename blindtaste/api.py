"""blindtaste for notebooks: DataFrames in, named results out, with no Django set-up."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from analysis.engine import lavaan
from analysis.engine.analyse import analyse
from analysis.engine.inputs import Settings, decision_from
from analysis.engine.results import Results
from analysis.exports.folders import write_files
from analysis.metrics.coding import Options
from analysis.metrics.evaluation import ListMetrics
from analysis.metrics.reading import NamedFrame, measure_lists
from analysis.readers.answers import read_tables
from analysis.readers.inputs import FrameReader
from analysis.stats import boundary
from blindtaste.core.errors import Refusal
from surveys.directions import LOWER

__all__ = ["ListMetrics", "Refusal", "Results", "analyze", "list_metrics"]


def analyze(
    responses: pd.DataFrame,
    questions: pd.DataFrame,
    participants: pd.DataFrame | None = None,
    population: pd.DataFrame | None = None,
    *,
    conditions: pd.DataFrame | None = None,
    strata: str | None = None,
    rake: Sequence[str] = (),
    importance: str | None = None,
    primary: str | None = None,
    composite: Mapping[str, float] | None = None,
    pair: str | None = None,
    algorithms: Sequence[str] = (),
    lower_is_better: Sequence[str] = (),
    watched: bool = False,
    model: Mapping[str, Sequence[str]] | None = None,
    baseline: str | None = None,
    margin: float | None = None,
    guardrails: Sequence[str] = (),
    subgroups: Sequence[str] = (),
    person_questions: pd.DataFrame | None = None,
    person_responses: pd.DataFrame | None = None,
    free_text: pd.DataFrame | None = None,
    lavaan_folder: str | Path | None = None,
) -> Results:
    """Scores answers in the long or the wide layout; unweighted unless told otherwise.

    `conditions` gives each condition's level of each factor, so that a mixed design is known.
    `watched` takes verdicts as for a study that was looked at while it ran, with no planned end.
    `model` names each outcome with the constructs that lead to it. A `baseline` and a `margin` give
    a decision. The two `person_` tables bring moderators. `lavaan_folder` gets an R script.
    Raises Refusal, naming the cause, for a faulty table or for weights that cannot be met.
    """
    if not isinstance(strata, str | None):
        raise Refusal("strata is the name of one column. Join several into one, or rake on them.")
    settings = Settings(
        strata=strata,
        rake=_as_names(rake),
        importance=importance,
        primary=primary,
        composite=dict(composite or {}),
        algorithms=list(algorithms),
        better=dict.fromkeys(_as_names(lower_is_better), LOWER),
        watched_alpha=boundary.WITH_NO_END if watched else None,
        model={outcome: _as_names(names) for outcome, names in (model or {}).items() if names},
        decision=decision_from(baseline, margin, _as_names(guardrails)),
        subgroups=_as_names(subgroups),
    )
    frames = {
        "responses": responses,
        "questions": questions,
        "participants": participants,
        "population": population,
        "conditions": conditions,
        "person_questions": person_questions,
        "person_responses": person_responses,
        "free_text": free_text,
    }
    tables = read_tables(FrameReader(frames), settings, pair)
    results = analyse(tables, settings)
    if results.stop:
        raise Refusal(str(results.stop))
    if lavaan_folder:
        write_files(Path(lavaan_folder), lavaan.files(tables, results))
    return results


def list_metrics(
    lists: pd.DataFrame | Mapping[str, pd.DataFrame],
    holdout: pd.DataFrame | None = None,
    history: pd.DataFrame | None = None,
    catalogue: pd.DataFrame | None = None,
    predictions: pd.DataFrame | Mapping[str, pd.DataFrame] | None = None,
    *,
    k: int = Options.k,
    relevant: float = Options.relevant,
    neutral: float | None = None,
    half_life: float = Options.half_life,
    cold_below: int = Options.cold_below,
) -> ListMetrics:
    """Offline measures of each list's top k items. docs/offline.md defines them and the options.

    Lists and predictions come as a frame per algorithm, or as one with an `algorithm` column.
    Raises Refusal, naming the cause, for a faulty table or option.
    """
    options = Options(
        k=k, relevant=relevant, neutral=neutral, half_life=half_life, cold_below=cold_below
    )
    return measure_lists(
        lists=_each_named("lists", lists),
        holdout=_named("holdout", holdout),
        history=_named("history", history),
        catalogue=_named("catalogue", catalogue),
        predictions=_each_named("predictions", predictions),
        options=options,
    )


def _as_names(names: Sequence[str]) -> list[str]:
    """A lone string is one name, and not a sequence of letters."""
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))


def _named(name: str, frame: pd.DataFrame | None) -> NamedFrame | None:
    return None if frame is None else NamedFrame(name, frame)


def _each_named(
    default_name: str, frames: pd.DataFrame | Mapping[str, pd.DataFrame] | None
) -> list[NamedFrame]:
    if frames is None:
        return []
    if isinstance(frames, Mapping):
        return [NamedFrame(algorithm, frame) for algorithm, frame in frames.items()]
    return [NamedFrame(default_name, frames)]
