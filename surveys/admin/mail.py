"""Writing, testing and following invitations and reminders."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, ask_first, bound, form_page, page
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job
from surveys.admin.home import sharing
from surveys.building import lifecycle
from surveys.fieldwork.mail import sending
from surveys.fieldwork.mail.messages import draft
from surveys.models import JobName, Mailing, Study


class MailingForm(forms.ModelForm):
    test_address = forms.EmailField(
        label=_("Address for a test"),
        required=False,
        help_text=_("A test carries a preview link, which counts nowhere."),
    )

    earlier_mailings = forms.IntegerField(widget=forms.HiddenInput, required=False)

    class Meta:
        model = Mailing
        fields = ["subject", "body", "per_minute"]


def overview(request: Request, study: Study) -> HttpResponseBase:
    job = ledger.latest(JobName.SEND_MAIL, study.scope)
    if request.method == "POST":
        if "stop" in request.POST:
            sending.stop(study)
        elif "resend" in request.POST:
            sending.resend(study, request.user)
        else:
            sending.try_now(study)
            if job:
                ledger.retry(job)
        return redirect(request.path)
    active = (
        sending.queued(study)
        .select_related("mailing", "participation")
        .order_by("setbacks", "pk")
        .first()
    )
    busy = sending.is_busy(study)
    response = page(
        request,
        "surveys/admin/mail.html",
        _("Email"),
        study=study,
        configured=settings.MAIL_CONFIGURED,
        reach={
            purpose: sending.recipients(study, purpose).count()
            for purpose in Mailing.Purpose.values
        },
        mailings=[
            (mailing, sending.counts(mailing)) for mailing in study.mailings.order_by("-pk")[:20]
        ],
        active=active,
        busy=busy,
        error=job.error if active and job and job.state == Job.State.FAILED else "",
        paused=active.mailing if active and active.mailing.trouble else None,
        troubled=Paginator(
            sending.troubled(study).select_related("participation").order_by("-pk"), 50
        ).get_page(request.GET.get("page")),
    )
    if busy or (active and not active.mailing.trouble):
        response["Refresh"] = "3"
    return response


def write(request: Request, study: Study, purpose: str) -> HttpResponseBase:
    if purpose not in Mailing.Purpose.values:
        raise Http404
    initial = {"test_address": request.user.email, "earlier_mailings": study.mailings.count()}
    form = MailingForm(instance=draft(study, purpose), initial=initial, **bound(request))
    count = sending.recipients(study, purpose).count()

    def send() -> HttpResponseBase | None:
        if "send" in request.POST:
            if form.cleaned_data["earlier_mailings"] not in {None, initial["earlier_mailings"]}:
                ask_first(
                    request,
                    _("Mail has been sent since you loaded this page. This would send more."),
                )
            sending.start(form.instance, request.user)
            return redirect("mail", study.pk)
        if not (address := form.cleaned_data["test_address"]):
            raise Refusal(_("Give an address for the test."))
        sending.send_test(form.instance, address, lifecycle.start_preview(study).path)
        messages.success(
            request, _("The mail server took the test for %(address)s.") % {"address": address}
        )
        return None

    # The first button is the test, so that the Enter key never mails the sample.
    return form_page(
        request,
        Mailing.Purpose(purpose).label,
        form,
        send,
        _("Send a test"),
        "surveys/admin/mailing.html",
        count=count,
        share=sharing(settings.PUBLIC_URL),
    )
