"""What users had before the lists were made."""

from django.utils.translation import gettext_lazy as _

from blindtaste.core.models import TableDetails
from blindtaste.core.storage.staged import Preview, Staged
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

    def stage(self, source: Source, context: Context) -> Staged:
        return stage_ratings(self.name, source, graded=False)


def stage_ratings(kind: str, source: Source, graded: bool) -> Staged:
    """A row per user and item. Their ratings are read only if `graded`."""
    table = read_table(source, user_data.RATINGS)
    table, notes = user_data.checked_ratings(table, graded=graded)
    dataset = store_table(kind, table, TableDetails(notes=notes))
    return Staged([dataset], Preview.of(table, *notes))
