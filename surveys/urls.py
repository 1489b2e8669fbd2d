"""Participants' addresses.

They are a private link (p), a study's shared one (s), the way back from a researcher's own page
(back), unsubscribing (u), a colour (c) and a media file (m).
"""

from django.urls import re_path
from django.views.generic import RedirectView

from surveys.views import colours, doors, media, pages, unsubscribe

TOKEN = r"(?P<token>[0-9a-f]{32})"
STEP = r"(?P<key>[a-z0-9.-]{1,20})"

urlpatterns = [
    # A chat app may take the bracket or full stop after a link as part of it.
    re_path(
        rf"^(?P<door>[ps])/{TOKEN}/?[^\w/]+$",
        RedirectView.as_view(url="/%(door)s/%(token)s/"),
        name="tidy_link",
    ),
    re_path(rf"^p/{TOKEN}/$", pages.participate, name="participate"),
    re_path(rf"^p/{TOKEN}/withdraw/$", pages.withdraw, name="withdraw"),
    re_path(rf"^p/{TOKEN}/{STEP}/$", pages.participate, name="participate"),
    re_path(rf"^p/{TOKEN}/read/(?P<handle>[0-9a-f]{{16}})/$", pages.read, name="read"),
    re_path(r"^back/(?P<ticket>[0-9a-f]{32})/$", pages.come_back, name="come_back"),
    re_path(r"^c/(?P<hex_digits>[0-9a-f]{6})\.css$", colours.style_sheet, name="colour"),
    re_path(rf"^m/{TOKEN}$", media.serve, name="media"),
    re_path(rf"^s/{TOKEN}/$", doors.enter, name="enter"),
    re_path(r"^u/(?P<token>[0-9a-f]{88})/$", unsubscribe.unsubscribe, name="unsubscribe"),
]
