"""What users went on to like: the truth that the lists' accuracy is measured against."""

from django.utils.translation import gettext_lazy as _

from blindtaste.core.storage.staged import Staged
from blindtaste.core.tables.sources import Source
from surveys.importing.kinds.base import Context, FileKind
from surveys.importing.kinds.history import stage_ratings


class HoldoutFile(FileKind):
    name = "holdout"
    title = _("Holdout")
    description = _("What users went on to like: user_id, item_id and an optional rating.")
    key = "offline.holdout"
    per_user = True

    def stage(self, source: Source, context: Context) -> Staged:
        return stage_ratings(self.name, source, graded=True)
