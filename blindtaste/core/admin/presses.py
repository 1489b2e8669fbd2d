"""Pressing a button twice equals pressing it once.

Django masks the CSRF token anew on every page, so two requests with the same token and values are
one form sent twice.
"""

import time
from collections.abc import Callable, Iterable
from datetime import timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from blindtaste.core.models import Press

Message = tuple[int, str]  # its level and its text

REMEMBERED_FOR = timedelta(minutes=10)
PATIENCE = timedelta(minutes=1)  # after that, the first request's server is taken to have died


def key_of(request: HttpRequest) -> str:
    files = [(file.name, file.size) for _field, chosen in request.FILES.lists() for file in chosen]
    sent = (request.user.pk, request.get_full_path(), list(request.POST.lists()), files)
    return salted_hmac("press", ascii(sent), algorithm="sha256").hexdigest()


def show_next(request: HttpRequest, further: Iterable[Message] = ()) -> list[Message]:
    """Has the next page show these beside the messages that wait, each once. Gives them all."""
    waiting = [(message.level, str(message)) for message in messages.get_messages(request)]
    shown = list(dict.fromkeys([*waiting, *further]))
    for level, text in shown:
        messages.add_message(request, level, text)
    return shown


def earlier_press(key: str) -> Press | None:
    """The same press, once it has been answered; None if this request is the one to act."""
    while True:
        press, created = Press.objects.get_or_create(key=key)
        if press.location:
            return press
        if created or timezone.now() > press.created_at + PATIENCE:
            return None
        time.sleep(0.1)  # the first request is still at work


def once(request: HttpRequest, act: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    """Only a redirect is remembered: a page with errors changed nothing, and may be sent again."""
    if request.method != "POST" or "csrfmiddlewaretoken" not in request.POST:
        return act()
    key = key_of(request)
    if press := earlier_press(key):
        # The browser threw the first answer away, perhaps with its messages.
        show_next(request, [(level, text) for level, text in press.messages])
        return HttpResponseRedirect(press.location)
    row = Press.objects.filter(key=key)
    try:
        response = act()
        if isinstance(response, HttpResponseRedirect):
            row.update(location=response.url, messages=show_next(request))
        return response
    finally:
        row.filter(location="").delete()  # no redirect, so the next press acts again


def forget_old_presses() -> None:
    old = Press.objects.filter(created_at__lt=timezone.now() - REMEMBERED_FOR)
    if old.exists():  # even an empty DELETE would queue for SQLite's write lock
        old.delete()
