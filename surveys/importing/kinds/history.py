"""What users had before the lists were made."""

from django.utils.translation import gettext_lazy as _

from blindtaste.core.models import Dataset
from blindtaste.core.storage.stored_tables import store_table
from blindtaste.core.tables.reading import read_table
from blindtaste.core.tables.sources import Source
from surveys.importing.kinds.base import Context, FileKind
from surveys.readers import user_data


class HistoryFile(FileKind):
    name = "history"
    title = _("History")
    description = _("What users had before the lists were made: user_id and item_id.")
    key = "offline.history"
    per_user = True

    def stage(self, source: Source, context: Context) -> list[Dataset]:
        table = read_table(source, user_data.HISTORY)
        return [store_table(self.name, user_data.checked_ratings(table, graded=False))]
