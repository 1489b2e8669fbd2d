"""Taking answers again in a closed study."""

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from surveys.fieldwork import looks
from surveys.models import Event, Study, locks
from surveys.taking.closing import BY_VERDICT, closed_because, has_enough


def require_reopenable(study: Study) -> None:
    if not study.is_running and not study.can_reopen:
        text = _("Only a closed study that is still blind, and not anonymised, can be reopened.")
        raise Refusal(text)
    if not study.is_running and study.is_later_session and not study.previous_id:
        raise Refusal(
            _("The last session is deleted or anonymised, so its people cannot be invited.")
        )


def cost_of_reopening(study: Study) -> str:
    if not study.is_running and looks.after_reopening(study) != study.watch:
        return _(
            "The results have been seen, so reopening counts as a look: verdicts will follow the "
            "stricter rule, also after closing."
        )
    return ""


def reopen(study: Study, user: User | None = None) -> None:
    """Opens the study again, without whichever end would close it at once."""
    with locks.changing(study):
        require_reopenable(study)
        if study.is_running:  # a second press, or a colleague's
            return
        study.log(user, Event.Action.REOPENED)
        study.watch = looks.after_reopening(study)
        if looks.were_seen(study):  # then the choice to go on may rest on the results
            study.log(user, Event.Action.LOOKED, looks.REOPENING)
        if closed_because(study) == BY_VERDICT:
            study.close_when_decided = False
        if study.past_closing_date:
            study.closes_at = None
        if has_enough(study):
            study.close_after = None
        study.state = Study.State.OPEN
        study.closed_at = None
