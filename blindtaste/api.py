"""blindtaste for notebooks: DataFrames in, named results out, with no Django set-up."""

from collections.abc import Mapping, Sequence

import pandas as pd

from analysis.engine.analyse import analyse
from analysis.engine.inputs import Settings
from analysis.engine.results import Results
from analysis.metrics.coding import Options
from analysis.metrics.evaluation import ListMetrics
from analysis.metrics.reading import Given, measure_lists
from analysis.readers.answers import frame_reader, read_tables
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
    strata: str | None = None,
    rake: Sequence[str] = (),
    importance: str | None = None,
    primary: str | None = None,
    composite: Mapping[str, float] | None = None,
    pair: str | None = None,
    algorithms: Sequence[str] = (),
    lower_is_better: Sequence[str] = (),
    watched: bool = False,
) -> Results:
    """Scores answers in the long or the wide layout; unweighted unless told otherwise.

    `watched` takes verdicts as for a study that was looked at while it ran, with no planned end.
    Raises Refusal, naming the cause, for a faulty table or for weights that cannot be met.
    """
    if not isinstance(strata, str | None):
        raise Refusal("strata is the name of one column. Join several into one, or rake on them.")
    rake = [rake] if isinstance(rake, str) else list(rake)
    lower = [lower_is_better] if isinstance(lower_is_better, str) else lower_is_better
    settings = Settings(
        strata,
        rake,
        importance,
        primary,
        dict(composite or {}),
        list(algorithms),
        better=dict.fromkeys(lower, LOWER),
        watched_alpha=boundary.WITH_NO_END if watched else None,
    )
    frames = {
        "responses": responses,
        "questions": questions,
        "participants": participants,
        "population": population,
    }
    results = analyse(read_tables(frame_reader(frames), settings, pair), settings)
    if results.stop:
        raise Refusal(str(results.stop))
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
    """Offline measures of the top k.

    Lists and predictions come by algorithm, or as one frame with that column.
    """

    def named(name: str, frames: pd.DataFrame | Mapping[str, pd.DataFrame] | None) -> list[Given]:
        return (
            list(frames.items())
            if isinstance(frames, Mapping)
            else []
            if frames is None
            else [(name, frames)]
        )

    single = {"holdout": holdout, "history": history, "catalogue": catalogue}
    given = {name: None if frame is None else (name, frame) for name, frame in single.items()}
    options = Options(k, relevant, neutral, half_life, cold_below)
    return measure_lists(
        named("lists", lists),
        **given,
        predictions=named("predictions", predictions),
        options=options,
    )
