"""A few words for what a level sets, or a condition shows."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from surveys.design.blueprint import Blueprint
from surveys.design.presentation import crossed_levels
from surveys.models import Condition, Layout
from surveys.models.settings.values import LevelSettings


def of_choosing(limits: Sequence[int]) -> str:
    if not limits:
        return _("No choosing")
    least, most = limits
    if least == most:
        return _("Choose %(count)s") % {"count": most}
    return _("Choose %(least)s to %(most)s") % {"least": least, "most": most}


def of_columns(columns: Sequence[str]) -> str:
    if not columns:
        return _("No further columns")
    return _("Shows %(columns)s") % {"columns": some(columns)}


def of_settings(settings: LevelSettings) -> str:
    phrases = []
    if "list_length" in settings:
        phrases.append(_("Length %(count)s") % {"count": settings["list_length"]})
    if "layout" in settings:
        phrases.append(str(Layout(settings["layout"]).label))
    if "explanations" in settings:
        phrases.append(_("Explanations") if settings["explanations"] else _("No explanations"))
    if "show" in settings:
        phrases.append(of_columns(settings["show"]))
    if "choose" in settings:
        phrases.append(of_choosing(settings["choose"]))
    if settings.get("instructions"):
        phrases.append(_("Its own instructions"))
    return " · ".join(phrases)


def beyond_defaults(blueprint: Blueprint) -> LevelSettings:
    """What the page of the study's appearance has changed, of all that a level could."""
    study = blueprint.study
    settings = LevelSettings()
    if study.layout not in {"", blueprint.default_layout}:  # opening fills in the default
        settings["layout"] = study.layout
    if not study.explanations:
        settings["explanations"] = False
    if study.show:
        settings["show"] = study.show
    if study.choose:
        settings["choose"] = study.choose
    return settings


def of_condition(blueprint: Blueprint, condition: Condition) -> str:
    if condition.algorithm.is_outside:
        return condition.algorithm.get_source_display()
    usual = blueprint.usual_presentation
    settings = beyond_defaults(blueprint)
    settings.update(LevelSettings(list_length=usual.list_length, layout=usual.layout))
    for level in crossed_levels(blueprint.study.factors, condition):
        settings.update(level["settings"])
    return of_settings(settings)
