"""What a study shares with a product: the sites that may embed it, and user ids."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from blindtaste.core.admin.pages import Request, confirm_page, form_page
from blindtaste.core.errors import Refusal
from blindtaste.core.tables.csv_text import csv_chunks
from blindtaste.core.web import download
from surveys.admin.forms import StudyPartForm
from surveys.admin.settings import scratch
from surveys.building import checks, editing
from surveys.design.blueprint import Blueprint
from surveys.models import Event, Study, locks
from surveys.privacy import user_ids


class ProductForm(StudyPartForm):
    class Meta:
        model = Study
        fields = ["embed_in", "export_user_ids"]

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        if not study.is_draft:
            del self.fields["export_user_ids"]
            del self.stored["export_user_ids"]


def edit(request: Request, study: Study) -> HttpResponseBase:
    form = ProductForm(study, **scratch(request, study))

    def save() -> HttpResponseBase:
        with locks.changing(study):
            if "export_user_ids" in form.fields:
                editing.require_draft(study)  # it may just have been opened
            form.apply_to(study)
            if problem := next(checks.embedding_problems(Blueprint(study)), None):
                raise Refusal(problem)
            if form.has_changed() and not study.is_draft:
                study.log(request.user, Event.Action.SETTINGS, "embed_in")
        messages.success(request, _("Saved."))
        return redirect(study)

    return form_page(
        request,
        _("Embedding and user ids"),
        form,
        save,
        template="surveys/admin/product.html",
        site=settings.PUBLIC_URL,
    )


def download_user_ids(request: Request, study: Study) -> HttpResponseBase:
    user_ids.require_exportable(study, request.user)

    def act() -> HttpResponseBase:
        chunks = csv_chunks(user_ids.export(study, request.user))
        return download(f"{study.slug}-user-ids.csv", "text/csv; charset=utf-8", chunks)

    text = _(
        "With this table, the answers in every export can be joined to your users. The download is "
        "logged. Whoever withdraws later stays in your copy, so replace it regularly."
    )
    return confirm_page(request, _("Export user ids"), text, act, button=_("Download"))
