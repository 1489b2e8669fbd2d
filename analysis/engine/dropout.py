"""Of those who reached an algorithm's list, how many stopped with it as the last that they saw."""

from dataclasses import dataclass

import pandas as pd

from analysis.engine.estimate import COMPLETE, Analysis
from analysis.stats.comparisons import is_significant
from analysis.stats.significance import equal_rates_p
from blindtaste.core.i18n.translation import Message, gettext_noop

UNEVEN = gettext_noop("Drop-out differs by algorithm, which no weighting can correct.")


@dataclass(frozen=True)
class DropoutTables:
    rates: pd.DataFrame
    p: float | None  # of the test that the rates are the same
    notes: list[Message]


def tables_of(analysis: Analysis) -> DropoutTables:
    participants = analysis.tables.participants
    assignments = analysis.tables.assignments
    seen = assignments[assignments["reached"] == 1]
    if "status" not in participants or not len(seen):
        return DropoutTables(rates=pd.DataFrame(), p=None, notes=[])

    completers = participants.loc[participants["status"] == COMPLETE, "participant"]
    counts = reached_and_left(seen, completers).reindex(analysis.algorithms, fill_value=0)
    rates = counts.assign(rate=counts["left"] / counts["reached"])

    tested = counts[counts["reached"] > 0]
    p = equal_rates_p(tested["left"], tested["reached"])
    notes = []
    if p is not None and is_significant(p):
        notes.append(Message(UNEVEN))
    return DropoutTables(rates.rename_axis("algorithm").reset_index(), p, notes)


def reached_and_left(seen: pd.DataFrame, completers: pd.Series) -> pd.DataFrame:
    """Count people by algorithm, each once however many of its lists they saw."""
    last_position = seen.groupby("participant", observed=True)["position"].transform("max")
    is_last = seen["position"] == last_position
    left_here = is_last & ~seen["participant"].isin(completers)
    per_person = left_here.groupby([seen["algorithm"], seen["participant"]], observed=True).any()
    return per_person.groupby(level=0, observed=True).agg(reached="size", left="sum")
