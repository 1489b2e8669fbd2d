"""Who belongs to a study's or a panel's team."""

from django import forms
from django.db import transaction
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, bound, form_page
from blindtaste.core.errors import Refusal
from blindtaste.core.models import Owned, Role, User

NO_ROLE = ("none", _("Remove from the team"))


class MemberForm(forms.Form):
    username = forms.CharField(label=_("Username"), max_length=150)
    role = forms.ChoiceField(
        label=_("Role"),
        choices=[*Role.of_members(), (Role.OWNER, Role.OWNER.label), NO_ROLE],
    )


def set_role(subject: Owned, member: User, role: str, by: User) -> None:
    """An owner who hands the study or panel on stays as an editor."""
    with transaction.atomic():
        subject.members.filter(user=member).delete()
        if role == Role.OWNER:
            type(subject).objects.filter(pk=subject.pk).update(owner=member)
            subject.members.update_or_create(user=by, defaults={"role": Role.EDITOR})
        elif role in Role.values:
            subject.members.create(user=member, role=role)
        subject.log(by, "team", f"{member}: {role}")


def team(request: Request, subject: Owned) -> HttpResponseBase:
    form = MemberForm(**bound(request))

    def save() -> HttpResponseBase:
        username = form.cleaned_data["username"]
        role = form.cleaned_data["role"]
        member = User.objects.filter(username=username, is_active=True).first()
        if member is None:
            text = _("There is no account of that name. A superuser can create one under Accounts.")
            raise Refusal(text)
        if member == subject.owner:
            raise Refusal(_("To step down, make somebody else the owner."))
        set_role(subject, member, role, request.user)
        if role == Role.OWNER:
            return redirect(subject)  # only the new owner may open this page
        return redirect(request.path)

    members = subject.members.select_related("user")
    return form_page(
        request, _("Team"), form, save, _("Set role"), "admin/team.html", members=members
    )
