"""Who belongs to a study's or a panel's team."""

from typing import Any

from django import forms
from django.db import transaction
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, bound, form_page
from blindtaste.core.errors import Refusal
from blindtaste.core.models import Role, User


class MemberForm(forms.Form):
    username = forms.CharField(label=_("Username"), max_length=150)
    role = forms.ChoiceField(
        label=_("Role"),
        choices=[*Role.choices[1:], Role.choices[0], ("none", _("Remove from the team"))],
    )


def set_role(subject: Any, member: User, role: str, by: User) -> None:
    with transaction.atomic():
        subject.members.filter(user=member).delete()
        if role == Role.OWNER:
            type(subject).objects.filter(pk=subject.pk).update(owner=member)
            subject.members.update_or_create(user=by, defaults={"role": Role.EDITOR})
        elif role in Role.values:
            subject.members.create(user=member, role=role)
        subject.log(by, "team", f"{member}: {role}")


def team(request: Request, subject: Any) -> HttpResponseBase:
    form = MemberForm(**bound(request))

    def save() -> HttpResponseBase:
        member = User.objects.filter(username=form.cleaned_data["username"], is_active=True).first()
        if member is None:
            raise Refusal(
                _("There is no account of that name. A superuser can create one under Accounts.")
            )
        if member == subject.owner:
            raise Refusal(_("To step down, make somebody else the owner."))
        set_role(subject, member, form.cleaned_data["role"], request.user)
        return redirect(subject if form.cleaned_data["role"] == Role.OWNER else request.path)

    return form_page(
        request,
        _("Team"),
        form,
        save,
        _("Set role"),
        "admin/team.html",
        members=subject.members.select_related("user"),
    )
