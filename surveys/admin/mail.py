"""Writing, testing and following invitations and reminders."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, ask_first, bound, form_page, page, paged
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job
from surveys.admin.sharing import Share
from surveys.building import lifecycle
from surveys.fieldwork.mail import sending
from surveys.fieldwork.mail.messages import draft
from surveys.models import JobName, Mailing, Study

MAILINGS_SHOWN = 20


class MailingForm(forms.ModelForm):
    test_address = forms.EmailField(
        label=_("Address for a test"),
        required=False,
        help_text=_("A test carries a preview link, which counts nowhere."),
    )
    # How many there were when the page was loaded, by which a stale form is known.
    earlier_mailings = forms.IntegerField(widget=forms.HiddenInput, required=False)

    class Meta:
        model = Mailing
        fields = ["subject", "body", "per_minute"]


def steer(request: Request, study: Study, job: Job | None) -> None:
    """Does what the pressed button says: stop, send again, or try now."""
    if "stop" in request.POST:
        sending.stop(study)
    elif "resend" in request.POST:
        sending.resend(study, request.user)
    else:
        sending.try_now(study)
        if job:
            ledger.retry(job)


def overview(request: Request, study: Study) -> HttpResponseBase:
    job = ledger.latest(JobName.SEND_MAIL, study.scope)
    if request.method == "POST":
        steer(request, study, job)
        return redirect(request.path)

    queue = sending.queued(study).select_related("mailing", "participation")
    next_mail = queue.order_by("setbacks", "pk").first()
    paused = next_mail.mailing if next_mail and next_mail.mailing.trouble else None
    error = job.error if next_mail and job and job.state == Job.State.FAILED else ""
    busy = sending.is_busy(study)
    reach = {
        purpose: sending.recipients(study, purpose).count() for purpose in Mailing.Purpose.values
    }
    mailings = study.mailings.order_by("-pk")[:MAILINGS_SHOWN]
    troubled = sending.troubled(study).select_related("participation").order_by("-pk")
    response = page(
        request,
        "surveys/admin/mail.html",
        _("Email"),
        study=study,
        configured=settings.MAIL_CONFIGURED,
        reach=reach,
        mailings=[(mailing, sending.counts(mailing)) for mailing in mailings],
        active=next_mail,
        busy=busy,
        error=error,
        paused=paused,
        troubled=paged(request, troubled),
    )
    if busy or (next_mail and not paused):
        response["Refresh"] = "3"
    return response


def send_test(request: Request, study: Study, form: MailingForm) -> None:
    address = form.cleaned_data["test_address"]
    if not address:
        raise Refusal(_("Give an address for the test."))
    preview = lifecycle.start_preview(study)
    sending.send_test(form.instance, address, preview.path)
    text = _("The mail server took the test for %(address)s.")
    messages.success(request, text % {"address": address})


def write(request: Request, study: Study, purpose: str) -> HttpResponseBase:
    if purpose not in Mailing.Purpose.values:
        raise Http404
    mailings_so_far = study.mailings.count()
    initial = {"test_address": request.user.email, "earlier_mailings": mailings_so_far}
    form = MailingForm(instance=draft(study, purpose), initial=initial, **bound(request))

    def send() -> HttpResponseBase | None:
        if "send" not in request.POST:
            send_test(request, study, form)
            return None
        if form.cleaned_data["earlier_mailings"] not in {None, mailings_so_far}:
            text = _("Mail has been sent since you loaded this page. This would send more.")
            ask_first(request, text)
        sending.start(form.instance, request.user)
        return redirect("mail", study.pk)

    return form_page(
        request,
        Mailing.Purpose(purpose).label,
        form,
        send,
        button=_("Send a test"),  # it comes first, so that the Enter key never mails the sample
        template="surveys/admin/mailing.html",
        count=sending.recipients(study, purpose).count(),
        share=Share(settings.PUBLIC_URL),
    )
