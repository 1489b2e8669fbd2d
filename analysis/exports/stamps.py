"""Columns by which a warehouse tells one study's rows, and one export's, from another's."""

from datetime import datetime

import pandas as pd

from surveys.models import Study


def stamped(table: pd.DataFrame, study: Study, exported_at: datetime) -> pd.DataFrame:
    """An attribute or a question with one of these names gives way, as `study_own`."""
    stamps = {
        "study": study.slug,
        "opened_at": pd.Timestamp(study.opened_at).floor("s"),
        "exported_at": pd.Timestamp(exported_at).floor("s"),
    }
    return table.rename(columns={name: f"{name}_own" for name in stamps}).assign(**stamps)
