from django.urls import re_path

from surveys.views import doors, pages, unsubscribe

urlpatterns = [
    re_path(r"^p/(?P<token>[0-9a-f]{32})/$", pages.participate, name="participate"),
    re_path(r"^p/(?P<token>[0-9a-f]{32})/withdraw/$", pages.withdraw, name="withdraw"),
    re_path(
        r"^p/(?P<token>[0-9a-f]{32})/(?P<key>[a-z0-9.-]{1,20})/$",
        pages.participate,
        name="participate",
    ),
    re_path(r"^s/(?P<token>[0-9a-f]{32})/$", doors.enter, name="enter"),
    re_path(r"^u/(?P<token>[0-9a-f]{88})/$", unsubscribe.unsubscribe, name="unsubscribe"),
]
