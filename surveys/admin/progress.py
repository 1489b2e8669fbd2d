"""The page that shows how fieldwork stands."""

from django.http import HttpResponseBase
from django.utils.translation import gettext as _

from blindtaste.core.admin.pages import Request, page
from surveys.admin.extensions import extensions
from surveys.building.editing import require_opened
from surveys.fieldwork import asking
from surveys.fieldwork.progress import Fieldwork
from surveys.models import Study


def fieldwork(request: Request, study: Study) -> HttpResponseBase:
    require_opened(study)
    state = Fieldwork(study)
    return page(
        request,
        "surveys/admin/progress.html",
        _("Progress"),
        study=study,
        state=state,
        open_link=state.blueprint.takes_strangers,
        draws_sample=state.blueprint.draws_sample,
        idle_rates=asking.idle_rates(study),
        posted=state.blueprint.posted,
        running=study.is_running and not study.simulated,
        n_eff=extensions.effective_n(study),
        planned_n_eff=study.frozen.planned_n_eff or state.total.target,
    )
