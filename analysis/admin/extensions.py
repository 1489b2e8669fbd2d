"""What this app adds to the pages of `surveys`."""

from django.utils.translation import gettext as _

from analysis import tasks
from analysis.models import Preregistration, Report
from blindtaste.core.access import Action, may
from blindtaste.core.admin.pages import Request
from surveys.admin.extensions import Stage, extensions, link
from surveys.fieldwork import looks
from surveys.models import Question, Study


def is_registered(study: Study) -> bool:
    return Preregistration.objects.filter(study=study).exists()


def results_stage(request: Request, study: Study) -> Stage | None:
    if study.is_draft:
        return None
    if looks.is_sealed(study):
        summary = _(
            "Counts and reliability. Results by algorithm are sealed until you look, or close the "
            "study."
        )
    elif study.blind:
        summary = _("Under arm codes until the study is closed and unblinded.")
    else:
        summary = _("Verdicts, charts and a methods paragraph.")
    links = [link(_("See the results"), "results", study), link(_("Export"), "export", study)]
    if study.in_series_id:
        links.append(link(_("Trend"), "series", study))
    if not study.blind and study.questions.filter(type=Question.Type.TEXT).exists():
        links.append(link(_("What people wrote"), "comments", study))
    if is_registered(study):
        links.append(link(_("Preregistration"), "preregistration", study))
    return Stage(_("Results and export"), summary, links)


def planning_stage(request: Request, study: Study) -> Stage | None:
    if study.state == Study.State.CLOSED:
        return None
    summary = _("Work out the sample size, or try the study on simulated people.")
    links = [link(_("How many people?"), "planning", study)]
    if may(request.user, Action.EDIT, study):
        links.append(link(_("Rehearse"), "rehearse", study))
    if study.is_draft and (is_registered(study) or may(request.user, Action.EDIT, study)):
        links.append(link(_("Preregistration"), "preregistration", study))
    return Stage(_("Planning"), summary, links, optional=True)


def offline_stage(request: Request, study: Study) -> Stage:
    summary = _("Accuracy, novelty and overlap of the lists, and the outcomes of an A/B test.")
    links = [link(_("View"), "offline", study)]
    return Stage(_("Offline measures"), summary, links, optional=True)


def effective_n(study: Study) -> float | None:
    tasks.renew_if_stale(study)
    return Report.objects.effective_n(study)


def install() -> None:
    extensions.stages += [results_stage, planning_stage, offline_stage]
    extensions.user_files_page = "offline"
    extensions.effective_n = effective_n
