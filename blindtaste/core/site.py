from typing import Any

from django.apps import apps
from django.contrib import admin
from django.http import HttpRequest
from django.utils.module_loading import import_string

UNUSED_PAGES = {"autocomplete", "view_on_site", "app_list"}  # each would be one more door to guard


class Site(admin.AdminSite):
    site_header = site_title = "blindtaste"
    site_url = None
    enable_nav_sidebar = False

    @property
    def login_form(self) -> Any:  # type: ignore[override]
        return import_string("django.contrib.auth.forms.AuthenticationForm")  # no model can be imported this early

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_active  # every account is a researcher's, so there is no staff flag to forget

    def get_urls(self) -> list[Any]:
        return [url for url in super().get_urls() if getattr(url, "name", None) not in UNUSED_PAGES]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        return []  # the header has its own links

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return self.get_model_admin(apps.get_model("surveys.Study")).changelist_view(request)
