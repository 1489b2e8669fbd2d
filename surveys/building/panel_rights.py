"""A study's team sees the people invited to it, but the whole panel is its own team's."""

from blindtaste.core.access import Action, granted, may
from blindtaste.core.models import User
from surveys.models import Study


def may_use_panel(user: User, study: Study) -> bool:
    return study.panel is not None and may(user, Action.EDIT, study.panel)


def copy_keeps_panel(user: User, study: Study) -> bool:
    """Also if the panel's owner edits the study, and so has shared it with its other editors."""
    if study.panel is None or study.panel.owner is None:
        return True
    return may_use_panel(user, study) or Action.EDIT in granted(study.panel.owner, study)
