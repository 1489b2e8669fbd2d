"""A user's tokens for the HTTP API."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.access import Action, where_granted
from blindtaste.core.admin.pages import Request, bound, confirm_page, form_page, page
from blindtaste.core.models import User
from surveys.models import Study, Token
from surveys.models.study import new_token


class StudyField(forms.ModelChoiceField):
    def label_from_instance(self, study: Study) -> str:
        return f"{study} ({study.slug})"


class TokenForm(forms.ModelForm):
    ticket = forms.RegexField(r"^[0-9a-f]{32}\Z", initial=new_token, widget=forms.HiddenInput)

    class Meta:
        model = Token
        fields = ["name", "study", "with_series", "read_only"]
        field_classes = {"study": StudyField}
        labels = {"study": _("Only for this study")}
        help_texts = {
            "name": _("To know it by, such as shop server."),
            "read_only": _(
                "It can get the status, tables and trend, but no links and no user ids."
            ),
        }

    def __init__(self, user: User, **options: Any) -> None:
        super().__init__(instance=Token(user=user), **options)
        self.fields["name"].required = True
        self.fields["ticket"].show_hidden_initial = False
        field = self.fields["study"]
        assert isinstance(field, StudyField)
        field.queryset = where_granted(user, Action.SEE, Study).order_by("-pk")
        field.empty_label = _("All that I can reach")


def overview(request: Request) -> HttpResponseBase:
    form = TokenForm(request.user, **bound(request))

    def create() -> HttpResponseBase:
        """It shows the secret itself, since a redirect would have to store it."""
        token = form.instance
        token.ticket = form.cleaned_data["ticket"]
        try:
            with transaction.atomic():
                secret = token.issue()
        except IntegrityError:
            text = _(
                "That token was made already, and is shown only once. If you lack it, revoke it."
            )
            messages.warning(request, text)
            return redirect("tokens")
        return page(request, "surveys/admin/token.html", token.name, secret=secret)

    return form_page(
        request,
        _("API tokens"),
        form,
        create,
        button=_("Make a token"),
        template="surveys/admin/tokens.html",
        lead=_("With a token, a program can do through the HTTP API what you can do here."),
        tokens=Token.objects.filter(user=request.user, revoked=False)
        .select_related("study")
        .order_by("-pk"),
    )


def revoke(request: Request, token_id: int) -> HttpResponseBase:
    token = get_object_or_404(Token, pk=token_id, user=request.user)

    def act() -> HttpResponseBase:
        Token.objects.filter(pk=token.pk).update(revoked=True)
        messages.success(request, _("The token is revoked."))
        return redirect("tokens")

    title = _("Revoke “%(name)s”") % {"name": token.name}
    text = _("Programs that use it are refused from now on. This cannot be undone.")
    return confirm_page(request, title, text, act, button=_("Revoke"), danger=True)
