"""The table of conditions: each one's level of each factor."""

import pandas as pd

from analysis.engine.conditions import rated_in
from analysis.engine.inputs import CONDITION_COLUMNS
from analysis.readers.inputs import Reader
from analysis.stats.factors import BETWEEN_FACTORS
from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.layout import Layout

CONDITIONS = Layout(
    name="conditions",
    aliases=dict.fromkeys(CONDITION_COLUMNS, ()),
    required=[[column] for column in CONDITION_COLUMNS],
)


def read_conditions(read: Reader, responses: pd.DataFrame) -> pd.DataFrame:
    """It is empty if there is none."""
    table = read(CONDITIONS)
    if table is None or not len(table):
        return pd.DataFrame(columns=CONDITION_COLUMNS)
    table.unique(["condition", "factor"])
    conditions = pd.DataFrame({column: table.names(column) for column in CONDITION_COLUMNS})

    has_colon = conditions["factor"].str.contains(BETWEEN_FACTORS, regex=False)
    table.refuse(has_colon, "factor", _("“%(value)s” has a colon, which marks an interaction."))

    factors_of_own = conditions.groupby("condition")["factor"].transform("size")
    lacks_a_level = factors_of_own < conditions["factor"].nunique()
    table.refuse(lacks_a_level, "condition", _("“%(value)s” needs a level of every factor."))

    if unlisted := rated_in(responses) - set(conditions["condition"]):
        text = _("%(file)s lacks conditions that were rated: %(names)s.")
        raise Refusal(text % {"file": table.name, "names": some(sorted(unlisted))})
    return conditions.reset_index(drop=True)
