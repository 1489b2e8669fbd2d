from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView
from django.views.i18n import set_language

from blindtaste.core.web import bad_request

handler400 = bad_request

urlpatterns = [
    path("", include("surveys.urls")),
    path("", RedirectView.as_view(url="/admin/"), name="root"),
    path("language/", set_language, name="set_language"),
    path("admin/", include("panels.admin.urls")),
    path("admin/", include("surveys.admin.urls")),
    path("admin/", include("analysis.admin.urls")),
    path("admin/", admin.site.urls),
]
