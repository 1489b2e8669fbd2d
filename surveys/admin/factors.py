"""Adding, editing and deleting a factor.

An address names it and does not number it, so that a stale page never reaches another one.
"""

from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from blindtaste.core.admin.pages import Request, ask_first, confirm_page, form_page
from blindtaste.core.errors import Refusal, some
from surveys.admin.factor_forms import FactorForm, InstructionsForm
from surveys.admin.rewording import ONLY_WORDING, warn_of_giveaways
from surveys.admin.settings import scratch
from surveys.building import editing, factors
from surveys.importing.studyfile.nodes import Node
from surveys.importing.studyfile.notations import read_value, written_value
from surveys.models import Study, locks
from surveys.models.settings.definition import Setting
from surveys.models.settings.values import Factor

SETTING = Setting.all_of(Study)["factors"]


def address_of(study: Study, name: str, page: str = "factor") -> str:
    return reverse(page, args=[study.pk], query={"name": name})


def has_instructions(factor: Factor) -> bool:
    return any(level["settings"].get("instructions") for level in factor["levels"])


def require_valid(wanted: list[Factor]) -> None:
    """By reading them as a study file would spell them."""
    try:
        read_value(SETTING, Node.of_typed(written_value(SETTING, wanted)))
    except Refusal as refusal:
        text = _("Nothing was saved: %(cause)s")
        raise Refusal(text % {"cause": refusal}) from None


def edit(request: Request, study: Study) -> HttpResponseBase:
    old_name = request.GET.get("name")
    held = factors.named(study, old_name) if old_name else None
    if held and has_instructions(held) and not study.is_draft:
        return wording_page(request, study, held)
    editing.require_draft(study)
    form = FactorForm(study, held, **scratch(request, study))

    def save() -> HttpResponseBase:
        factor = form.factor()
        removed = form.removed_levels()
        with editing.editing(study) as locked:
            wanted = factors.with_factor(study, factor, old_name)
            require_valid(wanted)
            if worded := [each["name"] for each in removed if each["settings"].get("instructions")]:
                text = _("The instructions of these levels will be deleted: %(names)s.")
                ask_first(request, text % {"names": some(worded)})
            locked.factors = wanted
            factors.follow_renaming(locked, old_name, factor["name"])
        messages.success(request, _("Saved."))
        form.tell_of_removals(request)
        return redirect("conditions", study.pk)

    return form_page(
        request,
        _("Factor"),
        form,
        save,
        template="surveys/admin/factor.html",
        lead=_("Give each level a name, and set only what differs from the study's own settings."),
        delete_url=address_of(study, old_name, "delete_factor") if old_name else "",
    )


def wording_page(request: Request, study: Study, factor: Factor) -> HttpResponseBase:
    form = InstructionsForm(study, factor, **scratch(request, study))

    def save() -> HttpResponseBase:
        with locks.changing(study) as locked:
            factors.fix_instructions(locked, factor["name"], form.texts_by_level(), request.user)
        form.tell_of_removals(request)
        warn_of_giveaways(request, study)
        return redirect("conditions", study.pk)

    return form_page(request, _("Fix the wording"), form, save, lead=ONLY_WORDING)


def delete(request: Request, study: Study) -> HttpResponseBase:
    editing.require_draft(study)
    factor = factors.named(study, request.GET.get("name", ""))

    def act() -> HttpResponseBase:
        with editing.editing(study) as locked:
            factors.delete(locked, factor["name"])
        return redirect("conditions", study.pk)

    title = _("Delete “%(name)s”") % {"name": factor["name"]}
    text = _("Its levels are deleted with it: %(names)s.")
    lead = text % {"names": some(level["name"] for level in factor["levels"])}
    return confirm_page(request, title, lead, act, button=_("Delete"), danger=True)
