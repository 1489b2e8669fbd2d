"""The ratings that each algorithm predicted for the holdout."""

from django.utils.translation import gettext_lazy as _

from blindtaste.core.models import Dataset
from blindtaste.core.storage.stored_tables import store_table
from blindtaste.core.tables.reading import read_table
from blindtaste.core.tables.sources import Source
from surveys.importing.kinds.base import Context, FileKind
from surveys.readers import user_data


class PredictionsFile(FileKind):
    name = "predictions"
    title = _("Predicted ratings")
    description = _("For the holdout: algorithm, user_id, item_id and prediction.")
    key = "offline.predictions"
    per_user = True

    def stage(self, source: Source, context: Context) -> list[Dataset]:
        table = read_table(source, user_data.PREDICTIONS)
        table = user_data.checked_predictions(table, context.algorithm_names())
        return [store_table(self.name, table)]
