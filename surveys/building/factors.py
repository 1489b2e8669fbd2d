"""Changes to a study's factors, which keep the settings that name them right."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, shortened
from blindtaste.core.models import User
from blindtaste.core.texts import Text
from surveys.building import rewording
from surveys.building.checks.conditions import factor_names
from surveys.design.blueprint import Blueprint
from surveys.models import Study
from surveys.models.locks import LockedStudy
from surveys.models.settings.values import Factor


def named(study: Study, name: str) -> Factor:
    for factor in study.factors:
        if factor["name"] == name:
            return factor
    text = _("There is no factor “%(name)s”. It may have been renamed or deleted.")
    raise Refusal(text % {"name": shortened(name)})


def with_factor(study: Study, factor: Factor, old_name: str | None) -> list[Factor]:
    """The study's factors, with this one added or in the place of the old one."""
    factors = list(study.factors)
    if old_name:
        factors[factors.index(named(study, old_name))] = factor
    else:
        factors.append(factor)
    if factor["name"] != old_name and factor["name"] in factor_names(Blueprint(study)):
        raise Refusal(_("There is a factor “%(name)s” already.") % {"name": factor["name"]})
    return factors


def follow_renaming(study: LockedStudy, old_name: str | None, new_name: str) -> None:
    renamed = [new_name if name == old_name else name for name in study.between]
    study.between = list(dict.fromkeys(renamed))


def delete(study: LockedStudy, name: str) -> None:
    study.factors.remove(named(study, name))
    study.between = [other for other in study.between if other != name]


def fix_instructions(
    study: LockedStudy, factor_name: str, texts_by_level: Mapping[str, Text], user: User | None
) -> None:
    """The one change that an opened study's factors allow. Both versions are logged."""
    for level in named(study, factor_name)["levels"]:
        if text := texts_by_level.get(level["name"]):
            what = f"{factor_name}/{level['name']} instructions"
            rewording.log_fix(study, what, level["settings"]["instructions"], text, user)
            level["settings"]["instructions"] = dict(text)
