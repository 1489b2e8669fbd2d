"""How a study's lists look, and whether people choose from them."""

from typing import Any, NamedTuple

from django.http import HttpResponseBase
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request
from blindtaste.core.errors import some
from blindtaste.core.texts import Label
from surveys.admin.appearance_boxes import layout_cards
from surveys.admin.card_columns import further_columns
from surveys.admin.extensions import Link, link
from surveys.admin.forms import Folded, StudyPartForm, with_folded
from surveys.admin.settings import scratch, settings_page
from surveys.building import checks, editing
from surveys.design.blueprint import Blueprint
from surveys.importing.kinds import KINDS
from surveys.importing.kinds.base import FileKind
from surveys.models import Study

KINDS_OF_FILE = ["media", "logo"]
FOLDED_APPEARANCE: Folded = {_("Images, audio, video and links"): ["patterns"]}


class AppearanceForm(StudyPartForm):
    folded = FOLDED_APPEARANCE

    class Meta:
        model = Study
        fields = with_folded(
            ["layout", "show", "explanations", "choose", "colour"], FOLDED_APPEARANCE
        )

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        blueprint = Blueprint(study)
        default = blueprint.default_layout
        self.fields["layout"] = layout_cards(self.fields["layout"], study.layout, default)
        # Those that are shown come first, so that saving keeps their order.
        self.offer("show", [*study.show, *further_columns(blueprint)], several=True)
        for field in self.fields.values():
            field.disabled = not study.is_draft


class FileRow(NamedTuple):
    title: Label
    summary: str
    link: Link | None


def file_row(study: Study, kind: FileKind) -> FileRow:
    datasets = kind.datasets_of(study)
    summary = some(dataset.name for dataset in datasets) or gettext("No file.")
    if datasets and kind.several_at_once:
        count = sum(dataset.rows for dataset in datasets)
        text = gettext("Files: %(count)s, from %(names)s.")
        summary = text % {"count": f"{count:,}", "names": summary}
    if not study.is_draft and not kind.only_adds_once_open:
        return FileRow(kind.title, summary, None)
    label = gettext("Replace") if datasets and not kind.several_at_once else gettext("Upload")
    return FileRow(kind.title, summary, link(label, "upload", study, kind.name))


def edit(request: Request, study: Study) -> HttpResponseBase:
    if request.method == "POST":
        editing.require_draft(study)
    problems = checks.problems(Blueprint(study)) if study.is_draft else []
    return settings_page(
        request,
        study,
        _("Appearance and choosing"),
        AppearanceForm(study, **scratch(request, study)),
        template="surveys/admin/appearance.html",
        files=[file_row(study, KINDS[name]) for name in KINDS_OF_FILE],
        problems=[problem.text for problem in problems if problem.section == "appearance"],
        frozen=not study.is_draft,
    )
