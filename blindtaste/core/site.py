from typing import Any

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest

UNUSED_PAGES = {"autocomplete", "view_on_site", "app_list"}  # each would be one more door to guard


class Site(admin.AdminSite):
    site_header = site_title = "blindtaste"
    site_url = None
    enable_nav_sidebar = False
    home_model: type[Model]  # whose list is the first page; its app sets this

    @property
    def login_form(self) -> Any:  # type: ignore[override]
        from django.contrib.auth.forms import (
            AuthenticationForm,  # no model can be imported any earlier
        )

        return AuthenticationForm

    def has_permission(self, request: HttpRequest) -> bool:
        return (
            request.user.is_active
        )  # every account is a researcher's, so there is no staff flag to forget

    def get_urls(self) -> list[Any]:
        return [url for url in super().get_urls() if getattr(url, "name", None) not in UNUSED_PAGES]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        return []  # the header has its own links

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return self.get_model_admin(self.home_model).changelist_view(request)
