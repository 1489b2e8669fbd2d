"""What a production A/B test measured of each user."""

from django.utils.translation import gettext_lazy as _

from blindtaste.core.errors import some
from blindtaste.core.models import Dataset
from blindtaste.core.storage.stored_tables import load_table, store_table
from blindtaste.core.tables.reading import read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table
from surveys.importing.kinds.base import Context, FileKind
from surveys.readers import user_data


class OutcomesFile(FileKind):
    name = "outcomes"
    title = _("A/B test outcomes")
    description = _(
        "user_id, algorithm, measure and value; or user_id, algorithm and a column per "
        "measure. Give zeros too."
    )
    key = "experiment.outcomes"
    per_user = True

    def stage(self, source: Source, context: Context) -> list[Dataset]:
        table = read_table(source, user_data.OUTCOMES)
        table = user_data.checked_outcomes(table, context.algorithm_names())
        check_against_panel(table, context)
        measures = some(table.frame["measure"].unique(), user_data.MOST_OUTCOMES)
        table.account.tell(_("Measures: %(names)s.") % {"names": measures})
        return [store_table(self.name, table)]


def check_against_panel(outcomes: Table, context: Context) -> None:
    """Where the panel says who has which arm, the outcomes must agree."""
    if context.study and context.study.arm_column and (people := context.people()):
        user_data.check_arms(outcomes, load_table(people), context.study.arm_column)
