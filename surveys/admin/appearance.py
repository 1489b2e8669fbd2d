"""How a study's lists look, and whether people choose from them."""

from typing import Any, NamedTuple

from django.http import HttpResponseBase
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request
from blindtaste.core.models import Dataset
from surveys.admin.appearance_boxes import layout_cards
from surveys.admin.forms import Folded, StudyPartForm, with_folded
from surveys.admin.settings import scratch, settings_page
from surveys.building import editing
from surveys.design.blueprint import Blueprint
from surveys.importing.kinds import KINDS
from surveys.importing.kinds.base import FileKind
from surveys.models import Study

KINDS_OF_FILE = ["media", "logo"]
FOLDED_APPEARANCE: Folded = {_("Images, audio, video and links"): ["patterns"]}


def further_columns(study: Study) -> list[str]:
    """Those of the catalogue that a card can show."""
    return []


class AppearanceForm(StudyPartForm):
    folded = FOLDED_APPEARANCE

    class Meta:
        model = Study
        fields = with_folded(
            ["layout", "show", "explanations", "choose", "colour"], FOLDED_APPEARANCE
        )

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        default = Blueprint(study).default_layout
        self.fields["layout"] = layout_cards(self.fields["layout"], study.layout, default)
        # Those that are shown come first, so that saving keeps their order.
        self.offer("show", [*study.show, *further_columns(study)], several=True)
        for field in self.fields.values():
            field.disabled = not study.is_draft


class File(NamedTuple):
    kind: FileKind
    dataset: Dataset | None


def edit(request: Request, study: Study) -> HttpResponseBase:
    if request.method == "POST":
        editing.require_draft(study)
    return settings_page(
        request,
        study,
        _("Appearance and choosing"),
        AppearanceForm(study, **scratch(request, study)),
        template="surveys/admin/appearance.html",
        files=[File(KINDS[name], study.dataset(name)) for name in KINDS_OF_FILE if name in KINDS],
        frozen=not study.is_draft,
    )
