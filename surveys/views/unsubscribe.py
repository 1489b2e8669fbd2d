"""One-click unsubscribing (RFC 8058). Mail scanners open links, so only a POST changes anything."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render

from panels.models import Unsubscribed
from surveys.fieldwork.mail.messages import digest_in
from surveys.views.decorators import participant_view


@participant_view
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    digest = digest_in(token)
    if not digest:
        raise Http404
    if request.method == "POST":
        Unsubscribed.objects.get_or_create(digest=digest)
        if "from_page" in request.POST:  # a mail program's one-click request must not be redirected
            return HttpResponseRedirect(request.path)
    done = Unsubscribed.objects.filter(digest=digest).exists()
    return render(request, "surveys/participant/unsubscribe.html", {"done": done})
