"""Who may do what with a study or a panel. Every interface with accounts asks here."""

from enum import Enum, auto
from typing import TypeVar

from django.db.models import QuerySet

from blindtaste.core.models import Owned, Role, User

Subject = TypeVar("Subject", bound=Owned)


class Action(Enum):
    SEE = auto()  # its home page, and a preview
    READ = auto()  # results, exports and the log, which name nobody
    EDIT = auto()  # change and run it, and see who takes part
    INTERVIEW = auto()  # enter other people's answers
    MANAGE = auto()  # its team, and anonymising or deleting it


ACTIONS_OF_ROLE: dict[str | None, frozenset[Action]] = {
    Role.OWNER: frozenset(Action),
    Role.EDITOR: frozenset({Action.SEE, Action.READ, Action.EDIT, Action.INTERVIEW}),
    Role.ANALYST: frozenset({Action.SEE, Action.READ}),
    Role.INTERVIEWER: frozenset({Action.SEE, Action.INTERVIEW}),
    None: frozenset(),
}


def granted(user: User, subject: Owned) -> frozenset[Action]:
    """What their role in its team allows, even while their account is deactivated."""
    return ACTIONS_OF_ROLE[subject.role_of(user)]


def may(user: User | None, action: Action, subject: Owned) -> bool:
    if user is None or not user.is_active:
        return False
    return action in granted(user, subject)


def where_granted(user: User, action: Action, model: type[Subject]) -> QuerySet[Subject]:
    """All the studies, or panels, in whose teams their role allows this."""
    roles = [role for role in Role if action in ACTIONS_OF_ROLE[role]]
    return model.objects.visible_to(user, roles)
