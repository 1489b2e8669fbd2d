"""The kinds of file that a study takes: a module each.

The admin, `add_file` and the study file all go by `KINDS`. To add a kind, subclass `FileKind` in a
new module and list it here.
"""

from surveys.importing.kinds.base import FileKind
from surveys.importing.kinds.catalogue import CatalogueFile
from surveys.importing.kinds.history import HistoryFile
from surveys.importing.kinds.holdout import HoldoutFile
from surveys.importing.kinds.lists import ListsFile
from surveys.importing.kinds.media import LogoFile, MediaFiles
from surveys.importing.kinds.outcomes import OutcomesFile
from surveys.importing.kinds.panel import PanelFile
from surveys.importing.kinds.population import PopulationFile
from surveys.importing.kinds.predictions import PredictionsFile
from surveys.importing.kinds.similar import SimilarFile
from surveys.importing.kinds.vouchers import VouchersFile

# A study file's tables are read in this order, so a kind follows those that it is checked against.
KINDS: dict[str, FileKind] = {
    kind.name: kind
    for kind in [
        CatalogueFile(),
        MediaFiles(),
        LogoFile(),
        ListsFile(),
        SimilarFile(),
        PanelFile(),
        PopulationFile(),
        VouchersFile(),
        HistoryFile(),
        HoldoutFile(),
        PredictionsFile(),
        OutcomesFile(),
    ]
}
PER_USER = [kind.name for kind in KINDS.values() if kind.per_user]
