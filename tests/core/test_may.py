"""The rules of access by themselves. test_access.py holds every page to them."""

import pytest

from blindtaste.core.access import Action, may, where_granted
from surveys.models import Study

ALLOWED = {
    "editor": {Action.SEE, Action.READ, Action.EDIT, Action.INTERVIEW},
    "analyst": {Action.SEE, Action.READ},
    "interviewer": {Action.SEE, Action.INTERVIEW},
    "outsider": set(),
}


@pytest.mark.parametrize("role", ALLOWED)
def test_one_study_and_the_list_of_studies_follow_the_role(studies, owner, django_user_model, role):
    study = studies.draft(owner)
    user = django_user_model.objects.create_user(role)
    if role != "outsider":
        study.members.create(user=user, role=role)
    assert {action for action in Action if may(user, action, study)} == ALLOWED[role]
    listed = {action for action in Action if study in where_granted(user, action, Study)}
    assert listed == ALLOWED[role]


def test_a_deactivated_owner_may_do_nothing(studies, owner):
    study = studies.draft(owner)
    assert may(owner, Action.MANAGE, study)
    owner.is_active = False
    assert not may(owner, Action.SEE, study)
