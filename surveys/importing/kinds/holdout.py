"""What users went on to like: the truth that the lists' accuracy is measured against."""

from django.utils.translation import gettext_lazy as _

from blindtaste.core.models import Dataset
from blindtaste.core.storage.stored_tables import store_table
from blindtaste.core.tables.reading import read_table
from blindtaste.core.tables.sources import Source
from surveys.importing.kinds.base import Context, FileKind
from surveys.readers import user_data


class HoldoutFile(FileKind):
    name = "holdout"
    title = _("Holdout")
    description = _("What users went on to like: user_id, item_id and an optional rating.")
    key = "offline.holdout"
    per_user = True

    def stage(self, source: Source, context: Context) -> list[Dataset]:
        table = read_table(source, user_data.HOLDOUT)
        return [store_table(self.name, user_data.checked_ratings(table, graded=True))]
