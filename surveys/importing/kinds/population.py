"""Population counts: what the answers are weighted to."""

import pandas as pd
from django.utils.translation import gettext_lazy as _

from blindtaste.core.models import Dataset
from blindtaste.core.tables.sources import Source
from panels.imports import stage_population
from surveys.building import copying, editing
from surveys.design import references
from surveys.importing.kinds.base import Context, FileKind
from surveys.models import Study
from surveys.models.locks import LockedStudy


class PopulationFile(FileKind):
    name = "population"
    title = _("Population counts")
    description = _("The columns variable, category and count. Percentages work too.")
    key = "weighting.population"
    page = "sample"

    def stage(self, source: Source, context: Context) -> list[Dataset]:
        return stage_population(source)

    def keep(self, study: LockedStudy, dataset: Dataset) -> None:
        editing.require_draft(study)
        super().keep(study, dataset)

    def as_frame(self, study: Study, datasets: list[Dataset]) -> pd.DataFrame:
        """With any corrections to the wording of the choices that it names."""
        counts = super().as_frame(study, datasets)
        return copying.reworded_population(counts, references.corrected_choices(study))
