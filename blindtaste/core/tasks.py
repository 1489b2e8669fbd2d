"""The housekeeping of storage and of the admin."""

from blindtaste.core.admin import presses
from blindtaste.core.jobs import registry
from blindtaste.core.storage import database, datasets

registry.sweep(datasets.discard_abandoned)
registry.sweep(database.wipe_log)
registry.sweep(presses.forget_old_presses)
