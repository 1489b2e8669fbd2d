"""A preview that starts with the condition that a researcher asks for."""

import random
from itertools import count

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, shortened
from surveys.building import lifecycle
from surveys.design.blueprint import Blueprint
from surveys.models import Participation, Study, locks
from surveys.taking import enrolment
from surveys.taking.plans import plans_for

STRATUM = "preview"


def start(study: Study, condition_name: str) -> Participation:
    """The rest of its plan is one that a participant could get."""
    blueprint = Blueprint(study)
    names = [condition.name for condition in blueprint.conditions_by_code]
    if condition_name not in names:
        text = _("There is no condition “%(name)s”.")
        raise Refusal(text % {"name": shortened(condition_name)})
    if study.arm_column:
        raise Refusal(_("Each person gets their production arm, so a preview cannot choose one."))
    preview = lifecycle.start_preview(study)
    starter = starter_with(blueprint, preview, names.index(condition_name))
    with locks.lock_for(preview) as locked:
        enrolment.assign(blueprint, locked, STRATUM, starter)
        locked.save()
    return preview


def starter_with(blueprint: Blueprint, preview: Participation, arm: int) -> int:
    """An imagined starter whose first screen has that arm. Each permuted block has one."""

    def has_it_first(starter: int) -> bool:
        first_round = plans_for(blueprint, preview, STRATUM, starter)[0]
        return arm in first_round[0]

    return next(filter(has_it_first, count(random.randrange(enrolment.PREVIEW_STARTS))))
