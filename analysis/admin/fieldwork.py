"""The fieldwork page. It lives here because its effective n is the report's, with the real weights."""

from django.http import HttpResponseBase
from django.utils.translation import gettext as _

from analysis.models import Report
from blindtaste.core.admin.pages import Request, page
from surveys.editing import require_opened
from surveys.fieldwork import Fieldwork
from surveys.models import Study


def fieldwork(request: Request, study: Study) -> HttpResponseBase:
    require_opened(study)
    state = Fieldwork(study)
    summary = Report.objects.filter(study=study).values_list("results__summary", flat=True).first() or {}
    return page(
        request,
        "analysis/fieldwork.html",
        _("Progress"),
        study=study,
        state=state,
        open_link=state.blueprint.open_link,
        running=study.is_running and not study.simulated,
        n_eff=summary.get("n_eff"),
        planned_n_eff=study.frozen["planned_n_eff"] or state.total.target,
    )
