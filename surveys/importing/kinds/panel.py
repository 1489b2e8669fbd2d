"""The panel: the people who can be invited. The `panels` app reads it, and holds it."""

from django.utils.translation import gettext_lazy as _

from blindtaste.core.file_settings import FileSettings
from blindtaste.core.models import Dataset, TableDetails
from blindtaste.core.tables.sources import Source
from panels.forms import PANEL_FILE, PanelFileForm
from panels.imports import stage_panel
from panels.models import Panel
from surveys.building.editing import free_name, require_draft
from surveys.importing.kinds.base import Context, FileKind, decimal_of_copy
from surveys.models import Study
from surveys.models.locks import LockedStudy

LONGEST_NAME = 190  # which leaves room for a number to tell it from another panel's


class PanelFile(FileKind):
    name = "panel"
    title = _("Panel")
    description = PANEL_FILE
    key = "panel"
    page = "sample"
    upload_form = PanelFileForm

    def stage(self, source: Source, context: Context) -> list[Dataset]:
        used_columns = context.study.panel_columns if context.study else []
        return stage_panel(source, keep=[*context.identifying_columns, *used_columns])

    def keep(self, study: LockedStudy, dataset: Dataset) -> None:
        """Makes a new panel, since other studies may use the present one."""
        require_draft(study)
        wished_name = (name_prefix(study) + dataset.name)[:LONGEST_NAME]
        namesakes = Panel.objects.filter(owner=study.owner, name__startswith=wished_name)
        name = free_name(wished_name, set(namesakes.values_list("name", flat=True)), " ({})")
        study.panel = Panel.objects.create(name=name, people=dataset, owner=study.owner)

    def datasets_of(self, study: Study) -> list[Dataset]:
        return [study.panel.people] if study.panel else []

    def settings_of_copy(self, study: Study, datasets: list[Dataset]) -> FileSettings:
        return FileSettings(decimal=decimal_of_copy(TableDetails.of(datasets[0])))


def name_prefix(study: Study) -> str:
    return f"{study.slug}: "


def is_only_for(study: Study, panel: Panel) -> bool:
    """Whether the panel was made from a file of this study's, and no other study uses it."""
    return panel.name.startswith(name_prefix(study)) and panel.study_set.count() == 1
