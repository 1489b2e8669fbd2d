"""blindtaste for notebooks: DataFrames in, named results out, with no Django set-up."""

from collections.abc import Mapping, Sequence

import pandas as pd

from analysis.details import analyse
from analysis.inputs import Settings
from analysis.reading import frame_reader, read_tables
from analysis.results import Results
from blindtaste.core.errors import Refusal

__all__ = ["Refusal", "Results", "analyze"]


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
) -> Results:
    """Scores answers in the long or the wide layout; unweighted unless told otherwise.

    Raises Refusal, naming the cause, for a faulty table or for weights that cannot be met.
    """
    rake = [rake] if isinstance(rake, str) else list(rake)
    settings = Settings(strata, rake, importance, primary, dict(composite or {}), list(algorithms))
    frames = {"responses": responses, "questions": questions, "participants": participants, "population": population}
    results = analyse(read_tables(frame_reader(frames), settings, pair), settings)
    if results.stop:
        raise Refusal(str(results.stop))
    return results
